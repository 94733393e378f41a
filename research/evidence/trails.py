"""Finds the passages that answer a question alone, and those that do so together.

"Who directed the film shot in Leland?" needs a passage on Leland, which names the film, and then one on that film,
which may share no word with the question. A passage therefore also earns merit from a good one that leads to it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from research.evidence.boilerplate import substance
from research.evidence.names import names
from research.evidence.passages import TITLE_JOINT
from research.evidence.question import Question
from research.evidence.ranking import Index, spelt
from research.evidence.sources import Passage
from research.evidence.words import terms

_STARTS = 5
_CONSIDERED = 120
_NAME_WEIGHT = 1.4
# What follows the subject in a title: "Mercury (planet)", "Leland, North Carolina", "Pricing | Acme".
_QUALIFIER = re.compile(rf" \(|, | [-–—|] |: |{TITLE_JOINT}")
P = dict(cover=0.5, named=0.3, link=0.45, rest=0.4, own=0.3, named2=0.2, shared=0.5, back=0.6)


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


class Trails:
    def __init__(self, question: Question, passages: Sequence[Passage]) -> None:
        self.question, self.language = question, question.language
        self.index = Index(passages, question.language)
        self._weights = self._weigh()
        self.finds = self._rate_alone()
        for start in self._starts():
            self._follow(start)
        self.finds.sort(key=lambda find: -find.merit)

    def share(self, found: Iterable[str]) -> float:
        """How much of the question these terms make up, from 0 to 1."""
        return sum(self._weights[term] for term in sorted(self._weights.keys() & found))

    def covered(self, text: str) -> frozenset[str]:
        return frozenset(self._weights.keys() & spelt(text, self.language).split())

    def new_names(self, text: str) -> dict[str, str]:
        """The names in a text that the question does not have, each with its terms as `spelt` gives them."""
        found = {name: spelt(name, self.language) for name in names(text, self.language)}
        return {name: words for name, words in found.items() if not self._weights.keys() >= set(words.split())}

    def subject(self, passage: Passage) -> str:
        return _subject(passage.title, self.language)

    def _weigh(self) -> dict[str, float]:
        # A word that nothing has may be a slip or a synonym, so it weighs no more than a rare one.
        weights = {
            term: min(self.index.rarity(term), 3.5) * (_NAME_WEIGHT if term in self.question.name_terms else 1)
            for term in self.question.terms
        }
        total = sum(weights.values())
        return {term: weight / total for term, weight in weights.items()}

    def _rate_alone(self) -> list[Find]:
        ranked = self.index.rank(self.question.text)[:_CONSIDERED]
        asked = spelt(self.question.text, self.language)
        finds = []
        for score, passage in ranked:
            covered = self.covered(passage.text) | self.covered(passage.title)
            subject = self.subject(passage)
            named = subject in asked and self._is_whole_name(subject)
            fit = (1 - P["cover"]) * score / ranked[0][0]
            fit += (P["cover"] * self.share(covered) + P["named"] * named) * substance(passage.text, passage.title)
            if covered:
                finds.append(Find(passage, covered, fit, fit, named))
        best = max((find.alone for find in finds), default=1)
        for find in finds:
            find.alone = find.merit = find.alone / best
        return sorted(finds, key=lambda find: -find.alone)

    def _is_whole_name(self, subject: str) -> bool:
        """A page called "Guitar" is not about "Guitar World"."""
        spellings = [spelt(name, self.language) for name in self.question.names]
        if any(name in subject for name in spellings):
            return True
        return len(subject.split()) > 1 and not any(subject in name for name in spellings)

    def _starts(self) -> list[Find]:
        return self.finds[:_STARTS]

    def _follow(self, start: Find) -> None:
        text = spelt(start.passage.text, self.language)
        self._admit_mentioned(text)
        rare = self._rare_names(start.passage)
        lacking = 1 - self.share(start.covered)
        for find in self.finds:
            if find.passage.source == start.passage.source:
                continue
            link, bridge = self._link(start, find, text, rare)
            gain = self.share(find.covered - start.covered) / (lacking + 0.1)
            fit = P["link"] * link + P["rest"] * gain + P["own"] * find.alone + P["named2"] * find.named
            together = start.alone * min(fit, 1) * substance(find.passage.text, find.passage.title)
            if together > find.together:
                find.partner, find.together, find.bridge = start, together, frozenset(bridge.split())
                find.merit = max(find.alone, together)

    def _admit_mentioned(self, text: str) -> None:
        """Take in the opening of each source whose subject the text mentions, though it match no word asked."""
        known = {find.passage.source for find in self.finds}
        for passage in self.index.passages:
            if passage.source not in known:
                known.add(passage.source)
                if self.subject(passage) in text:
                    self.finds.append(Find(passage, frozenset(), 0, 0, named=False))

    def _rare_names(self, passage: Passage) -> list[str]:
        few = max(3, len(self.index.passages) // 8)
        spellings = self.new_names(passage.text).values()
        return [name for name in spellings if min(len(self.index.holders(term)) for term in name.split()) <= few]

    def _link(self, start: Find, find: Find, text: str, rare: list[str]) -> tuple[float, str]:
        """How surely one passage leads to the other, and by which name."""
        subject, origin = self.subject(find.passage), self.subject(start.passage)
        other = spelt(find.passage.text, self.language)
        if subject == origin:
            return 0, ""
        if subject in text and not self._weights.keys() >= set(subject.split()):
            exact = len(subject.split()) > 1 or subject in self.new_names(start.passage.text).values()
            return (1 if exact else P["shared"]), subject
        if origin in other and not self._weights.keys() >= set(origin.split()):
            return P["back"], origin
        shared = next((name for name in rare if name in other), "")
        return (P["shared"] if shared else 0), shared


@lru_cache(maxsize=2048)
def _subject(title: str, language: str) -> str:
    """What a source is about, going by its title, as `spelt` gives it. Without one, something that no text has."""
    head = _QUALIFIER.split(title, maxsplit=1)[0]
    return spelt(head, language) if terms(head, language) else "\n"
