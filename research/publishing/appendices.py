"""A document's references and cited passages, and the citations that lead to them."""

from collections import defaultdict
from collections.abc import Iterable

from research.publishing.document import Cite, Entries, Entry, Heading, Node, Quote
from research.publishing.text import Run, one_line, web_address
from research.report.phrases import phrase
from research.report.places import place_of
from research.report.report import Citation, Reference, Report, Sentence

MAX_AUTHORS = 3


class Appendices:
    def __init__(self, report: Report, with_passages: bool) -> None:
        self.language = report.language
        self.with_passages = with_passages
        self.sources = {entry.source: entry for entry in sorted(report.references, key=lambda entry: entry.number)}
        self.calculations = {entry.source: f"#calculation-{index}" for index, entry in enumerate(report.calculations)}
        citations = [citation for sentence in report.sentences() for citation in sentence.citations]
        self.cited = by_source(citations)
        self.citations: defaultdict[str, list[Citation]] = defaultdict(list)
        for citation in citations:
            self.citations[citation.source].append(citation)

    def cites(self, sentence: Sentence) -> list[Cite]:
        cites = [
            self.cite(self.sources[source], list(citations.values()))
            for source, citations in by_source(sentence.citations).items()
            if source in self.sources
        ]
        return sorted(cites, key=lambda cite: cite.number)

    def cite(self, reference: Reference, citations: list[Citation]) -> Cite:
        anchor = passage_anchor(reference, citations[0]) if self.with_passages else f"ref-{reference.number}"
        place = place_of(citations, self.language, short=True)
        return Cite(reference.number, reference.source, place, anchor, web_address(reference.url))

    def place(self, source: str, span: tuple[int, int] | None = None) -> str:
        """Of all that is cited of a source, or of one passage."""
        own = (one for one in self.citations[source] if span in (None, (one.start, one.end)))
        return place_of(own, self.language)

    def references(self) -> list[Node]:
        entries = [
            Entry(entry.number, f"ref-{entry.number}", self.title(entry), web_address(entry.url), self.details(entry))
            for entry in self.sources.values()
        ]
        return [Entries(entries)] if entries else []

    def title(self, reference: Reference) -> Run:
        url = web_address(reference.url)
        return Run(one_line(reference.title) or url, link=url or self.calculations.get(reference.source, ""))

    def details(self, reference: Reference) -> str:
        if reference.kind == "calculation":
            return phrase(self.language, "calculation")
        authors = ", ".join(reference.authors[:MAX_AUTHORS]) + (" …" if reference.authors[MAX_AUTHORS:] else "")
        details = [
            one_line(reference.own_title),
            one_line(authors),
            *(reference.paper.facts() if reference.paper else []),
            self.place(reference.source),
        ]
        if reference.paper and reference.paper.abstract_only:
            details.append(phrase(self.language, "abstract_only"))
        if reference.published:
            details.append(phrase(self.language, "published", date=reference.published))
        elif reference.kind == "page" and not (reference.paper and reference.paper.year):
            details.append(phrase(self.language, "undated"))
        if reference.retrieved and reference.kind != "file":
            details.append(phrase(self.language, "retrieved", date=reference.retrieved))
        return " · ".join(filter(None, details))

    def passages(self) -> list[Node]:
        nodes: list[Node] = []
        for source, reference in self.sources.items():
            if self.with_passages and self.cited[source]:
                number = Run(f"[{reference.number}]", link=f"#ref-{reference.number}")
                nodes.append(Heading([number, Run(" "), self.title(reference)]))
                nodes += [
                    Quote(passage_anchor(reference, citation), quote_text(citation), self.place(source, span))
                    for span, citation in sorted(self.cited[source].items())
                ]
        return nodes


def by_source(citations: Iterable[Citation]) -> defaultdict[str, dict[tuple[int, int], Citation]]:
    """Each source's distinct passages."""
    grouped: defaultdict[str, dict[tuple[int, int], Citation]] = defaultdict(dict)
    for citation in citations:
        grouped[citation.source].setdefault((citation.start, citation.end), citation)
    return grouped


def passage_anchor(reference: Reference, citation: Citation) -> str:
    return f"passage-{reference.number}-{citation.start}-{citation.end}"


def quote_text(citation: Citation) -> str:
    """Lines are kept, since each may be a table's row. Stored text starts a heading with "# "."""
    return "\n".join(filter(None, (one_line(line).removeprefix("# ") for line in citation.quote.splitlines())))
