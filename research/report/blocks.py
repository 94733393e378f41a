"""Changes to a report's blocks and references."""

from collections.abc import Callable, Iterable, Mapping

from research.evidence.sources import Source
from research.report.phrases import phrase
from research.report.places import Locator
from research.report.report import (
    Block,
    Bullets,
    Citation,
    Code,
    Grid,
    Paragraph,
    Reference,
    Report,
    Sentence,
    sentences_in,
)


def rewritten(blocks: Iterable[Block], change: Callable[[Sentence], list[Sentence]], language: str) -> list[Block]:
    """Each sentence gives way to what `change` makes of it. A table keeps its shape; other emptied blocks go."""

    def changed(sentences: list[Sentence]) -> list[Sentence]:
        return [new for sentence in sentences for new in change(sentence)]

    def cell(sentence: Sentence) -> Sentence:
        return next(iter(change(sentence)), Sentence(text=phrase(language, "not_found"), label=True))

    kept: list[Block] = []
    for block in blocks:
        match block:
            case Paragraph():
                block = Paragraph(sentences=changed(block.sentences))
            case Bullets():
                left = [(new, nesting) for item, nesting in block.nested() if (new := changed(item))]
                inner = [nesting for _, nesting in left] if block.nesting else []
                block = Bullets(items=[item for item, _ in left], ordered=block.ordered, nesting=inner)
            case Grid():
                block = block.model_copy(update={"rows": [list(map(cell, row)) for row in block.rows]})
        if not isinstance(block, Paragraph | Bullets) or any(sentences_in([block])):
            kept.append(block)
    return kept


def claims_in(blocks: Iterable[Block]) -> list[Sentence]:
    return [sentence for sentence in sentences_in(blocks) if not sentence.label]


def number_references(report: Report, sources: Mapping[str, Source]) -> None:
    """Sources are numbered in the order in which they are first cited, and each citation gets its location."""
    keys = [citation.source for sentence in report.sentences() for citation in sentence.citations]
    for calculation in report.calculations:
        keys += [calculation.source, *(citation.source for citation in calculation.citations)]
    cited = [sources[key] for key in dict.fromkeys(keys)]
    locators = {source.key: Locator(source) for source in cited}
    uses = [(one.text, one.citations) for one in report.sentences()] + [
        ("", one.citations) for one in report.calculations
    ]
    for text, citations in uses:
        for citation in citations:
            citation.location = locators[citation.source].locate(*words_used(citation, text))
    report.references = [
        Reference(
            number=number,
            source=source.key,
            kind=source.kind,
            title=source.title,
            own_title=source.own_title,
            url=source.url,
            authors=source.content.authors,
            paper=source.content.paper,
            published=source.content.published,
            retrieved=source.retrieved,
        )
        for number, source in enumerate(cited, 1)
    ]


def words_used(citation: Citation, text: str) -> tuple[int, int]:
    """A sentence that stands just so in its passage is in one row or clause of it."""
    if not text or citation.quote.count(text) != 1:
        return citation.start, citation.end
    start = citation.start + citation.quote.index(text)
    return start, start + len(text)


def as_markdown(block: Block, marked: Callable[[Sentence], str], line: Callable[[str], str] = str) -> str:
    """For a model or a workflow to edit. `marked` writes a sentence with its ids, and `line` any other text."""
    match block:
        case Paragraph():
            return " ".join(map(marked, block.sentences))
        case Bullets():
            return "\n".join(f"{'1.' if block.ordered else '-'} {' '.join(map(marked, item))}" for item in block.items)
        case Grid():
            rows = [map(line, block.head), ["---"] * len(block.head), *(map(marked, row) for row in block.rows)]
            return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)
        case Code():
            return f"````\n{block.text}\n````"
    return f"### {line(block.text)}"
