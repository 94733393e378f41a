"""Ranks passages by the words that they share with a query (BM25, with titles and word order), and by meaning."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain, pairwise, zip_longest

from research.evidence.boilerplate import substance
from research.evidence.repeats import repeats
from research.evidence.retrieval.narrowing import narrowed
from research.evidence.retrieval.question import understand
from research.evidence.rows import captions, named_cells
from research.evidence.sources import Passage, noted
from research.text.words import spell, terms

_SATURATION = 1.2
_LENGTH_EFFECT = 0.5
_TITLE_WEIGHT = 1.5
_PAIR_WEIGHT = 0.4
# What a passage's score is multiplied by for each one already chosen from its source.
_SAME_SOURCE = 0.85
# Among so many of the best passages, rows are looked through for a cell that the query names.
_ROWS_READ = 60
# What is added to a likeness: for the best match of words, for having all the words, and all the names and figures.
_BEST_WORDS, _ALL_WORDS, _ALL_ANCHORS = 0.08, 0.4, 1.0

# How close in meaning passages are to one query, up to 1.
Likeness = Mapping[Passage, float]


class Index:
    """Passages, ready for any number of queries."""

    def __init__(self, passages: Sequence[Passage], language: str) -> None:
        self.passages, self.language = passages, language
        self.files = len({passage.source for passage in passages if passage.in_file})
        self.captions = {one: line for one, line in zip(passages, captions(passages), strict=True) if line}
        self._texts = [spelling(passage, language) for passage in passages]
        self._titles = [spelt(passage.title, language) for passage in passages]
        # A caption counts as the title of every row, and not as the text of the first.
        for place, passage in enumerate(passages if self.captions else ()):
            if caption := self.captions.get(passage):
                self._texts[place] = spelt(passage.text.replace(caption + "\n", "", 1), language)
                self._titles[place] += spelt(caption, language)
        mean = sum(map(len, self._texts)) / max(len(passages), 1) or 1
        self._damping = [_SATURATION * (1 + _LENGTH_EFFECT * (len(text) / mean - 1)) for text in self._texts]
        self._found: dict[str, dict[int, float]] = {}

    def holders(self, term: str) -> dict[int, float]:
        """How often a term occurs in each passage that has it, by the passage's place."""
        if term not in self._found:
            needle = f" {term} "
            self._found[term] = {
                place: text.count(needle) + _TITLE_WEIGHT * (needle in title)
                for place, (text, title) in enumerate(zip(self._texts, self._titles, strict=True))
                if needle in text or needle in title
            }
        return self._found[term]

    def rarity(self, term: str) -> float:
        """Always above zero, since among a few passages on one subject the subject's name is in all of them."""
        return math.log(1 + (len(self.passages) + 1) / (len(self.holders(term)) + 0.5))

    def rank(self, query: str) -> list[tuple[float, Passage]]:
        return self.rank_terms(terms(query, self.language))

    def fuse(self, query: str, likeness: Likeness, *, exact: bool = True) -> list[tuple[float, Passage]]:
        """By words and meaning. A stray word counts for little; an `exact` code, name or figure beats a likeness."""
        ranked = self.rank(query)
        if not likeness:
            return ranked
        by_words = {passage: score / ranked[0][0] for score, passage in ranked if score}
        question, closest = understand(query, self.language), max(likeness.values())
        # To have all of one word is no more than a stray match.
        words = self._shares(question.terms if len(question.terms) > 1 else ())
        anchors = {term: self._reach(term) for term in sorted(question.anchors) if exact and self.holders(term)}
        fused = []
        for place, passage in enumerate(self.passages):
            if passage in likeness or passage in by_words:
                share = by_words.get(passage, 0)
                # What has no vector is taken to be as close as its words suggest.
                close = likeness.get(passage, closest * share)
                held = sum(place in places for places in anchors.values()) / max(len(anchors), 1)
                bonus = _BEST_WORDS * share + _ALL_WORDS * words[place] ** 3 + _ALL_ANCHORS * held
                fused.append((max(close, 0) + bonus, passage))
        return sorted((match for match in fused if match[0]), key=lambda match: -match[0])

    def _reach(self, term: str) -> set[int]:
        """The passages that have it. A contract names its parties once, at the top, and all of it is about them."""
        places = set(self.holders(term))
        firsts = {one.source: place for place, one in reversed(list(enumerate(self.passages))) if one.in_file}
        files = {source for source, place in firsts.items() if place in places and term.isalpha()}
        return places | {place for place, passage in enumerate(self.passages) if passage.source in files}

    def _shares(self, wanted: Sequence[str]) -> defaultdict[int, float]:
        """How much of these terms each passage has, from 0 to 1, by its place."""
        shares, whole = defaultdict[int, float](float), sum(map(self.rarity, wanted))
        for term in wanted:
            weight = self.rarity(term) / whole
            for place in self.holders(term):
                shares[place] += weight
        return shares

    def rank_terms(self, wanted: Sequence[str]) -> list[tuple[float, Passage]]:
        scores: dict[int, float] = {}
        for term in dict.fromkeys(wanted):
            weight = self.rarity(term) * (_SATURATION + 1)
            for place, count in self.holders(term).items():
                scores[place] = scores.get(place, 0) + weight * count / (count + self._damping[place])
        for first, second in dict.fromkeys(pairwise(wanted)):
            needle, weight = f" {first}  {second} ", _PAIR_WEIGHT * min(self.rarity(first), self.rarity(second))
            for place in self.holders(first).keys() & self.holders(second).keys():
                if needle in self._texts[place] or needle in self._titles[place]:
                    scores[place] += weight
        for place in nlargest(_ROWS_READ, scores, key=scores.__getitem__):
            named = named_cells(self.passages[place].text, wanted, self.language)
            scores[place] += _SATURATION * sum(map(self.rarity, sorted(named)))
        matches = ((scores[place], self.passages[place]) for place in sorted(scores))
        ranked = [(score * substance(passage), passage) for score, passage in matches]
        return sorted(ranked, key=lambda match: -match[0])


