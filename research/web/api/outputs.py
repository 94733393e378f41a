"""What the API answers with. `research.runs.results` builds a result; these describe it."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, create_model

from research.report.columns import Kind
from research.report.report import Artifact, CellStatus, Coverage, Image, Location, Script, Verdict
from research.report.update import Change

Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Day = Annotated[str, Field(json_schema_extra={"format": "date"})]
Status = Literal["queued", "running", "waiting", "done", "partial", "failed", "cancelled"]


class Output(BaseModel, extra="allow"):
    pass


def listing(name: str, item: Any) -> type[Output]:
    return create_model(name, __base__=Output, items=list[item], count=int)


class PlanStep(Output):
    id: str
    title: str
    queries: list[str] = []
    status: str = Field(description="pending, running, done or failed")


class ReviewRequest(Output):
    question: str | None = Field(description="What the planner wants to know, if anything.")
    choices: list[str]


class Section(Output):
    id: str = Field(description="What a comment or a revision names. It is also the section's id in the HTML.")
    heading: str


class Report(Output):
    title: str
    kind: str = Field(description="report; brief (quotes, with no model); unsourced (no search); imported; factcheck")
    version: int
    markdown: str
    html: str = Field(description="A sanitized fragment.")
    key_points: list[str]
    sections: list[Section]
    unread: list[str] = Field(description="What you gave that was not read, and why.")
    not_reached: list[str] = Field(description="Cited sources that a watch's rerun could not compare.")
    coverage: Coverage | None
    gaps: list[str] = Field(description="What was asked for and could not be found.")


class Citation(Output):
    source: int = Field(description="The source's number.")
    quote: str = Field(
        description="Verbatim from the source. An invited reader gets an excerpt of a file, with … for gaps."
    )
    page: int | None
    place: str | None = Field(description="Where it stands, in the report's language: p. 44 (PDF p. 3), clause 4.2")
    location: Location | None = Field(description="The same as data.")


class Claim(Output):
    number: int = Field(description="In the report's HTML, the sentence has the id s-NUMBER.")
    section: str = Field(description="Its section's id.")
    text: str
    context: str | None = Field(description="What a table cell is about.")
    kind: Literal["fact", "analysis"]
    verdict: Verdict
    reason: str
    edited: bool
    uncited: bool = Field(description="In a checked report: it states a fact, and cites nothing.")
    citations: list[Citation]


class GridCell(Output):
    status: CellStatus = Field(description="Absent: a model read the whole file. Closest: a quote that may not answer.")
    text: str
    value: float | str | None = Field(description="The yes or no, choice, number or date, where the text gives one.")
    verdict: Verdict
    reason: str
    edited: bool
    reviewed: bool
    citations: list[Citation]


class GridRow(Output):
    title: str
    reason: str | None = Field(description="Why the file could not be read.")
    cells: list[GridCell]


class Grid(Output):
    columns: list[str]
    kinds: list[Kind]
    rows: list[GridRow]


class Paper(Output):
    venue: str
    kind: str = Field(description="journal, conference or other")
    year: int | None
    doi: str
    abstract_only: bool = Field(description="Nothing more of it was read.")


class Source(Output):
    number: int | None = Field(description="Null for a source that is not cited.")
    key: str
    kind: str = Field(description="page, file, tool (from an MCP server) or calculation")
    url: str | None
    title: str
    own_title: str | None = Field(description="What a cited file calls itself. Its title is its name.")
    authors: list[str] = Field(description="Of a cited source.")
    paper: Paper | None = Field(description="Of a cited paper.")
    status: str = Field(description="read, failed or skipped")
    reason: str | None
    published: Day | None
    seen: float | None = Field(description="The share of its text that a model was shown.")
    score: float | None
    score_reasons: list[str]


class Calculation(Output):
    source: int | None
    title: str
    code: str
    inputs: list[str]
    output: str


class Spending(Output):
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float | None = Field(description="Null when a model's price is not known.")


class RoleSpending(Spending):
    role: str
    model: str


class Usage(Spending):
    seconds: float
    by_role: list[RoleSpending]


class Summary(Output):
    id: UUID
    question: str
    title: str
    language: str
    depth: str | None
    status: Status
    created: Time
    finished: Time | None
    parent: UUID | None


class Result(Summary):
    cached: bool
    error: str | None
    notices: list[str]
    plan: list[PlanStep]
    review: ReviewRequest | None = Field(description="Set while the run waits for its plan to be reviewed.")
    report: Report | None
    claims: list[Claim]
    grid: Grid | None
    changes: list[Change] | None = Field(description="Of a watch's rerun: what is new, changed or gone.")
    sources: list[Source]
    calculations: list[Calculation]
    artifacts: list[Artifact]
    images: list[Image]
    podcast: Script | None
    usage: Usage


class Listed(Summary):
    match: str | None = Field(description="With `search`: a line of the report, or a file's name, that has its words.")


class History(Output):
    items: list[Listed]
    count: int = Field(description="On all pages together.")


class Event(Output):
    """Each type adds fields of its own."""

    type: str
    workflowId: UUID
    sequence: int
    timestamp: Time


class Log(Output):
    result: Result
    options: dict[str, Any]
    steps: list[dict[str, Any]]
    calls: list[dict[str, Any]]
    events: list[Event]


class SourceText(Output):
    key: str
    url: str | None
    title: str
    retrieved: Day | None
    text: str
    page_starts: list[int] = Field(description="Where each page of a PDF begins in the text.")


class Permalink(Output):
    url: str | None = Field(description="Null while the report is not shared.")


class StoredFile(Output):
    id: int
    name: str
    size: int
    error: str | None = Field(description="Why it could not be read, the last time that was tried.")
    date: str = Field(description="The one that it gives itself, or else when it was last changed or added.")
    excerpt: str | None = Field(None, description="After a search: the words around the best match.")
    page: int | None = Field(None, description="After a search: the page of the best match.")
    replaced: int | None = Field(None, description="After an upload or a restore: the version that was in use before.")


StoredFiles = listing("StoredFiles", StoredFile)
