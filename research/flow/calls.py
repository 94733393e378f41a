"""A model call as a durable step, within the run's budget."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeVar

from pydantic import BaseModel

from research.errors import ResearchError
from research.flow.budget import Budget, Share, describe
from research.flow.progress import Progress
from research.flow.steps import Steps
from research.flow.task import Task
from research.llm.allowance import BudgetSpent
from research.llm.schemas import bounded
from research.llm.types import CallRecord, Message, ModelError, ModelSettings, Prompt, Reply, Role, UnusableReply
from research.messages import Wording, msg

if TYPE_CHECKING:
    from research.llm.client import Models

# Which endpoint errors leave the role to work without a model. The others fail the run, which can then be resumed.
Tolerate = Literal["nothing", "outage", "anything"]

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

KEY_PREFIX = "model/"
WHOLE_PROMPT = 10**9


class NoReply(UnusableReply):
    """The endpoint failed in a way that the request tolerates. Asking for a repair would only fail again."""


@dataclass(frozen=True)
class Showing:
    """A prompt that is told what of it was sent, once the reply has proved to be of use."""

    build: Prompt
    on_read: Callable[[list[Message]], None]

    def __call__(self, room: int) -> list[Message]:
        return self.build(room)


@dataclass(frozen=True)
class Request:
    key: str
    role: Role
    prompt: Prompt
    max_tokens: int
    schema: type[BaseModel] | None = None
    tolerate: Tolerate = "nothing"
    gathering: bool = False
    on_text: Callable[[str], None] | None = None
    # The most items that are of any use in the schema's lists, by name.
    longest: Mapping[str, int] = field(default_factory=dict)


class Outcome(BaseModel):
    """A failure that the run went on from is stored too, or a resumed run would take another path."""

    reply: Reply | None = None
    problem: Wording = ""
    cause: Literal["reply", "endpoint", "budget"] = "reply"
    notices: list[Wording] = []


class Calls:
    def __init__(self, task: Task, settings: ModelSettings, steps: Steps, budget: Budget, progress: Progress) -> None:
        self.task, self.settings, self.steps, self.budget, self.progress = task, settings, steps, budget, progress
        self.notices: list[str] = []

    @cached_property
    def models(self) -> "Models":
        from research.llm.client import Models

        return Models(self.settings, on_call=self.record, on_notice=self.notices.append, on_wait=self.progress.log)

    @property
    def available(self) -> bool:
        return self.task.has_model

    def record(self, call: CallRecord) -> None:
        self.budget.charge(call)
        self.steps.journal.record(call)

    async def ask(self, request: Request, parse: Callable[[Reply], T]) -> T:
        """A model's reply, with one repair if `parse` raises `UnusableReply`, as this does when the repair fails."""
        from research.llm.replies import repair_prompt

        if self.task.options.no_model:
            raise ResearchError(
                msg("This needs a model, and the question was asked without one. Ask it again with one.")
            )
        if not self.available:
            raise ResearchError(msg("This needs a model. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."))

        def accept(reply: Reply, prompt: Prompt) -> T:
            value = parse(reply)
            if isinstance(request.prompt, Showing):
                request.prompt.on_read(prompt(WHOLE_PROMPT if reply.room is None else reply.room))
            return value

        reply = Reply(text="")
        try:
            return accept(reply := await self.complete(request), request.prompt)
        except (BudgetSpent, NoReply):
            raise
        except UnusableReply as problem:
            prompt = repair_prompt(request.prompt, reply, str(problem))
        room = request.max_tokens * (2 if reply.cut_short else 1)
        again = replace(request, key=f"{request.key}/repair", prompt=prompt, max_tokens=room)
        return accept(await self.complete(again), prompt)

    async def decide(self, request: Request, schema: type[M], vet: Callable[[M], None] | None = None) -> M:
        """A model's judgement. `vet` raises `UnusableReply` for a fault that no schema can state."""
        from research.llm.replies import parse_reply

        def parse(reply: Reply) -> M:
            value = parse_reply(reply, schema)
            if vet:
                vet(value)
            return value

        return await self.ask(replace(request, schema=schema), parse)

    async def window(self, role: Role) -> int:
        """What is known of it changes as a server is used, so it is a step."""
        return int(await self.steps.once(f"window/{role}", lambda: self.models.usable_window(role), int))

    async def token_price(self, role: Role) -> float:
        """Of one token in a prompt, and 0 where it is unknown."""
        from research.llm.prices import prompt_price

        return prompt_price(await self.models.model_for(role), self.settings)

    async def complete(self, request: Request) -> Reply:
        whole = json.dumps(request.prompt(WHOLE_PROMPT), ensure_ascii=False)
        # The prompt is part of the key: a stored reply's [p12] must never be read against other passages.
        key = f"{KEY_PREFIX}{request.key}/{hashlib.sha256(whole.encode(errors='replace')).hexdigest()[:10]}"
        outcome: Outcome = await self.steps.once(key, lambda: self.attempt(request), Outcome)
        for notice in outcome.notices:
            self.progress.notice(notice)
        if outcome.cause == "budget":
            self.progress.fall_short("short_budget", outcome.problem)
            if outcome.reply is None:
                raise BudgetSpent(outcome.problem)
        if outcome.reply is None:
            raise (NoReply if outcome.cause == "endpoint" else UnusableReply)(outcome.problem)
        return outcome.reply

    async def attempt(self, request: Request) -> Outcome:
        share = Share(self.budget, gathering=request.gathering)
        try:
            await self.say_if_unpriced(request.role)
            reply = await self.models.complete(
                request.role,
                request.prompt,
                schema=self.schema_for(request),
                max_tokens=request.max_tokens,
                on_text=request.on_text,
                allowance=share,
            )
            outcome = Outcome(reply=reply)
        except UnusableReply as error:
            outcome = Outcome(problem=str(error))
        except ModelError as error:
            if not (request.tolerate == "anything" or (request.tolerate == "outage" and error.retryable)):
                raise
            outcome = Outcome(problem=str(error), cause="endpoint")
        finally:
            share.release()
        if share.reached:
            outcome.problem, outcome.cause = describe(share.reached), "budget"
        outcome.notices = list(self.notices)
        return outcome

    def schema_for(self, request: Request) -> type[BaseModel] | None:
        """Small models go on with a list until they are cut short. Only local servers are sure to take a bound."""
        local = self.settings.local
        return bounded(request.schema, **request.longest) if request.schema and local else request.schema

    async def say_if_unpriced(self, role: Role) -> None:
        from research.llm.prices import cost_of

        is_capped = self.budget.own.cost_usd != self.task.depth.ceilings.cost_usd
        if self.settings.local or not is_capped:
            return
        model = await self.models.model_for(role)
        unpriced = msg(
            "The price of “%(model)s” is unknown, so the ceiling on cost cannot hold. Set RESEARCH_MAX_TOKENS.",
            model=model,
        )
        if cost_of(model, self.settings.base_url, 1, 1, hosted=True) is None and unpriced not in self.notices:
            self.notices.append(unpriced)
