"""What the other files say in place of a sentence. Each may be a case of its own, so none speaks for all."""

import re
from collections.abc import Iterator
from functools import cached_property

from research.brief.matches import Matches
from research.brief.quotes import Quote
from research.evidence.passages import TITLE_JOINT
from research.evidence.repeats import is_variant, wording
from research.evidence.retrieval.question import Question
from research.evidence.sources import Passage
from research.text.quantities.dates import find_dates, month_name
from research.text.words import terms

# Not "since" or "before", which ask about other days.
_ON = re.compile(r"\b(?:on|of|am|vom|el|del|le|du) $", re.IGNORECASE)


def file_name(passage: Passage) -> str:
    return passage.title.partition(TITLE_JOINT)[0]


def is_of_other_day(passage: Passage, question: Question) -> bool:
    """Whether its file is named for another day than the one asked about, and it says nothing of that month."""
    asked = find_dates(question.text) if passage.in_file else []
    if len(asked) != 1 or not _ON.search(question.text, 0, asked[0].start):
        return False
    wanted = {(day.month, day.day) for day in asked[0].readings if day.day}
    named = {(day.month, day.day) for date in find_dates(file_name(passage)) for day in date.readings if day.day}
    said = set(terms(f"{passage.title.partition(TITLE_JOINT)[2]} {passage.text}", question.language))
    months = terms(" ".join(month_name(month, question.language) for month, _ in wanted), question.language)
    return bool(wanted and named) and wanted.isdisjoint(named) and said.isdisjoint(months)


class Sides:
    """For one sentence of a file, which answers the question."""

    def __init__(self, quote: Quote, matches: Matches) -> None:
        self.quote, self.matches = quote, matches
        self._asked = frozenset(matches.question.terms)
        self._said = matches.covered(quote.text) & self._asked
        self._about = matches.implied(quote.passage) & self._asked - self._said

    @cached_property
    def counterparts(self) -> list[Quote]:
        """One for each other file that has such a sentence. Each new wording comes before any is repeated."""
        by_file: dict[str, list[Quote]] = {}
        for other in self._alike():
            by_file.setdefault(other.passage.source, []).append(other)
        own = set(wording(self.quote.text).split())
        closest = [min(found, key=lambda one: len(own ^ set(wording(one.text).split()))) for found in by_file.values()]
        first = {wording(one.text): one for one in reversed([self.quote, *closest])}
        return sorted(closest, key=lambda one: first[wording(one.text)] is not one)

    def is_other_case(self, other: Quote) -> bool:
        """Whether it is from another file of a series, of which the question names this one: Alder's, not Birch's."""
        matches, mine, theirs = self.matches, self.quote.passage, other.passage
        if not (mine.in_file and theirs.in_file) or mine.source == theirs.source:
            return False
        held = (matches.covered(other.text) | matches.implied(theirs)) & self._asked
        if not held < self._said | self._about or not (lacking := self._about - held):
            return False
        names = file_name(mine), file_name(theirs)
        if len({name.rpartition("/")[2] for name in names}) == 1:
            return True
        stems = [matches.words(name.rpartition(".")[0]) for name in names]
        is_series = is_variant(self.quote.text, other.text) or not stems[0].isdisjoint(stems[1])
        return is_series and not lacking.isdisjoint(matches.question.anchors)

    def _answers_too(self, other: Quote) -> bool:
        """In much the same words, or with all of the question's and the kind of answer that it asks for."""
        question = self.matches.question
        is_whole = self._said == self._asked and len(self._said) > 1 and not question.is_open
        return is_variant(self.quote.text, other.text) or (is_whole and not question.is_missed_by(other.text))

    def _alike(self) -> Iterator[Quote]:
        matches, index = self.matches, self.matches.index
        if not (self.quote.passage.in_file and self._said):
            return
        for place in sorted(set.intersection(*(set(index.holders(term)) for term in self._said))):
            passage = index.passages[place]
            if not passage.in_file or passage.source == self.quote.passage.source:
                continue
            for other in matches.quotes(passage):
                is_alike = matches.covered(other.text) >= self._said and self._answers_too(other)
                if is_alike and not self.is_other_case(other):
                    yield other
