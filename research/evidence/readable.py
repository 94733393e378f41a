"""Sorts passages by their language, so that a brief is in one."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from research.evidence.sources import Passage
from research.evidence.stopwords import STOP_WORDS
from research.evidence.words import UNSPACED_RUN, base_language

_UNSPACED_LANGUAGES = ("zh", "ja", "ko", "th", "lo", "my", "km")
_SAMPLES = 5


def by_language(passages: Sequence[Passage], language: str) -> tuple[list[Passage], list[list[Passage]]]:
    """Those in this language, and those in each other one. A table or a scrap goes with the rest of its source."""
    language = base_language(language)
    sorted_by: dict[str, list[Passage]] = {}
    for _, group in groupby(passages, key=lambda passage: passage.source):
        own = list(group)
        sampled = Counter(filter(None, (_language(one.text, language) for one in own[:: len(own) // _SAMPLES + 1])))
        usual = max(sampled, key=sampled.__getitem__, default=language)
        for passage in own:
            found = _language(passage.text, language) if len(sampled) > 1 else ""
            sorted_by.setdefault(found or usual, []).append(passage)
    return sorted_by.pop(language, []), list(sorted_by.values())


def _language(text: str, expected: str) -> str:
    """Going by its script and small words, or "" when they do not tell."""
    if 5 * sum(map(len, UNSPACED_RUN.findall(text[:200]))) > len(text[:200]):
        return expected if expected in _UNSPACED_LANGUAGES else "zh"
    words = set(text[:500].lower().split())
    counts = {code: len(words & small) for code, small in STOP_WORDS.items()}
    # A language without a list of small words shares a few with those that have one.
    own = counts.get(expected, 0 if expected in _UNSPACED_LANGUAGES else 3)
    best = max(counts, key=counts.__getitem__)
    if counts[best] > max(2, 1.5 * own + 1):
        return best
    return expected if counts.get(expected, 0) > 2 else ""
