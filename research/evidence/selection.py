"""Picks the few sentences that answer a question, and the further ones that are worth reading."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from research.evidence.languages import is_foreign
from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.quotes import Quote, quotes
from research.evidence.ranking import openings, repeats, spelt
from research.evidence.sources import Passage
from research.evidence.trails import Find, Trails

_PASSAGES = 40
_MOST_SOURCES = 10
_MOST_ROWS = 4
_ANSWER_SIZE = 3
_OVERVIEW = re.compile(r"abstract|summary|overview|conclusion|zusammenfassung|fazit|resumen|摘要|概述|结论", re.I)
# Beside the best passage, the merit that another needs to be quoted at all, and to be quoted in the answer.
_QUOTABLE, _ANSWERING = 0.5, 0.55
# How much of the question a further sentence of the answer has to add.
_LEAST_GAIN = 0.13


@dataclass(frozen=True)
class _Candidate:
    quote: Quote
    find: Find
    words: frozenset[str]
    # The question's terms that the sentence has, or can be taken to be about.
    covered: frozenset[str]
    fit: float

    @property
    def source(self) -> str:
        return self.quote.passage.source


class Selection:
    """`answer` and `further` together hold at most `size` sentences, none of which repeats another."""

    def __init__(self, trails: Trails, size: int) -> None:
        self.trails, self.size = trails, size
        self.answer: list[Quote] = []
        self.further: list[Quote] = []
        self._previous = {
            later: earlier
            for earlier, later in pairwise(trails.index.passages)
            if (earlier.source, earlier.title) == (later.source, later.title) and 0 <= later.start - earlier.end <= 2
        }
        if not trails.question.terms:
            self._take_overview()
        elif trails.is_on_topic() and (candidates := self._candidates()):
            self._take_answer(candidates)
            self._take_further(candidates)

    def _quotes(self, passage: Passage) -> list[Quote]:
        return quotes(passage, self.trails.language, self._previous.get(passage))

    def _words(self, quote: Quote) -> frozenset[str]:
        return frozenset(spelt(quote.text, self.trails.language).split())

    def _candidates(self) -> list[_Candidate]:
        finds = [find for find in self.trails.finds[:_PASSAGES] if find.merit >= _QUOTABLE]
        rated = (self._rate(quote, find, finds) for find in finds for quote in self._quotes(find.passage))
        return [candidate for candidate in rated if candidate.fit]

    def _rate(self, quote: Quote, find: Find, finds: list[Find]) -> _Candidate:
        trails, words = self.trails, self._words(quote)
        own = trails.covered(quote.text)
        implied = trails.implied(find.passage) | trails.covered(quote.antecedent.text if quote.antecedent else "")
        # What the title says is true of every sentence below it, so it does little to tell them apart.
        fit = trails.share(own - implied) + 0.5 * trails.share(own & implied) + 0.3 * trails.share(implied - own)
        fit -= 0.6 * trails.share((own - implied).intersection(trails.question.minor_terms))
        heading = trails.covered(find.passage.title.partition(TITLE_JOINT)[2])
        fit += 0.5 * trails.share(heading if self._opens_section(quote) else heading & own)
        led = [other.together for other in finds if other.partner is find and other.is_bridged_by(words)]
        fit += 0.15 * max(led, default=0)
        if find.partner and find.together > find.alone:
            fit += 0.5 * trails.share(own - find.partner.covered) + 0.1 * find.is_bridged_by(words)
        if self._introduces(quote) and (find.named or find.bridge):
            fit += 0.15
        return _Candidate(quote, find, words, own | implied, (fit + 0.1) * self._form(quote, words) if fit else 0)

    def _form(self, quote: Quote, words: frozenset[str]) -> float:
        """More for the kind of answer asked for. Less for saying little beyond the question, and for length."""
        question = self.trails.question
        form = 1.5 if question.is_answered_by(quote.text) else 1.0
        if question.wants_name:
            form *= 1 + 0.12 * min(len(self.trails.new_names(quote.text)), 3)
        if not question.answer and is_row(quote.text):
            form *= 0.8
        if question.is_defined_by(quote.text):
            form *= 1.6
        form *= min(1, 0.6 + 0.1 * len(words.difference(question.terms)))
        length: float = min(1, 350 / len(quote.text)) ** 0.3
        return form * length * (0.9 if quote.antecedent else 1)

    def _opens_section(self, quote: Quote) -> bool:
        return quote.start == quote.passage.start and quote.passage not in self._previous

    def _introduces(self, quote: Quote) -> bool:
        """Whether it opens its source and names the subject, as a definition does."""
        passage = quote.passage
        opens = self._opens_section(quote) and TITLE_JOINT not in passage.title
        return opens and not self._words(quote).isdisjoint(self.trails.subject(passage).split())

    def _take_answer(self, candidates: list[_Candidate]) -> None:
        """The best sentence, then the other half of a chain or comparison, then what the question still lacks."""
        chosen = [max(candidates, key=lambda candidate: candidate.fit * candidate.find.alone**2)]
        self._take(chosen[0].quote, self.answer)
        while len(self.answer) < _ANSWER_SIZE:
            gains = [(self._gain(one, chosen), one) for one in candidates if not self._is_said(one.quote)]
            gain, best = max(gains, key=lambda pair: pair[0], default=(0, chosen[0]))
            if gain < _LEAST_GAIN:
                return
            self._take_bridge(best, chosen, candidates)
            if not self._take(best.quote, self.answer):
                return
            chosen.append(best)

    def _gain(self, candidate: _Candidate, chosen: list[_Candidate]) -> float:
        """What a sentence would add to the answer so far."""
        find, question = candidate.find, self.trails.question
        sources = {one.source for one in chosen}
        gain = self.trails.share(candidate.covered.difference(question.minor_terms, *(one.covered for one in chosen)))
        if not any(question.is_answered_by(one.quote.text) for one in chosen):
            gain += 0.25 * question.is_answered_by(candidate.quote.text)
        if candidate.source in sources:
            return (gain + 0.1 * candidate.fit) * find.merit
        subjects = {self.trails.subject(one.quote.passage) for one in chosen}
        follows = find.partner and find.partner.passage.source in sources and find.together >= _ANSWERING
        if self.trails.subject(find.passage) in subjects or not (follows or find.named):
            return 0
        # A chain seldom has a third link, so one has to bring something that was asked for.
        about = find.named or find.bridge == set(self.trails.subject(find.passage).split())
        linked = len(sources) == 1 and (about or bool(find.bridge and gain))
        return (gain + (0.2 * candidate.fit + 0.15) * linked) * find.merit**2

    def _take_bridge(self, second: _Candidate, chosen: list[_Candidate], candidates: list[_Candidate]) -> None:
        """Without the sentence that names it, the second link of a chain would come from nowhere."""
        find = second.find
        if find.named or any(one.source == second.source or find.is_bridged_by(one.words) for one in chosen):
            return
        for candidate in candidates:
            if candidate.find is find.partner and find.is_bridged_by(candidate.words):
                self._take(candidate.quote, self.answer)
                return

    def _take_further(self, candidates: list[_Candidate]) -> None:
        """The worthiest first, and a little less of a source that was already quoted."""
        worth = self._worth(candidates)
        taken = Counter(quote.passage.source for quote in self.answer)

        def discounted(place: int) -> float:
            return worth[place] * (1 - 0.15 * min(taken[candidates[place].source], 2))

        while worth and len(self.answer) + len(self.further) < self.size:
            place = max(worth, key=discounted)
            if discounted(place) < 0.9 * _QUOTABLE:
                return
            del worth[place]
            best = candidates[place]
            if (best.source in taken or len(taken) < _MOST_SOURCES) and self._take(best.quote, self.further):
                taken[best.source] += 1

    def _worth(self, candidates: list[_Candidate]) -> dict[int, float]:
        """From 0 to 1, by each candidate's place. Another language is only worth it when the answer needed one."""
        trails = self.trails
        best_of: dict[str, float] = {}
        for candidate in candidates:
            best_of[candidate.source] = max(best_of.get(candidate.source, 0), candidate.fit)
        most = max(trails.share(candidate.covered) for candidate in candidates) or 1
        any_language = any(is_foreign(quote.passage.text, trails.language) for quote in self.answer)
        worth = {}
        for place, candidate in enumerate(candidates):
            find = candidate.find
            # The best that a source has may still be poor. What the answer leads to is excused from matching words.
            matched = 1 if find.named or find.bridge else min(1, 0.3 + trails.share(candidate.covered) / most)
            if any_language or not is_foreign(find.passage.text, trails.language):
                worth[place] = find.merit * matched * (candidate.fit / best_of[candidate.source]) ** 0.7
        return worth

    def _take_overview(self) -> None:
        """With nothing particular asked: abstracts and conclusions, or else how each source and section begins."""
        sections: dict[tuple[str, str], list[Passage]] = {}
        for passage in openings(self.trails.index.passages):
            sections.setdefault((passage.source, passage.title), []).append(passage)
        summaries = [key for key in sections if _OVERVIEW.search(key[1].partition(TITLE_JOINT)[2])]
        summarised = {source for source, _ in summaries}
        keys = [key for key in sections if key in summaries or key[0] not in summarised]
        quoted = ([quote for passage in sections[key][:2] for quote in self._quotes(passage)] for key in keys)
        found = list(islice(filter(None, quoted), self.size))
        each = max(1, self.size // max(len(found), 1))
        for place, opening in enumerate(found):
            for quote in opening[: each if place else max(each, _ANSWER_SIZE)]:
                self._take(quote, self.further if place or len(self.answer) >= _ANSWER_SIZE else self.answer)

    def _is_said(self, quote: Quote) -> bool:
        place = quote.passage.source, quote.start
        return any((said.passage.source, said.start) == place for said in self.answer + self.further)

    def _take(self, quote: Quote, into: list[Quote]) -> bool:
        """Adds the quote with what it leans on, unless that repeats something, dangles or does not fit."""
        said = self.answer + self.further
        new = [part for part in quote.with_context() if not self._is_said(part)]
        if quote not in new or len(said) + len(new) > self.size:
            return False
        if is_row(quote.text) and sum(is_row(earlier.text) for earlier in said) >= max(_MOST_ROWS, self.size // 3):
            return False
        parted = into is self.further and new[0].antecedent in self.answer
        if parted and (new[0].is_pointing or not self._introduces(new[0].with_context()[0])):
            return False
        for part in new:
            share = 1 if is_row(part.text) else 0.75
            if any(repeats(self._words(part), self._words(earlier), share) for earlier in said):
                return False
        into += new
        return True
