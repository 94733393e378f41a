"""A claim or a piece of evidence, taken apart once for all the rules."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache

from research.text.languages import detect, prose_language
from research.text.quantities.dates import Date, find_dates
from research.text.quantities.digits import Figure, Reading
from research.text.quantities.figures import find_figures
from research.text.quantities.numerals import DECIMAL_POINT, SCALE, lower
from research.text.quantities.scripts import plain_scripts
from research.text.quantities.units import Unit, units_named
from research.text.sentences import spans
from research.text.words import terms

ENGLISH = re.compile(r"\b(?:the|and|of|that|with|for|are|to|is|has)\b")
# Each is compared with all of the evidence, so time would otherwise grow with the square of a huge "sentence".
MOST_CHECKED = 50


class Statement:
    """A text, read for a report in `language`. A claim is taken to be in that language; evidence may be in any."""

    def __init__(self, text: str, language: str, *, claim: bool = False) -> None:
        self.text = plain_scripts(text)
        self.language = language
        self.claim = claim

    @cached_property
    def written_in(self) -> str:
        middle = max(len(self.text) // 2 - 200, 0)
        sample = self.text[middle : middle + 400]
        return prose_language(sample, self.language) or detect(sample)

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
        found = [
            figure
            for figure in self.figures
            if not (at := bisect_right(starts, figure.end - 1)) or self.dates[at - 1].end <= figure.start
        ]
        for date in self.dates:
            if years := [Reading(day.year) for day in date.readings if day.year]:
                found.append(Figure(date.start, date.end, years, "year", str(years[0].value)))
        return found

    @cached_property
    def quantities(self) -> list[Figure]:
        """The figures of a claim that its evidence must hold."""
        distinct = {(one.text, one.hedge, one.symbol): one for one in self.undated_figures if is_quantity(one)}
        return list(distinct.values())[:MOST_CHECKED]

    @cached_property
    def units(self) -> set[Unit]:
        return units_named(lower(self.text))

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


def is_quantity(figure: Figure) -> bool:
    """Most of "one of", "first", "a second", "Millionen", the X of "Model X" and 一些 count nothing."""
    reading = figure.readings[0]
    if figure.form != "words":
        return figure.form != "name" or figure.text[0].isdigit()
    if figure.text.lower() in (*SCALE, "ciento") and not figure.before.endswith("a "):
        return False
    if re.fullmatch(r"second|segund[ao]|third|fourth|fifth", figure.text, re.I) and figure.before.endswith(("a ", "-")):
        return False
    if figure.text[0] > "\u3000" and not reading.unit and len(figure.text) < 3:
        return reading.value > 1 and bool(re.match("[个家名位种项次条座所人年届倍]", figure.after))
    return reading.value > 1 or bool(reading.unit and reading.unit.kind != "time")


def read_evidence(text: str, language: str) -> Statement:
    # Many sentences cite one passage. A whole page, which only `verify` brings, is too large to keep.
    return _remembered(text, language) if len(text) < 4000 else Statement(text, language)


@lru_cache(maxsize=256)
def _remembered(text: str, language: str) -> Statement:
    return Statement(text, language)
