"""Lines that a site puts between an article's paragraphs, without saying that they are advertisements."""

import re
from collections import Counter

from research.agents.watcher.statements import Statement
from research.evidence.boilerplate import is_boilerplate
from research.evidence.passages import is_row
from research.evidence.sources import Source
from research.text.words import terms

# A page with fewer statements says too little to tell what is foreign to it.
FEWEST_STATEMENTS = 8
LONGEST_ASIDE = 160
_PITCH = re.compile(
    r"^(?:try|get|save|join|download|subscribe|sign up|claim|grab|win|enjoy|discover|unlock|upgrade)\b"
    r".*(?:\bfree\b|% off|\btoday\b|\bnow\b|\bour\b|!)|\b(?:never|don['’]t|do not) miss\b"
    r"|\b(?:people|others|readers|visitors) are (?:reading|viewing|watching|looking)\b"
    r"|\b(?:you (?:may|might)|readers|customers)\b.*\balso (?:like|read|bought|viewed|enjoy)",
    re.IGNORECASE,
)
_ASKS_FOR_OFFERS = re.compile(r"\b(?:offers?|deals?|discounts?|promo\w*|trials?|free|coupons?|sale)\b", re.IGNORECASE)


def is_pitch(text: str, question: str) -> bool:
    return is_boilerplate(text) or bool(_PITCH.search(text) and not _ASKS_FOR_OFFERS.search(question))


def asides_among(statements: list[Statement], source: Source, question: str, language: str) -> set[Statement]:
    """Each is a short line of its own that sells something, or has little to do with the question and the page."""
    if source.kind != "page":
        return set()
    lines, asked = set(source.content.text.split("\n")), set(terms(f"{question} {source.title}", language))
    words = {one: {term for term in terms(one.text, language) if not term[0].isdigit()} for one in statements}
    # One advertisement may stand there several times.
    counts = Counter(term for own in {one.shape: own for one, own in words.items()}.values() for term in own)

    def is_foreign(own: set[str]) -> bool:
        shared = sum(counts[term] > 1 for term in own)
        return len(statements) >= FEWEST_STATEMENTS and own.isdisjoint(asked) and 2 * shared < len(own)

    alone = (one for one in statements if one.text in lines and len(one.text) <= LONGEST_ASIDE and not is_row(one.text))
    return {one for one in alone if is_pitch(one.text, question) or is_foreign(words[one])}
