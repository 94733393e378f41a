"""One run, and the few primitives that the chain and users' workflows are written with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, overload

from research.evidence.sources import Source
from research.flow.budget import Budget, Spend, describe
from research.flow.calls import Calls
from research.flow.journal import Journal
from research.flow.progress import Progress
from research.flow.services import Services
from research.flow.sources import Sources
from research.flow.steps import Steps
from research.flow.task import Task
from research.messages import Wording
from research.report.report import Script

if TYPE_CHECKING:
    from research.flow.meaning import Meaning

T = TypeVar("T")


class Paused(Exception):
    """The run waits for its user, and holds no worker meanwhile. Their answer becomes the step `key`."""

    def __init__(self, key: str, request: dict[str, Any]) -> None:
        self.key, self.request = key, request


@dataclass
class Run(Task):
    """Handed to a role, which hands on only the part that is needed: the task, `sources`, `progress` or `calls`."""

    services: Services
    journal: Journal
    budget: Budget
    script: Script | None = None
    # It makes the run partial, but is nothing for the report's readers to be warned of.
    podcast_fell_short: bool = False

    def __post_init__(self) -> None:
        self.has_model = self.services.model.configured and not self.options.no_model
        self.steps = Steps(self.journal)
        self.sources = Sources(self.language)
        self.progress = Progress(self.journal, self.language)
        self.calls = Calls(self, self.services.model, self.steps, self.budget, self.progress)

    @property
    def files(self) -> list[Source]:
        """Its own, once they are read. They come before an earlier report's sources."""
        return list(self.sources.values())[: len(self.services.files)]

    @cached_property
    def meaning(self) -> "Meaning | None":
        """None where it is turned off. Ask only about files, so that a web run never imports it."""
        if not self.services.embedding.model:
            return None
        from research.flow.meaning import Meaning

        return Meaning(self.services, self.sources, self.steps, self.progress)

    @overload
    async def step(self, key: str, work: Callable[[], Awaitable[T] | T], returns: type[T]) -> T: ...
    @overload
    async def step(self, key: str, work: Callable[[], Any]) -> Any: ...
    async def step(self, key: str, work: Callable[[], Any], returns: Any = Any) -> Any:
        """Does `work` once, and stores its result: plain JSON data, or a value of the type `returns`."""
        return await self.steps.once(key, work, returns)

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
            self.progress.fall_short("short_budget", describe(obstacle))
        return not obstacle
