"""A claim or a piece of evidence, taken apart once for all the rules."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache

from research.evidence.dates import Date, find_dates
from research.evidence.figures import Figure, find_figures
from research.evidence.languages import detect
from research.evidence.numerals import DECIMAL_POINT
from research.evidence.sentences import spans
from research.evidence.words import terms

ENGLISH = re.compile(r"\b(?:the|and|of|is|was|are|has|to)\b", re.I)


class Statement:
    """A text, read for a report in `language`. A claim is taken to be in that language; evidence may be in any."""

    def __init__(self, text: str, language: str, *, claim: bool = False) -> None:
        self.text = text
        self.language = language
        self.claim = claim

    @cached_property
    def written_in(self) -> str:
        middle = max(len(self.text) // 2 - 300, 0)
        return detect(self.text[middle : middle + 600])

    @cached_property
    def dates(self) -> list[Date]:
        return find_dates(self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        if self.claim:
            return find_figures(self.text, [self.language])
        certain = self.written_in in DECIMAL_POINT and (self.written_in != "en" or ENGLISH.search(self.text))
        return find_figures(self.text, {self.language, self.written_in, "en"}, marks="." if certain else ".,")

    @cached_property
    def undated_figures(self) -> list[Figure]:
        """Days and months are no figures, though a date's year is."""
        starts = [date.start for date in self.dates]
        return [
            figure
            for figure in self.figures
            if figure.form == "year"
            or not (at := bisect_right(starts, figure.end - 1))
            or self.dates[at - 1].end <= figure.start
        ]

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return spans(self.text, self.language if self.claim else self.written_in)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text, self.language))

    @cached_property
    def sentence_terms(self) -> list[frozenset[str]]:
        return [frozenset(terms(self.text[start:end], self.language)) for start, end in self.sentences]

    def sentence(self, index: int) -> str:
        return self.text[slice(*self.sentences[index])]

    def sentence_at(self, place: int) -> int:
        return max(bisect_right(self.sentences, (place, len(self.text))) - 1, 0)


def read_evidence(text: str, language: str) -> Statement:
    # Many sentences cite one passage. A whole page, which only `verify` brings, is too large to keep.
    return _remembered(text, language) if len(text) < 4000 else Statement(text, language)


@lru_cache(maxsize=256)
def _remembered(text: str, language: str) -> Statement:
    return Statement(text, language)
