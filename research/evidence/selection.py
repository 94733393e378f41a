"""Picks the few sentences that answer a question, and the further ones that are worth reading."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from research.evidence.passages import is_row
from research.evidence.quotes import Quote, quotes
from research.evidence.ranking import openings, repeats, spelt
from research.evidence.sources import Passage
from research.evidence.trails import Find, Trails

_PASSAGES = 40
_MOST_SOURCES = 10
_OVERVIEW = re.compile(
    r"abstract|summary|overview|conclusion|zusammenfassung|fazit|resumen|摘要|概述|结论", re.IGNORECASE
)
S = dict(merit=0.55, floor=0.3, second=0.6, relevant=0.3, decay=0.8, kind=0.25)


@dataclass(frozen=True)
class _Candidate:
    quote: Quote
    find: Find
    # The question's terms that the sentence has, or can be taken to be about.
    covered: frozenset[str]
    fit: float


class Selection:
    """`answer` and `further` together hold at most `size` sentences, none of which repeats another."""

    def __init__(self, trails: Trails, size: int) -> None:
        self.trails, self.size = trails, size
        self.answer: list[Quote] = []
        self.further: list[Quote] = []
        passages = trails.index.passages
        self._previous = {
            later: earlier
            for earlier, later in zip(passages, passages[1:], strict=False)
            if (earlier.source, earlier.title) == (later.source, later.title) and 0 <= later.start - earlier.end <= 2
        }
        if not trails.question.terms:
            self._take_overview()
        elif self._is_on_topic() and (candidates := self._candidates()):
            self._take_answer(candidates)
            self._take_further(candidates)

    def _is_on_topic(self) -> bool:
        """Whether any passage has a fair part of the question. A long question is never in one passage."""
        enough = S["relevant"] * min(1, 12 / len(self.trails.question.terms))
        least = min(2, (len(self.trails.question.terms) + 1) // 2)
        return any(
            (self.trails.share(find.covered) >= enough and len(find.covered) >= least) or find.named
            for find in self.trails.finds
        )

    def _quotes(self, passage: Passage) -> list[Quote]:
        language, before = self.trails.language, None
        if (previous := self._previous.get(passage)) and (earlier := quotes(previous, language)):
            before = earlier[-1] if earlier[-1].start + len(earlier[-1].text) == previous.end else None
        return quotes(passage, language, before)

    def _candidates(self) -> list[_Candidate]:
        finds = [find for find in self.trails.finds[:_PASSAGES] if find.merit >= S["merit"]]
        rated = (self._rate(quote, find, finds) for find in finds for quote in self._quotes(find.passage))
        return [candidate for candidate in rated if candidate.fit]

    def _rate(self, quote: Quote, find: Find, finds: list[Find]) -> _Candidate:
        trails = self.trails
        own = trails.covered(quote.text)
        implied = trails.covered(find.passage.title)
        if quote.antecedent:
            implied |= trails.covered(quote.antecedent.text)
        words = set(spelt(quote.text, trails.language).split())
        # What the title says is true of every sentence below it, so it cannot tell them apart.
        fit = trails.share(own - implied) + 0.5 * trails.share(own & implied) + 0.3 * trails.share(implied - own)
        leads_on = max(
            (other.together for other in finds if other.partner is find and other.bridge and other.bridge <= words),
            default=0,
        )
        introduces = quote.start == find.passage.start and find.passage not in self._previous
        introduces = introduces and bool(words & set(trails.subject(find.passage).split()))
        if find.partner and find.together > find.alone:
            fit += 0.5 * trails.share(own - find.partner.covered) + 0.1 * bool(find.bridge and find.bridge <= words)
        if introduces and (find.named or find.bridge):
            fit += 0.15
        answers = trails.question.is_answered_by(quote.text)
        if not (own or introduces or leads_on or (answers and find.merit > 0.8)):
            fit = 0
        else:
            fit += 0.15 * leads_on
            fit = (fit + 0.1) * (1 + 2 * S["kind"]) if answers else fit + 0.1
        length = min(1, 350 / len(quote.text)) ** 0.3
        return _Candidate(quote, find, own | implied, fit * length * (0.9 if quote.antecedent else 1))

    def _take_answer(self, candidates: list[_Candidate]) -> None:
        """The best sentence, then the other half of a chain or comparison, then what the question still lacks."""
        share = self.trails.share
        first = max(candidates, key=lambda candidate: candidate.fit * candidate.find.alone**2)
        self._take(first.quote, self.answer)
        covered, sources = first.covered, {first.quote.passage.source}
        for _ in range(2):
            answered = any(self.trails.question.is_answered_by(quote.text) for quote in self.answer)
            wants_kind = bool(self.trails.question.answer) and not answered

            def worth(candidate: _Candidate, covered: frozenset[str] = covered, wants_kind: bool = wants_kind) -> float:
                find = candidate.find
                gain = share(candidate.covered - covered)
                gain += S["kind"] * (wants_kind and self.trails.question.is_answered_by(candidate.quote.text))
                if find.passage.source in sources:
                    return (gain + 0.1 * candidate.fit) * find.merit
                joined = find.partner and find.partner.passage.source in sources and find.together >= S["second"]
                if not (joined or find.named):
                    return 0
                return (gain + 0.2 * candidate.fit + 0.15 * bool(find.bridge or find.named)) * find.merit**2

            rest = [candidate for candidate in candidates if candidate.quote not in self.answer]
            best = max(rest, key=worth, default=None)
            if not best or worth(best) < 0.15 or len(self.answer) >= 3:
                return
            if self._take(best.quote, self.answer):
                covered |= best.covered
                sources.add(best.quote.passage.source)

    def _take_further(self, candidates: list[_Candidate]) -> None:
        best_of: dict[str, float] = {}
        for candidate in candidates:
            source = candidate.quote.passage.source
            best_of[source] = max(best_of.get(source, 0), candidate.fit)
        rest = [candidate for candidate in candidates if candidate.quote not in self.answer]
        taken = Counter(quote.passage.source for quote in self.answer)

        def worth(candidate: _Candidate) -> float:
            source = candidate.quote.passage.source
            return candidate.find.merit * candidate.fit / best_of[source] * S["decay"] ** min(taken[source], 2)

        while rest and len(self.answer) + len(self.further) < self.size:
            best = max(rest, key=worth)
            if worth(best) < S["floor"] + 0.15:
                return
            rest.remove(best)
            source = best.quote.passage.source
            if (source in taken or len(taken) < _MOST_SOURCES) and self._take(best.quote, self.further):
                taken[source] += 1

    def _take_overview(self) -> None:
        """With nothing particular asked: abstracts and conclusions, then how each source and section begins."""
        starts = [passage for passage in openings(self.trails.index.passages) if passage not in self._previous]
        starts.sort(key=lambda passage: not _OVERVIEW.search(passage.title))
        found = list(islice(filter(None, map(self._quotes, starts)), 2 * self.size))
        each = max(1, self.size // max(len(found), 1))
        for place, opening in enumerate(found):
            for quote in opening[: max(each, 3) if place == 0 else each]:
                self._take(quote, self.further if place or len(self.answer) >= 3 else self.answer)

    def _take(self, quote: Quote, into: list[Quote]) -> bool:
        said = [*self.answer, *self.further]
        new = [part for part in quote.with_context() if not any(_same_place(part, earlier) for earlier in said)]
        if quote not in new or len(said) + len(new) > self.size:
            return False
        if any(self._repeats(part, earlier) for part in new for earlier in said):
            return False
        into += new
        return True

    def _repeats(self, quote: Quote, earlier: Quote) -> bool:
        new, old = (frozenset(spelt(one.text, self.trails.language).split()) for one in (quote, earlier))
        return repeats(new, old, 1 if is_row(quote.text) else 0.75)


def _same_place(one: Quote, other: Quote) -> bool:
    return (one.passage.source, one.start) == (other.passage.source, other.start)
