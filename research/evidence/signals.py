"""Signs in the wording that evidence does not support a claim. None is proof, so a judge may overrule them."""

import re
from collections.abc import Iterator, Sequence

from research.evidence.quotations import NEGATION
from research.evidence.statement import Statement
from research.evidence.words import terms

NAME = re.compile(r"(?<![\w'’-])[A-ZÀ-Þ][\w&]+(?: [A-ZÀ-Þ][\w&]+){0,5}")


def overlap(claim: Statement, evidence: Sequence[Statement]) -> float:
    """The share of the claim's terms that the evidence has."""
    found = {term for item in evidence for term in claim.terms & item.terms}
    return len(found) / len(claim.terms) if claim.terms else 1.0


def missing_names(claim: Statement, evidence: Sequence[Statement]) -> Iterator[str]:
    for match in NAME.finditer(claim.text):
        words = set(terms(match[0], claim.language))
        if match.start() and words and not any(words & item.terms for item in evidence):
            yield match[0]


def flips_negation(claim: Statement, evidence: Sequence[Statement]) -> bool:
    closest = [
        item.sentence(index)
        for item in evidence
        for index, words in enumerate(item.sentence_terms)
        if len(claim.terms & words) >= 0.8 * len(claim.terms | words) > 0
    ]
    return bool(closest) and all(bool(NEGATION.search(s)) != bool(NEGATION.search(claim.text)) for s in closest)
