"""A query as an assistant reads it: in pages that are small enough for its window."""

from collections.abc import Iterator
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from research.models import Query
from research.reading.types import Paper
from research.report.coverage import coverage_lines, gaps_of
from research.report.grids import grid_of
from research.report.inline import plain
from research.report.report import CellStatus, Grid, Report, Subheading, Verdict, sentences_in
from research.report.sections import sections_of
from research.report.update import Change
from research.runs.audience import Audience, report_for
from research.runs.results import citations_of, grid_result, text_of
from research.web.api.outputs import Status
from research.workers.health import workers_alive

PAGE_CHARACTERS = 9000
# Of one sentence, of its citations, and of each list of remarks.
QUOTE_CHARACTERS, MOST_LINES, LONGEST_LINE = 3000, 10, 400


class Citation(BaseModel):
    source: int = Field(description="Its number in `sources`.")
    quote: str = Field(description="Verbatim. … stands for words that are left out.")
    place: str | None = None


class Claim(BaseModel):
    section: str
    context: str | None = Field(None, description="What a table's cell is about.")
    text: str
    kind: Literal["fact", "analysis", "note"] = Field(description="A note asserts nothing about the sources.")
    uncited: bool | None = Field(None, description="In a checked text: it states a fact, and cites nothing.")
    verdict: Verdict | None = Field(None, description="Never pass on what is unsupported as a fact.")
    reason: str | None = None
    citations: list[Citation] = []


class Cell(BaseModel):
    file: str
    column: str
    status: CellStatus = Field(
        description="absent: the whole file was read. unread: it was not. closest: a mere quote."
    )
    text: str
    verdict: Verdict
    reason: str | None = None
    citations: list[Citation] = []


class Source(BaseModel):
    number: int
    title: str
    url: str | None = None
    authors: list[str] | None = Field(None, description="The first three.")
    paper: Paper | None = None


class Page(BaseModel):
    id: UUID
    status: Status
    next: str | None = Field(None, description="What to do now, if anything.")
    question: str
    title: str | None = None
    url: str | None = Field(None, description="The report in the portal.")
    kind: str | None = Field(None, description="report; brief (quotes, with no model); unsourced; factcheck")
    cached: bool = False
    error: str | None = None
    notices: list[str] = []
    read: list[str] = Field([], description="How much was read.")
    unread: list[str] = Field([], description="What was given and not read, and why.")
    gaps: list[str] = Field([], description="What was asked for and not found.")
    verdicts: dict[str, int] = Field({}, description="How many claims of the whole report have each.")
    changes: list[Change] | None = Field(None, description="Of a watch's rerun: in the sources' own words.")
    claims: list[Claim] = Field([], description="The report's sentences in order, the summary first.")
    cells: list[Cell] = Field([], description="Of a grid, row by row.")
    sources: list[Source] = Field([], description="Those that this page cites.")
    page: int = 1
    pages: int = 1
    cost_usd: float | None = None


def page_of(query: Query, audience: Audience, number: int = 1) -> Page:
    """A number past the end gives a page without claims."""
    page = Page(
        id=query.pk,
        status=query.status,
        question=shortened(query.question, LONGEST_LINE),
        error=query.error or None,
        notices=few(query.notices) if number == 1 else [],
        cost_usd=query.cost_usd,
    )
    if not query.report:
        page.next = advice(query)
        return page
    report = report_for(audience, query)
    pages = list(in_pages([*changes_of(report), *claims_of(report), *cells_of(report)]))
    items = pages[number - 1] if number <= len(pages) else []
    cited = {citation.source for item in items if isinstance(item, Claim | Cell) for citation in item.citations}
    page.title, page.kind, page.verdicts = report.title, report.kind, dict(report.tally())
    page.page, page.pages = number, len(pages)
    page.next = f"Call get_report with page {number + 1} for more." if number < len(pages) else None
    if number > len(pages):
        page.next = f"There is no such page. The last is {len(pages)}."
    page.changes = [item for item in items if isinstance(item, Change)] if report.update else None
    page.claims = [item for item in items if isinstance(item, Claim)]
    page.cells = [item for item in items if isinstance(item, Cell)]
    page.sources = [
        Source(number=one.number, title=one.title, url=one.url, authors=one.authors[:3] or None, paper=one.paper)
        for one in report.references
        if one.number in cited
    ]
    if number == 1:
        page.read = few([*coverage_lines(report), *report.shortfalls])
        page.unread, page.gaps = few(report.unread), few(gaps_of(report))
    return page


def advice(query: Query) -> str | None:
    if query.status == "waiting":
        return "Its plan waits for review in the portal."
    if query.status == "queued" and not workers_alive():
        return "No worker has taken it yet. Call get_report with this id. If it stays so, run `deertrail doctor`."
    return None if query.ended else "It is under way. Call get_report with this id, and do not ask again."


def changes_of(report: Report) -> Iterator[Change]:
    for change in report.update.changes if report.update else ():
        before, after = (text and shortened(text, QUOTE_CHARACTERS) for text in (change.before, change.after))
        yield change.model_copy(update={"before": before, "after": after})


def claims_of(report: Report) -> Iterator[Claim]:
    numbers, grid = report.numbers(), grid_of(report)
    for section in sections_of(report).values():
        heading = plain(section.heading)
        for block in section.blocks:
            if isinstance(block, Subheading):
                # It may say what "it" is in the sentences below.
                heading = " › ".join(filter(None, map(plain, [section.heading, block.text])))
            for sentence in sentences_in([block]) if block is not grid else ():
                if not sentence.label:
                    yield Claim(
                        section=shortened(heading, LONGEST_LINE),
                        context=sentence.context or None,
                        text=shortened(text_of(sentence), QUOTE_CHARACTERS),
                        kind=sentence.kind,
                        uncited=sentence.uncited or None,
                        verdict=sentence.verdict,
                        reason=sentence.reason or None,
                        citations=within_room(citations_of(sentence, numbers, report.language)),
                    )
                elif not isinstance(block, Grid):
                    text = shortened(text_of(sentence), QUOTE_CHARACTERS)
                    yield Claim(section=shortened(heading, LONGEST_LINE), text=text, kind="note")


def cells_of(report: Report) -> Iterator[Cell]:
    grid = grid_result(report) or {"columns": [], "rows": []}
    for row in grid["rows"]:
        for column, cell in zip(grid["columns"], row["cells"], strict=True):
            own = {"reason": cell["reason"] or None, "citations": within_room(cell["citations"])}
            yield Cell.model_validate(cell | own | {"file": row["title"], "column": column})


def within_room(given: list[dict[str, object]]) -> list[Citation]:
    citations = list(map(Citation.model_validate, given))
    if sum(len(citation.quote) for citation in citations) > QUOTE_CHARACTERS:
        for citation in citations:
            citation.quote = shortened(citation.quote, QUOTE_CHARACTERS // len(citations))
    return citations


def in_pages(items: list[BaseModel]) -> Iterator[list[BaseModel]]:
    page: list[BaseModel] = []
    room = PAGE_CHARACTERS
    for item in items:
        size = len(item.model_dump_json(exclude_none=True))
        if page and size > room:
            yield page
            page, room = [], PAGE_CHARACTERS
        page.append(item)
        room -= size
    yield page


def few(lines: list[str]) -> list[str]:
    rest = [f"{len(lines) - MOST_LINES} more are in the portal."] if lines[MOST_LINES:] else []
    return [shortened(line, LONGEST_LINE) for line in lines[:MOST_LINES]] + rest


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
