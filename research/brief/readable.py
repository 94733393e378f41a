"""Sorts passages by their language, so that a brief is in one."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from research.evidence.sources import Passage
from research.text.languages import prose_language
from research.text.words import base_language

_SAMPLES = 5


def by_language(passages: Sequence[Passage], language: str) -> tuple[list[Passage], list[list[Passage]]]:
    """Those in this language, and those in each other one. A table or a scrap goes with the rest of its source."""
    language = base_language(language)
    sorted_by: dict[str, list[Passage]] = {}
    for _, group in groupby(passages, key=lambda passage: passage.source):
        own = list(group)
        samples = own[:: len(own) // _SAMPLES + 1]
        sampled = Counter(filter(None, (prose_language(one.text, language) for one in samples)))
        usual = max(sampled, key=sampled.__getitem__, default=language)
        for passage in own:
            found = prose_language(passage.text, language) if len(sampled) > 1 else ""
            sorted_by.setdefault(found or usual, []).append(passage)
    return sorted_by.pop(language, []), list(sorted_by.values())
