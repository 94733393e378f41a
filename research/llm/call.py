"""One call: as many requests as it takes to get a reply, within one deadline."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from research.llm.allowance import Allowance, Demand
from research.llm.answer import Answer
from research.llm.backoff import Backoff
from research.llm.cuts import is_half_of, was_cut, window_shown_by
from research.llm.dialect import EXTRAS
from research.llm.endpoint import Endpoint
from research.llm.faults import Fault, Kind
from research.llm.fitting import Fitting
from research.llm.live import LiveText
from research.llm.meter import Meter, Stop, Stopped
from research.llm.prices import cost_of, rates_of
from research.llm.reasoning import end_of_unopened_block, without_reasoning
from research.llm.tokens import estimate_messages
from research.llm.types import CallRecord, Message, Reply, Role, UnusableReply
from research.messages import msg

# Each of these is paid for, unlike a request that the server turns away.
MOST_BROKEN_STREAMS = 3
# Below this, a prompt fits any window, so an empty reply has another cause.
LONG_PROMPT = 2000


@dataclass
class Call:
    endpoint: Endpoint
    role: Role
    schema: type[BaseModel] | None
    temperature: float | None
    fitting: Fitting
    backoff: Backoff
    live: LiveText
    allowance: Allowance
    on_call: Callable[[CallRecord], None]
    on_notice: Callable[[str], None]
    left_out: frozenset[str] = frozenset()
    broken_streams: int = 0
    empty_replies: int = 0
    cap_is_final: bool = False
    # The window of the loaded model, where the server tells it.
    loaded_window: int | None = None

    def __post_init__(self) -> None:
        self.dialect = self.fitting.dialect

    async def run(self, clock: asyncio.Timeout) -> Reply:
        """Raises the last Fault when nothing more can be tried."""
        while True:
            messages, cap = self.fitting.pack()
            answer, room = Answer(), self.fitting.room
            self.live.follow(answer, hold_back=self.dialect.starts_in_thought)
            paid_for = await self.admit(messages, cap, clock)
            body = self.dialect.request(messages, self.schema, self.temperature, paid_for, self.left_out)
            try:
                reply = await self.attempt(body, Meter(answer, paid_for, self.allowance), cap)
            except Fault as fault:
                if not await self.recover(fault, body, answer):
                    raise
            else:
                if reply:
                    self.remember(messages, answer)
                    return reply.model_copy(update={"room": room})

    async def admit(self, messages: list[Message], cap: int, clock: asyncio.Timeout) -> int:
        """Like the wait for a turn, the wait for other calls to give back what they hold is off the clock."""
        read = int(estimate_messages(messages) * self.fitting.density)
        expected = min(cap, self.fitting.expected_output)
        needed = cap if self.dialect.reasons else expected
        reading, writing = rates_of(self.dialect.model, self.endpoint.address.url, read, hosted=not self.endpoint.local)
        demand = Demand(read, expected, needed, cap, read * reading, writing)
        left = self.backoff.deadline - time.monotonic()
        clock.reschedule(None)
        paid_for = await self.allowance.admit(demand)
        self.backoff.deadline = time.monotonic() + left
        clock.reschedule(asyncio.get_running_loop().time() + left)
        self.cap_is_final = needed == cap
        return paid_for

    async def attempt(self, body: dict[str, Any], meter: Meter, cap: int) -> Reply | None:
        """One request, recorded however it ends. None means that it is worth asking again."""
        started, error, free, answer = time.monotonic(), "", False, meter.answer

        def on_progress() -> None:
            meter.check()
            self.live.update()

        try:
            with suppress(Stopped):
                await self.endpoint.stream(body, answer, on_progress)
            self.loaded_window = await self.endpoint.ask_loaded_window_again(self.dialect.model)
            reply = self.judge(body["messages"], meter, cap)
            error = msg("Not usable; asked again.") if not reply else msg("Cut short.") if reply.cut_short else ""
            return reply
        except Fault as fault:
            error, free = self.endpoint.address.quote(fault.words), not answer.begun
            raise
        except asyncio.CancelledError:
            error = msg("Timed out.") if time.monotonic() >= self.backoff.deadline else msg("Cancelled.")
            raise
        except Exception as problem:
            error = self.endpoint.address.quote(str(problem))
            raise
        finally:
            if not free:
                self.on_call(self.record(body["messages"], answer, time.monotonic() - started, error))
            self.allowance.release()

    def judge(self, messages: list[Message], meter: Meter, cap: int) -> Reply | None:
        answer = meter.answer
        if answer.refusal or answer.finish_reason == "content_filter":
            raise self.declined(answer.refusal or "content filter")
        counted = answer.count("prompt_tokens")
        if not self.endpoint.provider and self.shorten_if_cut(messages, counted):
            return None
        text = self.endpoint.address.redact(without_reasoning(answer.content[: meter.worth_keeping]))
        if self.dialect.starts_in_thought and answer.hit_cap and "</think>" not in answer.content:
            text = ""
        if meter.stop is Stop.LOOP and not text:
            raise UnusableReply(msg("The model repeated itself without end and gave no answer."))
        self.dialect.reasons |= answer.reasoned or (answer.hit_cap and not text)
        if meter.stop is Stop.CEILING:
            self.allowance.run_out()
        elif not meter.stop and self.can_give_more_room(messages, meter, cap):
            self.live.earlier = text if answer.hit_cap else ""
            return None
        if not text:
            self.explain_empty(messages, answer)
            return None
        if not answer.finish_reason and not self.broken_streams:
            raise Fault(Kind.OUTAGE, msg("the reply ended early"))
        return Reply(text=text, cut_short=answer.hit_cap or not answer.finish_reason)

    def can_give_more_room(self, messages: list[Message], meter: Meter, cap: int) -> bool:
        """For a reply that had too little."""
        answer, dialect, fitting = meter.answer, self.dialect, self.fitting
        counted = answer.count("prompt_tokens")
        if not answer.hit_cap:
            # Ollama goes on past the window's end, and forgets the start of the prompt to do so.
            return dialect.drops_overflow and fitting.make_room_for_reply(messages, counted, answer.written_tokens)
        if meter.cap < cap:
            # The budget set this cap. A model that has now shown that it reasons may wait for a larger one.
            if dialect.reasons and not self.cap_is_final:
                return True
            self.allowance.run_out()
            return False
        if answer.reasoned or not answer.text:
            dialect.reasons_at_length |= fitting.pack()[1] <= cap < fitting.wanted_output()
            if fitting.pack()[1] > cap:
                return True
        return fitting.make_room_for_reply(messages, counted, cap)

    def shorten_if_cut(self, messages: list[Message], counted: int) -> bool:
        fitting = self.fitting
        window = self.loaded_window or fitting.window
        fitting.window = min(fitting.window, window)
        suspect = is_half_of(window, counted) and (self.endpoint.local or self.dialect.drops_overflow)
        if not (was_cut(messages, counted, window) or (suspect and fitting.trims)):
            # It may be chance, or a tokenizer that counts far more than we do. A prompt of another length will tell.
            return suspect and fitting.trim(messages, 0.9)
        if self.loaded_window or is_half_of(window, counted):
            shorter = fitting.trim(messages, 2 / 3)
        else:
            shorter = fitting.shrink(messages, window_shown_by(messages, counted))
        if not shorter:
            raise Fault(Kind.OVERFLOW, msg("the server read only %(tokens)s tokens of it", tokens=f"{counted:,}"))
        self.on_notice(
            msg(
                "The server silently dropped part of a prompt to “%(model)s”, so prompts were shortened and "
                "hold less evidence. Give the model a larger window (in Ollama, OLLAMA_CONTEXT_LENGTH) and set "
                "RESEARCH_CONTEXT_TOKENS to it.",
                model=self.dialect.model,
            )
        )
        return True

    def explain_empty(self, messages: list[Message], answer: Answer) -> None:
        """Raises, unless a shorter prompt is worth a try: LM Studio answers an overflow with nothing."""
        if answer.hit_cap:
            raise UnusableReply(msg("The model used its whole output cap on reasoning and gave no answer."))
        self.empty_replies += 1
        wrote = answer.parts or answer.thoughts or answer.count("completion_tokens")
        may_overflow = not (wrote or self.endpoint.provider) and estimate_messages(messages) > LONG_PROMPT
        if may_overflow and self.fitting.shrink(messages, None):
            self.on_notice(
                msg(
                    "“%(model)s” gave no reply to a long prompt, so prompts were shortened and hold less "
                    "evidence. Set RESEARCH_CONTEXT_TOKENS to the model's window.",
                    model=self.dialect.model,
                )
            )
            return
        if not answer.finish_reason and self.empty_replies == 1:
            raise Fault(Kind.OUTAGE, msg("an empty response"))
        raise UnusableReply(msg("The model's reply was empty."))

    async def recover(self, fault: Fault, body: dict[str, Any], answer: Answer) -> bool:
        if fault.kind is Kind.FILTERED:
            raise self.declined(fault.words) from None
        if fault.kind is Kind.GARBLED:
            raise UnusableReply(msg("The model wrote characters that its server could not read.")) from None
        if fault.kind is Kind.OVERFLOW:
            return self.fitting.shrink(body["messages"], fault.window, fault.prompt_tokens)
        if fault.kind in (Kind.REQUEST, Kind.OUTAGE) and not answer.begun and self.dialect.adapt(body, fault):
            return True
        if fault.kind is Kind.REQUEST and not self.left_out:
            self.left_out = EXTRAS
            return True
        self.broken_streams += answer.begun
        return self.broken_streams < MOST_BROKEN_STREAMS and await self.backoff.wait(fault)

    def remember(self, messages: list[Message], answer: Answer) -> None:
        """Guesses are shared with other calls only once they have worked."""
        self.dialect.refused |= self.left_out
        self.dialect.starts_in_thought |= end_of_unopened_block(answer.content) > 0
        if self.fitting.shrinks:
            self.dialect.window = self.fitting.window
        self.fitting.learn_density(messages, answer.count("prompt_tokens"))

    def declined(self, words: str) -> UnusableReply:
        return UnusableReply(msg("The model declined to answer (%(words)s).", words=self.endpoint.address.quote(words)))

    def cost(self, read: int, written: int, cached: int = 0) -> float | None:
        endpoint = self.endpoint
        return cost_of(self.dialect.model, endpoint.address.url, read, written, cached, hosted=not endpoint.local)

    def record(self, messages: list[Message], answer: Answer, seconds: float, error: str) -> CallRecord:
        model, address = self.dialect.model, self.endpoint.address
        read, written = answer.count("prompt_tokens") or estimate_messages(messages), answer.written_tokens
        return CallRecord(
            role=self.role,
            model=model,
            messages=[{"role": message["role"], "content": address.redact(message["content"])} for message in messages],
            reply=address.redact(answer.text),
            prompt_tokens=read,
            completion_tokens=written,
            cost_usd=self.cost(read, written, answer.cached_tokens),
            seconds=seconds,
            error=error,
        )
