"""A report as data. Markdown, HTML and every export are rendered from this, and it is what is stored."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from research.evidence.sources import SourceKind
from research.messages import Message, Wording
from research.reading.types import Cell, Paper
from research.report.columns import Column
from research.report.update import Update

Verdict = Literal["supported", "unsupported", "unchecked"]
# Absent: a model read the whole file, and it is not there. Closest: the nearest wording, which may not answer.
CellStatus = Literal["found", "absent", "unread", "closest"]


class Location(BaseModel):
    """Where a passage stands in its source. Rows, a section and a clause may be a range, such as "4–7"."""

    # A file inside the file: an archive's member, or an attachment.
    member: str = ""
    page: int | None = None
    # Only where it differs from `page`, which counts from the first.
    printed_page: str = ""
    slide: int | None = None
    sheet: str = ""
    rows: str = ""
    # The number of a heading, and of a paragraph.
    section: str = ""
    clause: str = ""
    # From a scan or picture.
    recognised: bool = False


class Citation(BaseModel):
    source: str
    start: int
    end: int
    quote: str
    page: int | None = None
    # Set when the references are numbered.
    location: Location | None = None


class Sentence(BaseModel):
    """Plain text without citation markers. `**bold**`, `*italic*` and `` `code` `` are its only markup."""

    text: str
    citations: list[Citation] = []
    kind: Literal["fact", "analysis"] = "fact"
    verdict: Verdict = "unchecked"
    reason: Wording = ""
    # A source's own words, in which no character is markup.
    quoted: bool = False
    # Asserts nothing, like a row's name or "not found": neither checked nor counted.
    label: bool = False
    # What a table cell is about ("Basic plan, Price"). With the text it makes the claim.
    context: str = ""
    edited: bool = False
    # In someone else's report: it states a fact, and cites nothing.
    uncited: bool = False
    # Of a cell in a grid of files.
    status: CellStatus | None = None
    reviewed: bool = False

    @property
    def counted_as(self) -> str:
        """Its verdict. Analysis and uncited statements are counted apart, unless they are unsupported."""
        if self.verdict == "unsupported":
            return self.verdict
        return (
            "analysis" if self.kind == "analysis" else "uncited" if self.uncited and not self.edited else self.verdict
        )

    @property
    def working(self) -> str:
        """The arithmetic by which its figures follow from those that it cites. The reason holds it."""
        values = self.reason.values if isinstance(self.reason, Message) and self.verdict != "unsupported" else {}
        return str(values.get("working", ""))


class Paragraph(BaseModel):
    type: Literal["paragraph"] = "paragraph"
    sentences: list[Sentence]


class Bullets(BaseModel):
    type: Literal["bullets"] = "bullets"
    items: list[list[Sentence]]
    ordered: bool = False
    # Only someone else's text has lists within lists. For each item, whether each inner list around it is numbered.
    nesting: list[tuple[bool, ...]] = []

    def nested(self) -> list[tuple[list[Sentence], tuple[bool, ...]]]:
        return list(zip(self.items, self.nesting or [()] * len(self.items), strict=True))


class Grid(BaseModel):
    type: Literal["table"] = "table"
    head: list[str]
    rows: list[list[Sentence]]
    # A grid of files has these too: each row starts with a file's name, and `files` holds those sources' keys.
    columns: list[Column] = []
    files: list[str] = []
    # For a later run that would reuse cells: what made them, and the files that a model did not see whole.
    maker: str = ""
    unfinished: list[str] = []


class Subheading(BaseModel):
    type: Literal["subheading"] = "subheading"
    text: str


class Code(BaseModel):
    type: Literal["code"] = "code"
    text: str


Block = Annotated[Paragraph | Bullets | Grid | Subheading | Code, Field(discriminator="type")]


class Section(BaseModel):
    heading: str
    blocks: list[Block]


class Artifact(BaseModel):
    """A table that the coder returned. With `chart`, its first column is the axis and the others are series."""

    title: str
    columns: list[str]
    rows: list[list[Cell]]
    chart: Literal["bar", "line"] | None = None


class Calculation(BaseModel):
    """The coder's work. It is cited as the source `source`, whose text is the output."""

    source: str
    title: str
    code: str
    # The tables and the cited figures that the code was given, in words.
    inputs: list[str]
    output: str
    # The passages that those figures came from.
    citations: list[Citation] = []
    artifacts: list[Artifact] = []


class Image(BaseModel):
    """`name` is the key of the stored, re-encoded JPEG."""

    name: str
    caption: str
    page_url: str
    width: int
    height: int


class Reference(BaseModel):
    number: int
    source: str
    kind: SourceKind = "page"
    title: str
    # What a file calls itself. Its `title` is its name.
    own_title: str = ""
    url: str | None = None
    authors: list[str] = []
    paper: Paper | None = None
    published: date | None = None
    retrieved: date | None = None


class Coverage(BaseModel):
    """How much of what was given and found a model was shown. Shares are of the text."""

    # Those that the user gave, readable or not, and how many of them were read to the last word.
    files: int = 0
    whole_files: int = 0
    # Of a large library, those that the index did not choose.
    unopened: int = 0
    files_seen: float = 0
    # Of the tables that calculations had whole.
    rows: int = 0
    pages: int = 0
    pages_seen: float = 0
    # The files and pages that gave text.
    searched: int = 0
    # What a sweep of the files' unread text would take.
    rest_tokens: int = 0
    rest_cost_usd: float | None = None
    # Files that a model read whole and found nothing in.
    absent: list[str] = []


class Report(BaseModel):
    # A brief quotes its sources, since no model wrote it. An unsourced report is a model's own knowledge.
    # An imported one was written by another tool, and nothing in it was checked.
    # A factcheck is someone else's text, with our verdicts.
    kind: Literal["report", "brief", "unsourced", "imported", "factcheck"] = "report"
    # It is unsourced since a coding agent wrote it, which may have read files that we never saw.
    by_agent: bool = False
    title: str
    language: str = "en"
    written: date | None = None
    summary: list[Block] = []
    key_points: list[list[Sentence]] = []
    sections: list[Section] = []
    calculations: list[Calculation] = []
    images: list[Image] = []
    # What was asked for and could not be found.
    gaps: list[str] = []
    # Why the report is partial; empty when it is whole.
    shortfalls: list[str] = []
    # What the user gave that was not read, and why, a line each. It stands at the top in every format.
    unread: list[str] = []
    coverage: Coverage | None = None
    references: list[Reference] = []
    # Only a watch's rerun has one.
    update: Update | None = None

    def sentences(self) -> Iterator[Sentence]:
        """Every sentence in reading order. A sentence's place in it is its number in pages and in the API."""
        yield from sentences_in(self.summary)
        for point in self.key_points:
            yield from point
        for section in self.sections:
            yield from sentences_in(section.blocks)

    def claims(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences() if not sentence.label]

    def tally(self) -> Counter[str]:
        return Counter(claim.counted_as for claim in self.claims())

    @property
    def has_sources(self) -> bool:
        return self.kind not in ("unsourced", "imported")

    def note_own_words(self) -> None:
        """A brief's label says that it only quotes."""
        self.kind = "report" if self.kind == "brief" else self.kind

    def numbers(self) -> dict[str, int]:
        return {reference.source: reference.number for reference in self.references}


def sentences_in(blocks: Iterable[Block]) -> Iterator[Sentence]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield from block.sentences
        elif isinstance(block, Bullets | Grid):
            for group in block.items if isinstance(block, Bullets) else block.rows:
                yield from group


class Line(BaseModel):
    speaker: str
    content: str


class Script(BaseModel):
    title: str
    lines: list[Line]
