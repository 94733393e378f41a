"""A model call as a durable step, within the run's budget."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from research.flow.budget import Share, describe
from research.llm.allowance import BudgetSpent
from research.llm.schemas import bounded
from research.llm.types import CallRecord, ModelError, Prompt, Reply, Role, UnusableReply
from research.messages import Wording, msg

if TYPE_CHECKING:
    from research.flow.run import Run
    from research.llm.client import Models

# Which endpoint errors leave the role to work without a model. The others fail the run, which can then be resumed.
Tolerate = Literal["nothing", "outage", "anything"]

KEY_PREFIX = "model/"
WHOLE_PROMPT = 10**9


class NoReply(UnusableReply):
    """The endpoint failed in a way that the request tolerates. Asking for a repair would only fail again."""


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
    def __init__(self, run: "Run") -> None:
        self.run = run
        self.notices: list[str] = []

    @cached_property
    def models(self) -> "Models":
        from research.llm.client import Models

        return Models(self.run.services.model, on_call=self.record, on_notice=self.notices.append, on_wait=self.run.log)

    def record(self, call: CallRecord) -> None:
        self.run.budget.charge(call)
        self.run.journal.record(call)

    async def complete(self, request: Request) -> Reply:
        whole = json.dumps(request.prompt(WHOLE_PROMPT), ensure_ascii=False)
        # The prompt is part of the key: a stored reply's [p12] must never be read against other passages.
        key = f"{KEY_PREFIX}{request.key}/{hashlib.sha256(whole.encode(errors='replace')).hexdigest()[:10]}"
        outcome = await self.run.step(key, lambda: self.attempt(request), Outcome)
        for notice in outcome.notices:
            self.run.notice(notice)
        if outcome.cause == "budget":
            self.run.fall_short("short_budget", outcome.problem)
            if outcome.reply is None:
                raise BudgetSpent(outcome.problem)
        if outcome.reply is None:
            raise (NoReply if outcome.cause == "endpoint" else UnusableReply)(outcome.problem)
        return outcome.reply

    async def attempt(self, request: Request) -> Outcome:
        share = Share(self.run.budget, gathering=request.gathering)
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
        local = self.run.services.model.local
        return bounded(request.schema, **request.longest) if request.schema and local else request.schema

    async def say_if_unpriced(self, role: Role) -> None:
        from research.llm.prices import cost_of

        model = await self.models.model_for(role)
        endpoint = self.run.services.model
        cost = cost_of(model, endpoint.base_url, 1, 1, hosted=not endpoint.local)
        is_capped = self.run.budget.ceilings.cost_usd != self.run.depth.ceilings.cost_usd
        unpriced = msg(
            "The price of “%(model)s” is unknown, so the ceiling on cost cannot hold. Set RESEARCH_MAX_TOKENS.",
            model=model,
        )
        if cost is None and is_capped and not endpoint.local and unpriced not in self.notices:
            self.notices.append(unpriced)
