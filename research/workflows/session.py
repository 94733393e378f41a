"""What the primitives share while one workflow runs. They find it by context, so a workflow never holds a `Run`."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, NoReturn

from research.evidence.sources import Passage
from research.workflows.faults import BrokenRule

if TYPE_CHECKING:
    from research.agents.common.dossier import Dossier
    from research.agents.common.plans import Plan
    from research.flow.run import Run
    from research.report.report import Report
    from research.workflows.loading import Workflow

CURRENT: ContextVar["Session"] = ContextVar("workflow")
# The key of the step whose work is running.
WITHIN = ContextVar("step", default="")
AGENTS_AT_ONCE = 4


class Session:
    def __init__(self, run: "Run", workflow: "Workflow") -> None:
        self.run, self.workflow = run, workflow
        # The coding agent that serves `agent()`, if any.
        self.agent = run.options.agent or workflow.meta.agent
        self.loop, self.task = asyncio.get_running_loop(), asyncio.current_task()
        self.keys: set[str] = set()
        # Only stages hand out ids, and they run one after another, so no id depends on timing.
        self.ids: dict[Passage, str] = {}
        self.passages: dict[str, Passage] = {}
        self.plan: Plan | None = None
        self.dossier: Dossier | None = None
        # The last report of a built-in stage.
        self.written: Report | None = None
        # Ends the run even if the workflow catches it.
        self.fatal: Exception | None = None
        # The key of each `agent` call that gave no answer.
        self.unanswered: list[str] = []
        # How often a coding agent has been asked each thing.
        self.asked: Counter[str] = Counter()
        self.places = asyncio.Semaphore(AGENTS_AT_ONCE)

    def hand_out(self, passages: Iterable[Passage]) -> None:
        for passage in passages:
            self.passages[self.ids.setdefault(passage, f"p{len(self.ids) + 1}")] = passage

    def refuse(self, rule: str) -> NoReturn:
        self.fatal = BrokenRule(rule)
        raise self.fatal

    def require_own_task(self, name: str) -> None:
        if asyncio.current_task() is not self.task:
            self.refuse(
                f"{name}() cannot be used inside parallel(), pipeline(), step() or another task. Use it around them."
                + " One research() works on all its topics side by side." * (name == "research")
            )


def current() -> Session:
    if (session := CURRENT.get(None)) is None:
        raise RuntimeError("Deertrail's primitives work only while a workflow runs. Use `research --workflow FILE`.")
    if session.fatal:
        raise session.fatal
    return session
