"""Rates each passage by how much of a question it answers alone."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise

from research.brief.quotes import Quote, quotes
from research.evidence.boilerplate import substance
from research.evidence.passages import TITLE_JOINT
from research.evidence.retrieval.question import Question
from research.evidence.retrieval.ranking import Index, spelt
from research.evidence.rows import named_cells
from research.evidence.sources import Passage
from research.text.languages import is_foreign
from research.text.words import UNSPACED_RUN, terms

_CONSIDERED = 120
_NAME_WEIGHT = 1.4
_OPENING = 300
_RAREST = 3.5
# A reader would rather have the same thing in the language that they asked in.
_FOREIGN = 0.7
# What follows the subject in a title: "Mercury (planet)", "Leland, North Carolina", "Pricing | Acme".
_QUALIFIER = re.compile(rf" \(|, | [-–—|] |: |{TITLE_JOINT}")


@dataclass
class Find:
    passage: Passage
    # The question's terms that the passage or its title has.
    covered: frozenset[str]
    # From 0 to 1, beside the best passage: by itself, and at best.
    alone: float
    merit: float
    # Whether its source is about something that the question names.
    named: bool
    # The passage that it goes best with, how well, and the terms of the name that joins them.
    partner: "Find | None" = None
    together: float = 0.0
    bridge: frozenset[str] = frozenset()

    def is_bridged_by(self, words: frozenset[str]) -> bool:
        return bool(self.bridge) and self.bridge <= words


class Matches:
    """`finds` holds the passages that bear on the question, the best first."""

    def __init__(self, question: Question, index: Index) -> None:
        self.question, self.language = question, question.language
        self.index = index
        self._weights = self._weigh()
        self._topics = self._find_topics()
        self.finds = self._rate_alone()
        if question.is_open and self._widen_topic():
            self.finds = self._rate_alone()

    def is_on_topic(self) -> bool:
        """Whether the sources know what the question names, and some passage has a fair part of what it asks."""
        named = [terms(name, self.language) for name in self.question.names]
        unknown = [name for name in named if 2 * sum(not self.index.holders(term) for term in name) >= len(name)]
        if unknown == named and self.share(chain.from_iterable(unknown)) > 0.3:
            return False
        # A long question is never in one passage.
        enough = 0.3 * min(1, 12 / len(self.question.terms))
        return any(
            find.named or (self.share(find.covered) >= enough and self._is_no_fluke(find)) for find in self.finds
        )

    def knows_no_name(self) -> bool:
        """Passages on Brooklyn and others on bridges say nothing of the Brooklyn Bridge."""
        named = [[set(self.index.holders(term)) for term in terms(name, self.language)] for name in self.question.names]
        return bool(named) and not any(set.intersection(*places) for places in named)

    def _is_no_fluke(self, find: Find) -> bool:
        """One ordinary word in common is a fluke, unless it is all that was asked."""
        shared = find.covered.intersection(self.question.terms)
        few = len(self.question.terms) <= 2 and bool(shared & self.question.anchors)
        return few or len(shared) >= min(2, len(self.question.terms))

    def share(self, found: Iterable[str]) -> float:
        """How much of the question these terms make up, from 0 to 1."""
        return sum(self._weights[term] for term in sorted(self._weights.keys() & found))

    def covered(self, text: str) -> frozenset[str]:
        return frozenset(self._weights.keys() & spelt(text, self.language).split())

    def implied(self, passage: Passage) -> frozenset[str]:
        """The question's terms that a passage is about without saying so: by its title, or by all that is around it."""
        above = self.covered(passage.title) | self.covered(self.index.captions.get(passage, ""))
        return above | self._topics.get(passage.source, set())

    def words(self, text: str) -> frozenset[str]:
        return frozenset(spelt(text, self.language).split())

    def quotes(self, passage: Passage) -> list[Quote]:
        return quotes(passage, self.language, self._previous.get((passage.source, passage.start)))

    def opens_section(self, quote: Quote) -> bool:
        return quote.start == quote.passage.start and (quote.passage.source, quote.start) not in self._previous

    def introduces(self, quote: Quote) -> bool:
        """Whether it opens its source and names the subject, as a definition does."""
        opens = self.opens_section(quote) and TITLE_JOINT not in quote.passage.title
        return opens and not self.words(quote.text).isdisjoint(self.subject(quote.passage).split())

    def is_headed_by_question(self, passage: Passage) -> bool:
        """Whether its heading is the question in nearly the same words, as in a manual."""
        heading, asked = self.words(passage.title.rpartition(TITLE_JOINT)[2]), set(self.question.terms)
        is_same = asked <= heading and len(heading.difference(self._weights)) <= 1
        return is_same and len(asked) > 1 and TITLE_JOINT in passage.title and not self.question.answer

    def is_about_subject(self, passage: Passage) -> bool:
        """Going by its title. One in other words may still share its figure with the sentence on the subject."""
        figures = {word for word in self.subject(passage).split() if word.isdigit()}
        on_subject = (quote.text for quote in self.quotes(passage) if self.covered(quote.text))
        return bool(self.covered(passage.title)) or any(figures & self.words(text) for text in on_subject)

    def subject(self, passage: Passage) -> str:
        return _subject(passage.title, self.language)

    @cached_property
    def _previous(self) -> dict[tuple[str, int], Passage]:
        return {
            (later.source, later.start): earlier
            for earlier, later in pairwise(self.index.passages)
            if (earlier.source, earlier.title) == (later.source, later.title) and 0 <= later.start - earlier.end <= 2
        }

    def _widen_topic(self) -> bool:
        """A page on the subject gives its causes and effects without naming the subject each time."""
        if not self.finds or not self.question.answer or len(self.question.terms) > 3:
            return False
        best = self.finds[0]
        if not self.is_about_subject(best.passage):
            return False
        for passage in self.index.passages:
            if passage.title == best.passage.title:
                self._topics.setdefault(passage.source, set()).update(best.covered.intersection(self.question.terms))
        return True

    def _find_topics(self) -> dict[str, set[str]]:
        """The question's names that a long source begins with and keeps coming back to, or that open a file."""
        places: dict[str, list[int]] = {}
        for place, passage in enumerate(self.index.passages):
            places.setdefault(passage.source, []).append(place)
        # Where several things are compared, a few mentions do not make a page about any one of them.
        least = 2 if len(self.question.names) == 1 else 4
        topics: dict[str, set[str]] = {}
        for source, own in places.items():
            for term in self.question.anchors if len(own) > 3 else ():
                held = self.index.holders(term).keys()
                if not held.isdisjoint(own[:3]) and len(held & own) >= max(least, len(own) / 20):
                    topics.setdefault(source, set()).add(term)
            # A contract names its parties once, at the top.
            if (first := self.index.passages[own[0]]).in_file and len(own) > 1:
                named = (term for name in self.question.names for term in terms(name, self.language))
                if opening := self.covered(first.text[:_OPENING]).intersection(named):
                    topics.setdefault(source, set()).update(opening)
        return topics

    def _weigh(self) -> dict[str, float]:
        weights = {term: self._weight(term) for term in self.question.terms}
        weights |= {term: 0.35 * self._weight(term) for term in self.question.minor_terms if self.index.holders(term)}
        total = sum(weights.values())
        return {term: weight / total for term, weight in weights.items()}

    def _weight(self, term: str) -> float:
        weight = min(self.index.rarity(term), _RAREST)
        if term in self.question.anchors:
            # The search was for these, so that they are common among its results says nothing against them.
            return max(weight, 2) * _NAME_WEIGHT
        if self.index.holders(term):
            return weight
        # A word that nothing has may be a slip or a synonym, and a pair of characters may straddle two words.
        return weight * (0.25 if UNSPACED_RUN.match(term) else 0.7)

    def _rate_alone(self) -> list[Find]:
        question = self.question
        ranked = self.index.rank_terms(question.terms) if question.is_open else self.index.rank(question.text)
        if question.is_open:
            matched = {passage for _, passage in ranked}
            on_topic = (one for one in self.index.passages if one.source in self._topics and one not in matched)
            ranked += [(ranked[0][0] / 2, one) for one in on_topic if question.is_answered_by(one.text)]
        del ranked[_CONSIDERED:]
        rated = (self._rate(passage, score / ranked[0][0]) for score, passage in ranked)
        finds = [find for find in rated if not find.covered.isdisjoint(self.question.terms)]
        if not finds:
            return []
        if question.is_open:
            # The source that keeps to the subject explains it better than one that mentions it in passing.
            leading = Counter(self.subject(find.passage) for find in finds[:10])
            for find in finds:
                find.alone *= 1 + 0.08 * leading[self.subject(find.passage)]
        best = max(finds, key=lambda find: find.alone)
        top = best.alone
        for find in finds:
            find.alone = find.merit = find.alone / top * self._likeness(find, best)
        return sorted(finds, key=lambda find: -find.alone)

    def _rate(self, passage: Passage, score: float) -> Find:
        covered = self.covered(passage.text) | self.implied(passage)
        subject = self.subject(passage)
        named = subject in spelt(self.question.text, self.language) and self._is_whole_name(subject)
        question = self.question
        explains = question.is_open and question.is_answered_by(passage.text)
        answers = explains or question.is_defined_by(passage.text) or question.is_listed_by(passage.text)
        answers = answers or bool(named_cells(passage.text, question.anchors, self.language))
        fit = (score + self.share(covered) + 0.6 * (named or answers)) * self._worth_reading(passage)
        return Find(passage, covered, alone=fit, merit=fit, named=named)

    def _worth_reading(self, passage: Passage) -> float:
        return substance(passage) * (_FOREIGN if is_foreign(passage.text, self.language) else 1)

    def _likeness(self, find: Find, best: Find) -> float:
        """Less for a look-alike: other singers from Kingston match most of a question about one born in 1952."""
        if find.named or find.passage.source == best.passage.source:
            return 1
        # Where no name is known, as in Chinese, any of the question's terms may be one.
        same = self.subject(find.passage) == self.subject(best.passage)
        telling = self.question.anchors or frozenset(() if same else self.question.terms)
        missed = self.share((best.covered - find.covered) & telling)
        added = self.share((find.covered - best.covered) & telling)
        return min(1, max(0.55, 1 - 2.5 * (missed - added)))

    def _is_whole_name(self, subject: str) -> bool:
        """A page called "Guitar" is not about "Guitar World"."""
        spellings = [spelt(name, self.language) for name in self.question.names]
        if any(name in subject for name in spellings):
            return True
        words = subject.split()
        if spellings and self.question.anchors.isdisjoint(words):
            return False
        return len(words) > 1 and not any(subject in name for name in spellings)


@lru_cache(maxsize=2048)
def _subject(title: str, language: str) -> str:
    """What a source is about, going by its title, as `spelt` gives it. Without one, something that no text has."""
    head = _QUALIFIER.split(title, maxsplit=1)[0]
    return spelt(head, language) if terms(head, language) else "\n"
