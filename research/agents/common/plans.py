"""A research plan, and how it is shown while it runs."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import PydanticUseDefault

from research.citing.citations import clean_line
from research.errors import SettingsError
from research.flow.progress import Progress
from research.reading.text import one_line
from research.search.types import Freshness, Kind
from research.text.languages import clean_language

MOST_QUERIES = 2
MOST_ITEMS, MOST_CRITERIA = 12, 8
PLACEHOLDER = ".… "


def or_default(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        raise PydanticUseDefault from None


# For a detail of a reply that is not worth a repair: if it is wrong, the field's default stands.
Lenient = WrapValidator(or_default)


@dataclass
class PlanStep:
    id: str
    title: str
    queries: list[str]
    kind: Kind = "web"
    when: Freshness | None = None
    language: str = ""
    # The id of the step whose findings this one needs.
    after: str | None = None
    status: Literal["pending", "running", "done", "failed", "skipped"] = "pending"
    # The user wrote or changed it.
    edited: bool = False

    def is_within(self, id: str) -> bool:
        """Step 2 fans out into 2.1, 2.2 and so on."""
        return self.id.partition(".")[0] == id


@dataclass
class Plan:
    title: str
    steps: list[PlanStep]
    narrow: bool = False
    # A comparison's rows and columns.
    items: list[str] = field(default_factory=list)
    criteria: list[str] = field(default_factory=list)
    # The steps are a grid's columns, to be put to each file.
    is_grid: bool = False
    calculate: bool = False
    # The whole answer to a greeting or a sum.
    reply: str = ""
    # What the planner would like to ask the user.
    question: str = ""
    choices: list[str] = field(default_factory=list)
    # The titles of steps that the user took out.
    removed: list[str] = field(default_factory=list)

    def added(self) -> list[str]:
        """The titles of steps that the user wrote or changed, which may go beyond the question."""
        return [step.title for step in self.steps if step.edited]

    def next_id(self) -> str:
        return str(max((int(step.id.partition(".")[0]) for step in self.steps), default=0) + 1)

    def outline(self) -> list[dict[str, Any]]:
        return [
            {"id": step.id, "title": step.title, "queries": step.queries, "status": step.status} for step in self.steps
        ]


class ProposedStep(BaseModel):
    title: str
    queries: Annotated[list[str], Lenient] = []
    kind: Annotated[Kind, Lenient] = "web"
    when: Annotated[Freshness | None, Lenient] = None
    language: Annotated[str, Lenient] = ""
    after: Annotated[int | None, Lenient] = None

    def as_step(self, id: str, after: str | None = None) -> PlanStep:
        try:
            language = clean_language(self.language)
        except SettingsError:
            language = ""
        return PlanStep(id, heading(self.title), searches(self.queries), self.kind, self.when, language, after)


def heading(text: str, longest: int = 200) -> str:
    """A model's title, name or heading as one short plain line. Empty if it only copied the prompt's dots."""
    return clean_line(one_line(text))[:longest] if text.strip(PLACEHOLDER) else ""


def headings(texts: list[str], most: int) -> list[str]:
    return list(dict.fromkeys(filter(None, map(heading, texts))))[:most]


def searches(queries: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (one_line(query)[:400] for query in queries if query.strip(PLACEHOLDER)))))[
        :MOST_QUERIES
    ]


def show_plan(progress: Progress, plan: Plan) -> None:
    progress.emit("plan", steps=plan.outline())


def set_status(progress: Progress, step: PlanStep, status: Literal["running", "done", "failed", "skipped"]) -> None:
    step.status = status
    progress.emit("plan:step", id=step.id, status=status)
