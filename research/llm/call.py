"""One call: as many requests as it takes to get a reply, within one deadline."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from research.llm.answer import Answer
from research.llm.backoff import Backoff
from research.llm.dialect import EXTRAS
from research.llm.endpoint import Endpoint
from research.llm.faults import Fault, Kind
from research.llm.fitting import Fitting, was_cut_silently
from research.llm.live import LiveText
from research.llm.prices import cost_of
from research.llm.reasoning import end_of_unopened_block
from research.llm.tokens import estimate_messages
from research.llm.types import CallRecord, Message, Reply, Role, UnusableReply

# Each of these is paid for, unlike a request that the server turns away.
MOST_BROKEN_STREAMS = 3
# Below this, a prompt fits any window, so an empty reply has another cause.
LONG_PROMPT = 2000


@dataclass
class Call:
    endpoint: Endpoint
    role: Role
    schema: type[BaseModel] | None
    temperature: float
    fitting: Fitting
    backoff: Backoff
    live: LiveText
    on_call: Callable[[CallRecord], None]
    on_notice: Callable[[str], None]
    left_out: frozenset[str] = frozenset()
    broken_streams: int = 0
    empty_replies: int = 0

    def __post_init__(self) -> None:
        self.dialect = self.fitting.dialect

    async def run(self) -> Reply:
        """Raises the last Fault when nothing more can be tried."""
        while True:
            messages, cap = self.fitting.pack()
            body = self.dialect.request(messages, self.schema, self.temperature, cap, self.left_out)
            answer = Answer()
            try:
                reply = await self.attempt(body, answer, cap)
            except Fault as fault:
                if not await self.recover(fault, body, answer):
                    raise
            else:
                if reply:
                    self.remember(messages, answer)
                    return reply

    async def attempt(self, body: dict[str, Any], answer: Answer, cap: int) -> Reply | None:
        """One request, recorded however it ends. None means that it is worth asking again."""
        started, error, free = time.monotonic(), "", False
        self.live.follow(answer, hold_back=self.dialect.starts_in_thought)
        try:
            await self.endpoint.stream(body, answer, self.live.update)
            reply = self.judge(body["messages"], answer, cap)
            error = "Not usable; asked again." if not reply else "Cut short." if reply.cut_short else ""
            return reply
        except Fault as fault:
            error, free = self.endpoint.address.quote(fault.words), not answer.begun
            raise
        except asyncio.CancelledError:
            error = "Timed out." if time.monotonic() >= self.backoff.deadline else "Cancelled."
            raise
        except Exception as problem:
            error = self.endpoint.address.quote(str(problem))
            raise
        finally:
            if not free:
                self.on_call(self.record(body["messages"], answer, time.monotonic() - started, error))

    def judge(self, messages: list[Message], answer: Answer, cap: int) -> Reply | None:
        if answer.refusal or answer.finish_reason == "content_filter":
            raise self.declined(answer.refusal or "content filter")
        counted = answer.count("prompt_tokens")
        if not self.endpoint.provider and was_cut_silently(messages, counted):
            self.shrink_after_silent_cut(messages, counted)
            return None
        text = self.endpoint.address.redact(answer.text)
        if self.dialect.starts_in_thought and answer.hit_cap and "</think>" not in answer.content:
            text = ""
        if answer.reasoned or (answer.hit_cap and not text):
            self.dialect.reasons = True
            if answer.hit_cap and self.fitting.pack()[1] > cap:
                return None
        if answer.hit_cap and self.fitting.make_room_for_reply(messages, counted, cap):
            return None
        if not text:
            self.explain_empty(messages, answer)
            return None
        if not answer.finish_reason and not self.broken_streams:
            raise Fault(Kind.OUTAGE, "the reply ended early")
        return Reply(text=text, cut_short=answer.hit_cap or not answer.finish_reason)

    def shrink_after_silent_cut(self, messages: list[Message], counted: int) -> None:
        if not self.fitting.shrink(messages, 2 * counted):
            raise Fault(Kind.OVERFLOW, f"the server read only {counted:,} tokens of it")
        self.on_notice(
            f"The server silently dropped part of a prompt to “{self.dialect.model}”, so prompts were shortened and "
            "hold less evidence. Give the model a larger window (in Ollama, OLLAMA_CONTEXT_LENGTH) and set "
            "RESEARCH_CONTEXT_TOKENS to it."
        )

    def explain_empty(self, messages: list[Message], answer: Answer) -> None:
        """Raises, unless a shorter prompt is worth a try: LM Studio answers an overflow with nothing."""
        if answer.hit_cap:
            raise UnusableReply("The model used its whole output cap on reasoning and gave no answer.")
        self.empty_replies += 1
        wrote = answer.parts or answer.thoughts or answer.count("completion_tokens")
        may_overflow = not (wrote or self.endpoint.provider) and estimate_messages(messages) > LONG_PROMPT
        if may_overflow and self.fitting.shrink(messages, None):
            self.on_notice(
                f"“{self.dialect.model}” gave no reply to a long prompt, so prompts were shortened and hold less "
                "evidence. Set RESEARCH_CONTEXT_TOKENS to the model's window."
            )
            return
        if not answer.finish_reason and self.empty_replies == 1:
            raise Fault(Kind.OUTAGE, "an empty response")
        raise UnusableReply("The model's reply was empty.")

    async def recover(self, fault: Fault, body: dict[str, Any], answer: Answer) -> bool:
        if fault.kind is Kind.FILTERED:
            raise self.declined(fault.words) from None
        if fault.kind is Kind.GARBLED:
            raise UnusableReply("The model wrote characters that its server could not read.") from None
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
        return UnusableReply(f"The model declined to answer ({self.endpoint.address.quote(words)}).")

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
            cost_usd=cost_of(model, address.url, read, written, answer.cached_tokens, keyed=not self.endpoint.local),
            seconds=seconds,
            error=error,
        )
