"""What the rules make of an answer in a grid, be it a model's or the user's."""

from collections.abc import Sequence

from research.checks.rules import Finding, check_claim
from research.report.columns import Column
from research.report.grids import lead_of
from research.report.phrases import phrase


def check_answer(column: Column, text: str, evidence: Sequence[str], language: str) -> Finding:
    """They can fault its words. Whether those answer the question, and with yes or no, only a judge can say."""
    grounds = lead_of(column, text, language)[1]
    if grounds or not evidence:
        finding = check_claim(grounds, evidence, language, given=column.question)
        if finding.verdict == "unsupported":
            return finding
    return Finding("unchecked", phrase(language, "reason_not_judged"), final=False)
