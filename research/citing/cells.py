"""What the rules make of an answer in a grid, be it a model's or the user's."""

from collections.abc import Mapping, Sequence

from research.checks.rules import Finding, best_passages, check_claim
from research.citing.citations import cite, says_nothing
from research.citing.rewording import with_title
from research.evidence.passages import cut
from research.evidence.sources import Source
from research.report.columns import Column
from research.report.grids import blank, grid_of, lead_of
from research.report.phrases import phrase
from research.report.report import Citation, Report, Sentence


def check_answer(column: Column, text: str, evidence: Sequence[str], language: str) -> Finding:
    """They can fault its words. Whether those answer the question, and with yes or no, only a judge can say."""
    grounds = lead_of(column, text, language)[1]
    if grounds or not evidence:
        finding = check_claim(grounds, evidence, language, given=column.question)
        if finding.verdict == "unsupported":
            return finding
    return Finding("unchecked", phrase(language, "reason_not_judged"), final=False)


def corrected(report: Report, old: Sentence, text: str, sources: Mapping[str, Source]) -> Sentence | None:
    """The user's words in place of a cell, or None if `old` is no cell of a grid."""
    if (grid := grid_of(report)) is None:
        return None
    for key, (name, *cells) in zip(grid.files, grid.rows, strict=True):
        for column, cell in zip(grid.columns, cells, strict=True):
            if cell is old:
                new = answered(column, text, old.citations, sources.get(key), report.language)
                new.edited, new.context = True, "" if new.label else f"{name.text}, {column.question}"
                return new
    return None


def answered(column: Column, text: str, cited: list[Citation], file: Source | None, language: str) -> Sentence:
    """It keeps the cell's passages, unless the rules fault it there and not in others of its file."""
    if says_nothing(text) or text.casefold() == phrase(language, "grid_absent").casefold():
        return blank("absent", language)

    def citing(citations: list[Citation]) -> Sentence:
        finding = check_answer(column, text, [with_title(file, one) for one in citations] if file else [], language)
        return Sentence(text=text, citations=citations, verdict=finding.verdict, reason=finding.reason, status="found")

    cell = citing(cited)
    if file and cell.verdict == "unsupported":
        other = citing(
            list(map(cite, best_passages(lead_of(column, text, language)[1], cut(file, language), language)))
        )
        return other if other.verdict != "unsupported" else cell
    return cell
