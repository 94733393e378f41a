"""One run, and the few primitives that the chain and users' workflows are written with."""

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, TypeVar, overload

from pydantic import BaseModel

from research.errors import ResearchError
from research.evidence.passages import cut
from research.evidence.sources import Passage, Source
from research.flow.budget import Budget, Spend, describe
from research.flow.calls import Calls, NoReply, Request
from research.flow.journal import Journal
from research.flow.options import DEPTHS, Depth, Options
from research.flow.services import Services
from research.flow.steps import Steps
from research.llm.allowance import BudgetSpent
from research.llm.types import Reply, Role, UnusableReply
from research.messages import Wording, msg
from research.report.phrases import phrase
from research.report.report import Script, Sentence

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


class Paused(Exception):
    """The run waits for its user, and holds no worker meanwhile. Their answer becomes the step `key`."""

    def __init__(self, key: str, request: dict[str, Any]) -> None:
        self.key, self.request = key, request


@dataclass
class Run:
    question: str
    options: Options
    language: str
    # The day on which the question was asked, so that a resumed run builds the same prompts.
    today: date
    services: Services
    journal: Journal
    budget: Budget
    # Everything that the run has met so far, by key.
    sources: dict[str, Source] = field(default_factory=dict)
    # The user's files and an earlier report's sources, once they have been read.
    given: list[Source] | None = None
    notices: list[str] = field(default_factory=list)
    shortfalls: list[str] = field(default_factory=list)
    # What the user added to the question while reviewing the plan.
    remarks: list[str] = field(default_factory=list)
    script: Script | None = None
    # It makes the run partial, but is nothing for the report's readers to be warned of.
    podcast_fell_short: bool = False

    def __post_init__(self) -> None:
        self.steps = Steps(self.journal)
        self.calls = Calls(self)
        self.current_phase = ""
        self.passages: dict[str, list[Passage]] = {}

    @property
    def depth(self) -> Depth:
        return DEPTHS[self.options.depth]

    @property
    def has_model(self) -> bool:
        return self.services.model.configured and not self.options.no_model

    @overload
    async def step(self, key: str, work: Callable[[], Awaitable[T] | T], returns: type[T]) -> T: ...
    @overload
    async def step(self, key: str, work: Callable[[], Any]) -> Any: ...
    async def step(self, key: str, work: Callable[[], Any], returns: Any = Any) -> Any:
        """Does `work` once, and stores its result: plain JSON data, or a value of the type `returns`."""
        return await self.steps.once(key, work, returns)

    async def ask(self, request: Request, parse: Callable[[Reply], T]) -> T:
        """A model's reply, with one repair if `parse` raises `UnusableReply`, as this does when the repair fails."""
        from research.llm.replies import repair_prompt

        if self.options.no_model:
            raise ResearchError(
                msg("This needs a model, and the question was asked without one. Ask it again with one.")
            )
        if not self.has_model:
            raise ResearchError(msg("This needs a model. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."))
        reply = Reply(text="")
        try:
            return parse(reply := await self.calls.complete(request))
        except (BudgetSpent, NoReply):
            raise
        except UnusableReply as problem:
            prompt = repair_prompt(request.prompt, reply, str(problem))
        room = request.max_tokens * (2 if reply.cut_short else 1)
        return parse(
            await self.calls.complete(replace(request, key=f"{request.key}/repair", prompt=prompt, max_tokens=room))
        )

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
        return await self.step(f"window/{role}", lambda: self.calls.models.usable_window(role), int)

    def passages_of(self, source: Source) -> list[Passage]:
        if source.key not in self.passages:
            self.passages[source.key] = cut(source, self.language)
        return self.passages[source.key]

    def passages_cited(self, sentence: Sentence) -> list[Passage]:
        return [
            passage
            for citation in sentence.citations
            for passage in self.passages_of(self.sources[citation.source])
            if passage.start == citation.start
        ]

    def wait_for(self, key: str, request: dict[str, Any], returns: type[T]) -> T:
        if key not in self.journal.steps:
            raise Paused(key, request)
        answer: T = self.steps.stored(key, returns)
        return answer

    async def may_gather(self, key: str) -> bool:
        """Whether the budget allows more research. The answer depends on the clock, so it is a step."""
        wanted = Spend(calls=int(self.has_model))
        obstacle = await self.steps.once(f"{key}/budget", lambda: self.budget.obstacle(wanted, gathering=True), Wording)
        if obstacle:
            self.fall_short("short_budget", describe(obstacle))
        return not obstacle

    @contextmanager
    def phase(self, title: str) -> Iterator[None]:
        """Groups the events inside it under a title."""
        outer, self.current_phase, began = self.current_phase, title, time.monotonic()
        self.emit("workflow:phase:start", phase=title)
        try:
            yield
        finally:
            self.current_phase = outer
        self.emit("workflow:phase:end", phase=title, durationMs=round((time.monotonic() - began) * 1000))

    def log(self, message: str) -> None:
        """Shows one line of progress."""
        self.emit("log", message=str(message), **({"phase": self.current_phase} if self.current_phase else {}))

    def notice(self, message: str) -> None:
        """Tells the user something that stays with the result."""
        if message not in self.notices:
            self.notices.append(message)
            self.emit("notice", message=message)

    def fall_short(self, phrase_key: str, cause: str, **values: str) -> None:
        """Makes the report partial. Its reader is told what is missing, and its owner also why."""
        if (shortfall := phrase(self.language, phrase_key, **values)) not in self.shortfalls:
            self.shortfalls.append(shortfall)
        self.notice(cause)

    def fall_back(self, phrase_key: str, doing: str, problem: UnusableReply, **values: str) -> None:
        """For a role that had to work without its model. A spent budget has already said so itself."""
        if not isinstance(problem, BudgetSpent):
            self.fall_short(
                phrase_key, msg("The model could not %(doing)s. %(cause)s", doing=doing, cause=problem), **values
            )

    def emit(self, type: str, **data: Any) -> None:
        self.journal.emit(type, data)
