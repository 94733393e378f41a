"""Lays a report out as a document: which parts it has, in what order and words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import count, pairwise, zip_longest

from research.citing.excerpts import needed
from research.messages import in_language
from research.publishing.appendices import Appendices
from research.publishing.charts import NARROW, draw_chart
from research.publishing.document import (
    Caption,
    Caution,
    Chart,
    Document,
    Figure,
    Heading,
    Items,
    Listing,
    Node,
    Note,
    Part,
    Prose,
    Span,
    Table,
)
from research.publishing.tables import bands, column_texts, table
from research.publishing.text import (
    RTL_LETTER,
    Run,
    one_line,
    printable,
    space_between,
    styled,
    web_address,
)
from research.publishing.updates import update_nodes
from research.report.columns import Column
from research.report.coverage import coverage_lines, gaps_of, left_files_unread
from research.report.grids import status_of, value_of
from research.report.phrases import phrase
from research.report.report import Artifact, Block, Bullets, Code, Grid, Image, Paragraph, Report, Sentence
from research.text.languages import is_rtl
from research.text.sentences import spans as sentence_spans

MAX_TABLE_ROWS = 200
LONGEST_QUOTE = 400


def lay_out(report: Report, *, passages: bool = False) -> Document:
    """With `passages`, the document ends with the cited passages, and citations lead there."""
    return Layout(report, passages).document()


class Layout:
    def __init__(self, report: Report, passages: bool) -> None:
        self.report = report
        self.appendices = Appendices(report, passages)
        self.tally = report.tally()
        self.rtl = is_rtl(report.language)
        self.numbers = count()

    def say(self, key: str, **values: object) -> str:
        return phrase(self.report.language, key, **values)

    def document(self) -> Document:
        report = self.report
        language, kind = report.language.replace("_", "-"), "agent" if report.by_agent else report.kind
        return Document(
            title=plain(report.title),
            language=language if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", language) else "en",
            rtl=self.rtl,
            written=str(report.written or ""),
            label="" if kind == "report" else self.say(f"label_{kind}"),
            coverage=joined(coverage_lines(report)),
            tally=self.tally_line(),
            cautions=[
                Caution(self.say(key), [one_line(line) for line in lines])
                for key, lines in (("unread", report.unread), ("partial", report.shortfalls))
                if lines
            ],
            parts=[part for part in self.parts() if part.nodes],
        )

    def tally_line(self) -> str:
        tally, kind = self.tally, self.report.kind
        if not (tally and self.report.has_sources) or (kind == "brief" and set(tally) == {"supported"}):
            return ""
        line = self.say("tally", **{verdict: tally[verdict] for verdict in ("supported", "unsupported", "unchecked")})
        apart = (self.say(f"tally_{kind}", count=tally[kind]) for kind in ("analysis", "uncited") if tally[kind])
        return joined([line, *apart])

    def parts(self) -> Iterator[Part]:
        report = self.report
        if report.update:
            yield Part("changes", self.say("changes"), list(update_nodes(report.update, report.language)))
        yield Part("summary", self.say("summary"), self.blocks(report.summary))
        yield Part("key-points", self.say("key_points"), self.blocks([Bullets(items=report.key_points)]))
        for index, section in enumerate(report.sections):
            yield Part(f"section-{index}", plain(section.heading), self.blocks(section.blocks))
        yield Part("calculations", self.say("calculations"), list(self.calculations()))
        yield Part("images", self.say("images"), [figure(image) for image in report.images])
        gaps = gaps_of(report)
        yield Part(
            "gaps", self.say("gaps_unread" if left_files_unread(report) else "gaps"), [bullets(gaps)] if gaps else []
        )
        yield Part("references", self.say("references"), self.appendices.references())
        yield Part("passages", self.say("passages"), self.appendices.passages())

    def blocks(self, blocks: list[Block]) -> list[Node]:
        nodes = [node for block in blocks if (node := self.block(block))]
        return [band for node in nodes for band in (bands(node) if self.appendices.with_passages else [node])]

    def block(self, block: Block) -> Node | None:
        match block:
            case Paragraph():
                return Prose(self.spans(block.sentences)) if block.sentences else None
            case Bullets():
                return self.items(block) if any(block.items) else None
            case Grid() if block.columns:
                return self.grid(block)
            case Grid():
                rows = [[self.span(cell) for cell in row] for row in block.rows if row]
                return table([plain(head) for head in block.head], rows) if rows else None
            case Code():
                return Listing(printable(block.text).strip("\n"))
        return Heading([Run(plain(block.text))])

    def items(self, block: Bullets) -> Items:
        outer = Items([], block.ordered)
        for item, nesting in (pair for pair in block.nested() if pair[0]):
            own = outer
            for ordered in nesting:
                # An item whose parent was deleted moves up.
                if own.items:
                    lists = own.inner.setdefault(len(own.items) - 1, [])
                    if not lists or lists[-1].ordered != ordered:
                        lists.append(Items([], ordered))
                    own = lists[-1]
            own.items.append(self.spans(item))
        return outer

    def grid(self, grid: Grid) -> Table:
        rows = []
        for name, *cells in grid.rows:
            rows.append([self.span(name), *map(self.cell, grid.columns, cells)])
            rows[-1][0].remark = one_line(in_language(name.reason, self.report.language))
        kinds: list[str] = [column.kind for column in grid.columns]
        return Table(list(map(one_line, grid.head)), rows, [False] * len(grid.head), kinds)

    def cell(self, column: Column, cell: Sentence) -> Span:
        span, value, status = self.span(cell), value_of(column, cell, self.report.language), status_of(cell)
        span.value = "" if value is None else str(value)
        span.states += [status, *["reviewed"] * cell.reviewed]
        if isinstance(value, str) and span.runs[0].text.startswith(value):
            span.runs[:1] = [Run(value, bold=True), replace(span.runs[0], text=span.runs[0].text.removeprefix(value))]
        # A brief says once that all of it is the closest wording, and the portal ticks what is reviewed.
        marks = ["closest"] * (status == "closest" and self.report.kind != "brief")
        marks += ["reviewed"] * (cell.reviewed and self.appendices.with_passages)
        span.remark = ", ".join(filter(None, [span.remark, *(self.say(f"mark_{mark}") for mark in marks)]))
        return span

    def spans(self, sentences: list[Sentence]) -> list[Span]:
        spans = [self.span(sentence) for sentence in sentences]
        for before, after in pairwise(spans):
            after.space_before = space_between(before.text, after.text)
        return spans

    def span(self, sentence: Sentence) -> Span:
        runs = [Run(one_line(sentence.text))] if sentence.quoted else styled(sentence.text)
        if sentence.label and left_files_unread(self.report) and sentence.text == self.say("not_found"):
            runs = [Run(self.say("not_found_unread"))]
        span = Span(runs, next(self.numbers))
        span.foreign = self.rtl and not RTL_LETTER.search(span.text)
        span.cites = self.appendices.cites(sentence)
        span.states = ["label" if sentence.label else sentence.verdict]
        remarks = []
        if sentence.kind == "analysis" and not sentence.label:
            remarks.append("analysis")
        if sentence.edited:
            remarks.append("edited")
        span.states += remarks
        # Where most sentences are unchecked the head says so, and a mark on each would only be noise.
        exception = self.tally["unchecked"] < self.tally["supported"]
        if exception and "unchecked" in span.states and sentence.kind == "fact":
            remarks.insert(0, "unchecked")
        marks = [self.say(f"mark_{remark}") for remark in remarks]
        span.remark = ", ".join(filter(None, [*marks, one_line(sentence.working)]))
        if "unsupported" in span.states:
            reason = one_line(sentence.reason)
            span.warning = self.say("mark_reason", reason=reason) if reason else self.say("mark_unsupported")
        if self.report.kind == "factcheck" and not (sentence.label or sentence.edited):
            span.remark = self.verdict_on(sentence)
            span.states += ["uncited"] * sentence.uncited
        return span

    def verdict_on(self, sentence: Sentence) -> str:
        """In someone else's report every sentence has one, since the verdicts are what its reader came for."""
        if sentence.uncited:
            return self.say("mark_uncited")
        if sentence.verdict == "supported":
            return ", ".join(filter(None, [self.say("mark_supported"), one_line(sentence.working)]))
        if sentence.verdict == "unchecked":
            is_usual = sentence.reason == self.say("reason_not_judged")
            return self.say("mark_no_fault") if is_usual else self.say("mark_cause", cause=one_line(sentence.reason))
        # A file's words are not for everyone who sees the report.
        for citation in sentence.citations[:1]:
            if self.appendices.sources[citation.source].kind == "page":
                text, language = citation.quote, self.report.language
                closest = needed(text, sentence_spans(text, language), sentence.text, language)
                if 0 < len(quote := " … ".join(text[a:b] for a, b in closest)) <= LONGEST_QUOTE:
                    return self.say("mark_source", quote=one_line(quote))
        return ""

    def calculations(self) -> Iterator[Node]:
        for index, calculation in enumerate(self.report.calculations):
            yield Heading([Run(plain(calculation.title))], f"calculation-{index}")
            for artifact in calculation.artifacts:
                yield from self.artifact(artifact)
            if calculation.inputs:
                yield from (Caption(self.say("inputs")), bullets(calculation.inputs))
            for key, text, language in (("code", calculation.code, "python"), ("output", calculation.output, "")):
                if text.strip():
                    yield from (Caption(self.say(key)), Listing(printable(text).strip("\n"), language))

    def artifact(self, artifact: Artifact) -> Iterator[Node]:
        if not any(artifact.rows):
            return
        if title := one_line(artifact.title):
            yield Caption(title)
        if svg := draw_chart(artifact, self.report.language):
            yield Chart(title, svg, draw_chart(artifact, self.report.language, NARROW))
        columns = map(column_texts, zip_longest(*artifact.rows[:MAX_TABLE_ROWS]))
        rows = [[Span([Run(text)]) for text in row] for row in zip(*columns, strict=True)]
        yield table([one_line(column) for column in artifact.columns], rows)
        if len(artifact.rows) > len(rows):
            yield Note(self.say("rows_shown", shown=len(rows), total=len(artifact.rows)))


def plain(text: str) -> str:
    return "".join(run.text for run in styled(text))


def bullets(texts: list[str]) -> Items:
    return Items([[Span([Run(one_line(text))])] for text in texts])


def figure(image: Image) -> Figure:
    url = web_address(image.page_url)
    credit = Run(url.split("/")[2] if url else "", link=url)
    return Figure(image.name, one_line(image.caption), credit, image.width, image.height)


def joined(sentences: Iterable[str]) -> str:
    return reduce(lambda line, more: line + space_between(line, more) + more if line else more, sentences, "")
