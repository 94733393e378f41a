"""Lines that a site puts between an article's paragraphs, without saying that they are advertisements."""

import re
from collections import Counter
from itertools import groupby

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
    r"|^(?:support|help|fund)\b.{0,30}\b(?:journalism|reporting|newsroom|our work)\b"
    r"|\b(?:people|others|readers|visitors) are (?:reading|viewing|watching|looking)\b"
    r"|\b(?:you (?:may|might)|readers|customers)\b.*\balso (?:like|read|bought|viewed|enjoy)",
    re.IGNORECASE,
)
_TO_READER = re.compile(r"\byour?\b|[?!] ", re.IGNORECASE)
_ASKS_FOR_OFFERS = re.compile(r"\b(?:offers?|deals?|discounts?|promo\w*|trials?|free|coupons?|sale)\b", re.IGNORECASE)


def is_pitch(text: str, question: str) -> bool:
    return is_boilerplate(text) or bool(_PITCH.search(text) and not _ASKS_FOR_OFFERS.search(question))


def asides_among(statements: list[Statement], source: Source, question: str, language: str) -> set[Statement]:
    """Each is a short line of its own that sells something, or has little to do with the question and the page."""
    if source.kind != "page":
        return set()
    text, asked = source.content.text, set(terms(f"{question} {source.title}", language))
    words = {one: {term for term in terms(one.text, language) if not term[0].isdigit()} for one in statements}
    # One advertisement may stand there several times.
    counts = Counter(term for own in {one.shape: own for one, own in words.items()}.values() for term in own)

    def is_foreign(own: set[str]) -> bool:
        shared = sum(counts[term] > 1 for term in own)
        return len(statements) >= FEWEST_STATEMENTS and own.isdisjoint(asked) and 2 * shared < len(own)

    asides: set[Statement] = set()
    for start, group in groupby(statements, lambda one: text.rfind("\n", 0, one.start)):
        own = list(group)
        line = text[start + 1 : own[-1].end]
        # Several sentences are a paragraph, unless they speak to the reader.
        is_alone = (len(own) == 1 or _TO_READER.search(line)) and not (own[0].is_heading or is_row(line))
        if is_alone and len(line) <= LONGEST_ASIDE:
            said = {term for one in own for term in words[one]}
            asides.update(own if is_pitch(line, question) or is_foreign(said) else ())
    return asides
