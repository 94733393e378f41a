"""A stored report, prepared for the pages that show it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from django.core.cache import caches
from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext
from lxml.html import fromstring, tostring

from research.evidence.sources import digest_in
from research.models import Query, Source
from research.publishing.formats import html
from research.publishing.formulas import formulas_in, mathml
from research.publishing.layout import lay_out
from research.publishing.text import web_address
from research.reading.types import Paper
from research.report.grids import grid_of
from research.report.places import place_of
from research.report.report import Citation, Grid, Report
from research.runs.audience import Audience, originals_for, report_for
from research.templatetags.formats import domain
from research.templatetags.wording import worded

TALLY_ORDER = ("supported", "analysis", "unchecked", "uncited", "unsupported")


class Part(NamedTuple):
    anchor: str
    heading: str
    html: str


class Page(NamedTuple):
    language: str
    rtl: bool
    head: str
    cautions: str
    parts: list[Part]


def laid_out(report: Report) -> Page:
    """Kept under a digest of the report, so that no change to it, and no other audience, can meet a stale one."""
    key = f"page/{sha256(report.model_dump_json().encode()).hexdigest()}"
    page: Page | None = caches["local"].get(key)
    if page is None:
        document = lay_out(report)
        parts = [Part(part.anchor, part.heading, html.section(part)) for part in document.parts]
        page = Page(document.language, document.rtl, html.head(document), html.cautions(document), parts)
        caches["local"].set(key, page, timeout=3600)
    return page


class Article:
    """Without `rows`, the query's stored sources, it holds nothing but the report: that is what a permalink shows."""

    def __init__(
        self,
        query: Query,
        rows: Sequence[Source] = (),
        audience: Audience = Audience.READER,
        *,
        editing: bool = False,
        report: Report | None = None,
    ) -> None:
        if query.report is None:
            raise Http404
        self.query_id, self.rows = query.pk, rows
        self.report, self.originals = report or report_for(audience, query), originals_for(audience, query)
        self.page = laid_out(self.report)
        parts = self.page.parts
        if self.report.kind == "imported" and not editing:
            # Only the stored page has the other tool's formatting, in which no sentence can be picked.
            parts = [
                Part(part.get("id", ""), part.findtext("h2", ""), tostring(part, encoding="unicode"))
                for part in fromstring(query.report.html).findall("section")
            ]
        # The page lists the references itself, with more about each.
        self.parts = [part for part in parts if part.anchor != "references"]

    @cached_property
    def grid(self) -> Grid | None:
        return grid_of(self.report)

    def artifacts(self) -> list[str]:
        return [table.title or entry.title for entry in self.report.calculations for table in entry.artifacts]

    @cached_property
    def cited(self) -> list[dict[str, Any]]:
        citing = defaultdict(list)
        for number, sentence in enumerate(self.report.sentences()):
            for key in {citation.source for citation in sentence.citations}:
                citing[key].append(number)
        rows = {row.key: row for row in self.rows}
        held = {file.digest for file in self.originals.only("sha256")}
        calculations = {entry.source: f"#calculation-{index}" for index, entry in enumerate(self.report.calculations)}
        return [
            {
                **entry.model_dump(),
                "url": web_address(entry.url),
                "domain": domain(entry.url),
                "paper_facts": paper_facts(entry.paper),
                "sentences": citing[entry.source],
                "row": rows.get(entry.source),
                "calculation": calculations.get(entry.source),
                "stored": reverse("source", args=[self.query_id, entry.source])
                if entry.source in rows and entry.kind != "calculation"
                else "",
                "has_original": digest_in(entry.source) in held,
            }
            for entry in self.report.references
        ]

    def most_cited(self) -> list[dict[str, Any]]:
        most = sorted(self.cited, key=lambda source: -len(source["sentences"]))[:3]
        return sorted(most, key=lambda source: source["number"])

    def tally(self) -> Iterator[dict[str, Any]]:
        """The verdicts as stretches of one bar that is 100 long."""
        counts, start = self.report.tally(), 0.0
        for verdict in filter(counts.__contains__, TALLY_ORDER):
            length = 100 * counts[verdict] / counts.total()
            yield {"verdict": verdict, "start": f"{start:.2f}", "length": f"{length:.2f}"}
            start += length

    def unsupported(self) -> list[int]:
        numbered = enumerate(self.report.sentences())
        return [number for number, sentence in numbered if sentence.verdict == "unsupported" and not sentence.label]

    def evidence(self) -> dict[str, Any]:
        """What the script needs to show the passages behind each sentence. A passage is sent once."""
        shown = (
            "number",
            "kind",
            "title",
            "own_title",
            "authors",
            "paper_facts",
            "published",
            "url",
            "domain",
            "retrieved",
            "stored",
            "has_original",
            "calculation",
        )
        passages: list[dict[str, Any]] = []
        numbers: dict[tuple[str, int, int, str], int] = {}

        def number_of(cite: Citation) -> int:
            if (key := (cite.source, cite.start, cite.end, cite.quote)) not in numbers:
                numbers[key] = len(passages)
                fields = {name: getattr(cite, name) for name in ("source", "start", "end", "page", "quote")}
                passages.append(fields | {"place": place_of([cite], self.report.language)})
            return numbers[key]

        # A grid's thousands of cells have a handful of reasons between them.
        reasons = {reason: worded(reason) for reason in {sentence.reason for sentence in self.report.sentences()}}
        sentences = [
            {
                "verdict": sentence.verdict,
                "kind": sentence.kind,
                "reason": reasons[sentence.reason],
                "passages": list(map(number_of, sentence.citations)),
            }
            for sentence in self.report.sentences()
        ]
        return {
            "sentences": sentences,
            "passages": passages,
            "formulas": {
                written: mathml(written, formula)
                for written, formula in formulas_in(one["quote"] for one in passages).items()
            },
            "sources": {source["source"]: {name: source[name] for name in shown} for source in self.cited},
        }


def paper_facts(paper: Paper | None) -> list[str]:
    return [*paper.facts(), *[gettext("only the abstract was read")] * paper.abstract_only] if paper else []
