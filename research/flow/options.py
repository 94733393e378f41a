"""What a user chose for one run, and what each depth allows. Cheap to import."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field, JsonValue, ValidationInfo, field_validator

from research.reading.types import MAX_FILES
from research.report.columns import MAX_ROWS, Column
from research.search.types import Filters

MAX_QUESTION_CHARACTERS = 10_000

DepthName = Literal["quick", "standard", "deep"]
AgentName = Literal["codex", "claude", "pi"]


class Ceilings(BaseModel, frozen=True):
    calls: int
    tokens: int
    cost_usd: float
    minutes: float


@dataclass(frozen=True)
class Depth:
    """These are ceilings: a narrow question uses less."""

    steps: int
    rounds: int
    pages: int
    words: int
    revisions: int
    # How many passages a plan step keeps from one round, and how many sentences a brief may have.
    passages: int
    brief_sentences: int
    ceilings: Ceilings

    @property
    def repeated_tokens(self) -> int:
        """What may be spent on giving every writer all the files. Past it, one writer has them."""
        return self.ceilings.tokens // 10


DEPTHS: dict[DepthName, Depth] = {
    "quick": Depth(4, 1, 20, 600, 0, 6, 8, Ceilings(calls=30, tokens=100_000, cost_usd=0.5, minutes=30)),
    "standard": Depth(6, 2, 50, 1500, 1, 10, 14, Ceilings(calls=150, tokens=1_000_000, cost_usd=3, minutes=90)),
    "deep": Depth(10, 4, 200, 3500, 3, 12, 24, Ceilings(calls=500, tokens=3_000_000, cost_usd=12, minutes=240)),
}


class ReportTemplate(BaseModel, frozen=True):
    """A copy is kept with the query, so changing a template never changes a run that is under way."""

    name: str
    # Each is a heading, then optionally a colon and what belongs under it.
    outline: tuple[str, ...] = ()
    tone: str = ""
    words: int | None = None
    # A grid's, each as a line.
    columns: tuple[str, ...] = ()


class Options(BaseModel, frozen=True):
    depth: DepthName = "standard"
    filters: Filters = Filters()
    max_results: int | None = Field(None, ge=1, le=20)
    # Empty: the question's own.
    language: str = ""
    template: ReportTemplate | None = None
    # A grid's questions, and whether the cells of earlier grids are to be answered anew.
    columns: tuple[Column, ...] = Field((), validate_default=True)
    afresh: bool = False
    # With files, whether to search the web too, and whether text found only in the files may go into those searches.
    web: bool = False
    search_with_file_text: bool = False
    no_search: bool = False
    # The MCP servers to ask, by name. None: all that the user may use, if the web is searched.
    servers: tuple[str, ...] | None = None
    # How often the user has asked for the rest of the files to be read.
    further_reads: int = Field(0, ge=0)
    # Quote the sources although a model is configured.
    no_model: bool = False
    # A run on the first page's invented files. It uses no model, not even one that would have to be downloaded.
    example: bool = False
    review: bool = False
    # Set on submitting: its user is at the portal, and so is shown a grid that the planner proposes, with its price.
    attended: bool = False
    podcast: bool = False
    images: bool = False
    # The address of a report to check against its own sources, or its name among the files.
    factcheck: str = ""
    # An installed workflow's name or, from the command line only, a module's path.
    workflow: str = ""
    arguments: dict[str, JsonValue] = {}
    # From the command line only: the coding agent that serves its `agent()`.
    agent: AgentName | None = None

    @field_validator("columns")
    @classmethod
    def or_the_templates(cls, columns: tuple[Column, ...], info: ValidationInfo) -> tuple[Column, ...]:
        template = info.data.get("template")
        return columns or tuple(map(Column.model_validate, template.columns if template else ()))

    @property
    def most_files(self) -> int:
        return MAX_ROWS if self.columns else MAX_FILES

    @property
    def guards_searches(self) -> bool:
        """Whether it searches the web or a server without leave to send private text there."""
        return bool(self.web or self.servers) and not self.search_with_file_text
