"""Finds the passages that answer a question together.

"Who directed the film shot in Leland?" needs a passage on Leland, which names the film, and then one on that film,
which may share no word with the question. A passage therefore also earns merit from a good one that leads to it.
"""

from collections import Counter
from itertools import chain

from research.brief.matches import Find, Matches
from research.evidence.retrieval.question import Question
from research.evidence.retrieval.ranking import Index, spelling, spelt
from research.evidence.sources import Passage
from research.text.names import names

_STARTS = 5
# How surely one passage leads to another, by what joins them.
_NAMES_SUBJECT, _NAME_IN_TITLE, _NAMED_BACK, _SHARED_NAME = 1.0, 0.7, 0.6, 0.5


class Trails(Matches):
    def __init__(self, question: Question, index: Index) -> None:
        super().__init__(question, index)
        texts = (spelling(find.passage, self.language) for find in self.finds)
        self._mentions = Counter(chain.from_iterable(set(text.split()) for text in texts))
        for start in self.finds[: 0 if question.is_open else _STARTS]:
            self._follow(start)
        self.finds.sort(key=lambda find: -find.merit)

    def new_names(self, text: str) -> dict[str, str]:
        """The names in a text that the question does not have, each with its terms as `spelt` gives them."""
        found = {name: spelt(name, self.language) for name in names(text, self.language)}
        return {name: words for name, words in found.items() if not self._weights.keys() >= set(words.split())}

    def mentions(self, spelling: str) -> int:
        """How many of the passages that bear on the question have the rarest term of a name."""
        return min(self._mentions[term] for term in spelling.split())

    def _follow(self, start: Find) -> None:
        text = spelling(start.passage, self.language)
        self._admit_mentioned(text)
        rare = self._rare_names(start.passage)
        lacking = self.share(filter(self.index.holders, self._weights.keys() - start.covered))
        for find in self.finds:
            if find.passage.source == start.passage.source:
                continue
            link, bridge = self._link(start, find, text, rare)
            gain = self.share(find.covered - start.covered) / (lacking + 0.1)
            # Texts share names by chance, so that alone leads nowhere.
            link *= 1 if (gain and lacking > 0.15) or link > _SHARED_NAME else 0.4
            fit = 0.55 * link + (0.6 if link else 0.25) * gain + 0.3 * find.alone + 0.25 * find.named
            together = start.alone * min(fit, 1) * self._worth_reading(find.passage)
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
        """The longest first, since they are the least likely to be shared by chance."""
        few = max(3, len(self.finds) // 3)
        rare = [name for name in self.new_names(passage.text).values() if self.mentions(name) <= few]
        return sorted(rare, key=lambda name: -len(name.split()))

    def _link(self, start: Find, find: Find, text: str, rare: list[str]) -> tuple[float, str]:
        """How surely one passage leads to the other, and by which name."""
        subject, origin = self.subject(find.passage), self.subject(start.passage)
        other = spelling(find.passage, self.language)
        if subject == origin:
            return 0, ""
        if subject in text and not self._weights.keys() >= set(subject.split()):
            exact = len(subject.split()) > 1 or subject in self.new_names(start.passage.text).values()
            return (_NAMES_SUBJECT if exact else _SHARED_NAME), subject
        if origin in other:
            return _NAMED_BACK * (0.6 if self._weights.keys() >= set(origin.split()) else 1), origin
        if titled := next((name for name in rare if name in spelt(find.passage.title, self.language)), ""):
            return _NAME_IN_TITLE, titled
        shared = next((name for name in rare if name in other), "")
        return _SHARED_NAME * min(len(shared.split()), 1.5) / 1.5, shared