def rank(query: str, passages: Sequence[Passage], language: str) -> list[tuple[float, Passage]]:
    """Best first, and ties in the order given. Passages that share nothing with the query are left out."""
    return Index(narrowed(passages, [query], language), language).rank(query)


def choose(
    queries: Sequence[str], passages: Sequence[Passage], language: str, limit: int, likeness: Sequence[Likeness] = ()
) -> list[Passage]:
    """The best for all the queries together, without repeats. When nothing matches, how each source begins."""
    index = Index(narrowed(passages, queries, language), language)
    shares: dict[Passage, list[float]] = {}
    for query, close in zip(queries, likeness or [{}] * len(queries), strict=True):
        ranked = index.fuse(query, close)
        for score, passage in ranked:
            shares.setdefault(passage, []).append(score / ranked[0][0])
    # The best passage for any one query comes before one that is middling for several.
    merit = {passage: max(found) + 0.2 * sum(found) / len(queries) for passage, found in shares.items()}
    return _distinct(_spread(merit) if merit else openings(passages), " ".join(queries), language, limit)


def openings(passages: Sequence[Passage]) -> Iterator[Passage]:
    """The first passage of each source, then the second of each, and so on."""
    sources: dict[str, list[Passage]] = {}
    for passage in passages:
        if substance(passage) == 1:
            sources.setdefault(passage.source, []).append(passage)
    return filter(None, chain.from_iterable(zip_longest(*sources.values())))


def _spread(merit: dict[Passage, float]) -> list[Passage]:
    taken: Counter[str] = Counter()
    spread = {}
    for passage in sorted(merit, key=lambda passage: -merit[passage]):
        spread[passage] = merit[passage] * max(_SAME_SOURCE ** taken[passage.source], 0.5)
        taken[passage.source] += 1
    return sorted(spread, key=lambda passage: -spread[passage])


def _distinct(passages: Iterable[Passage], asked: str, language: str, limit: int) -> list[Passage]:
    wanted = set(terms(asked, language))

    def subject(passage: Passage) -> object:
        """Each file is a case of its own. Two pages are, when the question tells their titles apart."""
        return (passage.source, passage.title) if passage.in_file else wanted & set(terms(passage.title, language))

    chosen: dict[Passage, set[str]] = {}
    for passage in passages:
        if len(chosen) >= limit:
            break
        own = set(spelling(passage, language).split())
        alike = (one for one, theirs in chosen.items() if 2 * len(own - theirs) <= len(own))
        if not any(repeats(passage.text, one.text) and subject(passage) == subject(one) for one in alike):
            chosen[passage] = own
    return list(chosen)


spelt = lru_cache(maxsize=16_384)(spell)


@noted
def spelling(passage: Passage, language: str) -> str:
    return spell(passage.text, language)
