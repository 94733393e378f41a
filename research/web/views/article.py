"""A stored report, prepared for the pages that show it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import unescape
from typing import Any

from django.http import Http404
from django.urls import reverse

from research.evidence.sources import digest_in
from research.models import Query, Source
from research.publishing.formats.html import render_html
from research.publishing.text import web_address
from research.runs.audience import Audience, originals_for, report_for
from research.templatetags.formats import domain
from research.templatetags.wording import worded

# Stored HTML escapes all text, so these match only what the renderer itself wrote.
SECTION = re.compile(r'<section id="([\w-]+)">\s*(?:<h2>(.*?)</h2>)?')
REFERENCES = re.compile(r'<section id="references">.*?</section>', re.DOTALL)
PART = re.compile(r'(?=<section id=")')
TALLY_ORDER = ("supported", "analysis", "unchecked", "unsupported")


class Article:
    """Without `rows`, the query's stored sources, it holds nothing but the report: that is what a permalink shows."""

    def __init__(
        self, query: Query, rows: Sequence[Source] = (), audience: Audience = Audience.READER, *, editing: bool = False
    ) -> None:
        if query.report is None:
            raise Http404
        self.query_id, self.rows = query.pk, rows
        self.report, self.originals = report_for(audience, query), originals_for(audience, query)
        # An import is stored with the other tool's formatting, in which no sentence can be picked.
        html = render_html(self.report) if editing and self.report.kind == "imported" else query.report.html
        # The page lists the references itself, with more about each, and adds to the header in two places.
        head, end, body = REFERENCES.sub("", html).partition("</header>")
        head, self.body = (head, body) if end else ("", head)
        self.head, *shortfalls = head.partition('<div class="report-partial">')
        self.head_end = "".join([*shortfalls, end])

    def outline(self) -> list[tuple[str, str]]:
        return [(anchor, unescape(heading)) for anchor, heading in SECTION.findall(self.body) if heading]

    def parts(self) -> Iterator[dict[str, str]]:
        """The body, cut around its sections. What lies between them has no anchor."""
        for piece in PART.split(self.body):
            if start := SECTION.match(piece):
                html, end, piece = piece.rpartition("</section>")
                yield {"html": html + end, "anchor": start[1], "heading": unescape(start[2] or "")}
            yield {"html": piece, "anchor": ""}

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
        return sorted(self.cited, key=lambda source: -len(source["sentences"]))[:3]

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
        shown = ("number", "kind", "title", "url", "domain", "retrieved", "stored", "has_original", "calculation")
        passages: dict[tuple[str, int, int, int | None, str], int] = {}
        sentences = [
            {
                "verdict": sentence.verdict,
                "kind": sentence.kind,
                "reason": worded(sentence.reason),
                "passages": [
                    passages.setdefault((cite.source, cite.start, cite.end, cite.page, cite.quote), len(passages))
                    for cite in sentence.citations
                ],
            }
            for sentence in self.report.sentences()
        ]
        return {
            "sentences": sentences,
            "passages": [dict(zip(("source", "start", "end", "page", "quote"), key, strict=True)) for key in passages],
            "sources": {source["source"]: {name: source[name] for name in shown} for source in self.cited},
        }
