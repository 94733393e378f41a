"""Picks the few sentences that answer a question, and the further ones that are worth reading."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from research.brief.candidates import QUOTABLE, Candidate, candidates
from research.brief.clauses import Clauses
from research.brief.matches import Find
from research.brief.quotes import Quote
from research.brief.readable import by_language
from research.brief.sides import Sides, file_name
from research.brief.trails import Trails
from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.repeats import repeats
from research.evidence.retrieval.question import Question, parts
from research.evidence.retrieval.ranking import Index, openings
from research.evidence.sources import Passage

_MOST_SOURCES = 10
_MOST_ROWS = 4
_MOST_IDLE = 2
_MOST_LOOK_ALIKES = 3
_MOST_FOREIGN = 4
_MOST_LISTED = 200
_ANSWER_SIZE = 3
_SECTION_SIZE = 8
_OVERVIEW = re.compile(r"abstract|summary|overview|conclusion|zusammenfassung|fazit|resumen|摘要|概述|结论", re.I)
# Beside the best passage, the merit that another needs to be quoted in the answer.
_ANSWERING = 0.55
# How much of the question a further sentence of the answer has to add.
_LEAST_GAIN = 0.13
# How much of the question an answer has to cover to pass for one, and how much if a name or figure is in no quote.
_ENOUGH, _ENOUGH_WITHOUT_ANCHOR = 0.55, 0.7


def select(question: Question, passages: Sequence[Passage], size: int, *, every: bool = False) -> "Selection":
    """In the question's language. Failing that, a few sentences in the one other language that matches best."""
    if not question.terms:
        return Selection(Trails(question, Index(passages, question.language)), size)
    own, others = by_language(passages, question.language)
    selection = Selection(Trails(question, Index(own, question.language)), size, every=every)
    selection.foreign = [passage for other in others for passage in other]
    if selection.answer:
        return selection
    indexes = [Index(other, question.language) for other in others]
    # The one with the most of the question's terms, and then with the most passages that have them.
    indexes.sort(key=lambda index: -sum(len(index.holders(term)) for term in question.terms))
    for index in sorted(indexes, key=lambda index: -sum(bool(index.holders(term)) for term in question.terms)):
        asked = question.narrowed_to({term for term in question.terms if index.holders(term)})
        if (foreign := Selection(Trails(asked, index), min(size, _MOST_FOREIGN))).answer:
            foreign.foreign = [passage for other in indexes if other is not index for passage in other.passages]
            return foreign
    return selection


class Selection:
    """`answer` and `further` together hold at most `size` sentences, and their exceptions. None repeats another.

    With `every`, the answer is each sentence that matches as well as the best.
    """

    def __init__(self, trails: Trails, size: int, *, every: bool = False) -> None:
        self.trails, self.size = trails, size
        self.answer: list[Quote] = []
        self.further: list[Quote] = []
        # Whether it lacks the kind of answer asked for, one side of a comparison, or much of the question.
        self.misses = False
        # The files that have a sentence like the answer's, for which there was no room.
        self.left_out: list[str] = []
        # The passages that were not searched, since they are in another language.
        self.foreign: list[Passage] = []
        self._idle = 0
        if not trails.question.terms:
            self._take_overview()
        elif every and trails.is_on_topic():
            self._take_every_match()
        elif trails.is_on_topic():
            each = [Trails(part, trails.index) for part in parts(trails.question)]
            self._take_for([part for part in each if part.is_on_topic()] or [trails])
        self._complete_clauses()

    def _complete_clauses(self) -> None:
        clauses = Clauses([one for one in self.trails.index.passages if one.in_file], self.trails.language)
        for quotes in (self.answer, self.further):
            for quote in [one for one in quotes if one.passage.in_file]:
                parts = [part for part in clauses.around(quote) if not self._is_said(part)]
                place = quotes.index(quote)
                quotes[place : place + 1] = sorted([quote, *parts], key=lambda part: part.start)

    def _take_every_match(self) -> None:
        trails, question = self.trails, self.trails.question
        if not (found := candidates(trails)):
            return
        best = max(found, key=lambda one: (trails.share(one.covered), one.fit))
        wanted, said = best.covered.intersection(question.terms), trails.covered(best.quote.text)
        files: dict[str, list[Quote]] = {}
        for place in sorted(set.intersection(*(set(trails.index.holders(term)) for term in said & wanted or wanted))):
            passage = trails.index.passages[place]
            for quote in trails.quotes(passage):
                if trails.covered(quote.text) | trails.implied(passage) >= wanted:
                    files.setdefault(passage.source, []).append(quote)
        for quotes in files.values():
            room = max(_MOST_LISTED // len(files), _ANSWER_SIZE)
            self.answer += dict.fromkeys(part for quote in quotes[:room] for part in quote.with_context())
            self.left_out += [file_name(quote.passage) for quote in quotes[room : room + 1]]
        self.misses = self._leaves_much_out()

    def _take_for(self, asked: list[Trails]) -> None:
        """Every part of the question gets its answer before any gets further evidence."""
        rated = [(trails, found) for trails in asked if (found := candidates(trails))]
        picked = []
        for trails, found in rated:
            if len(rated) > 1:
                # The subject is in every part, so only a part's other words tell what it asks.
                own = set(trails.question.terms) - trails.question.anchors
                found[:] = [one for one in found if one.covered & own] or found
            before = len(self.answer)
            if len(rated) == 1 and self._take_section(trails):
                # Beside a section written for this very question, a few shared words are not worth reading.
                found[:] = [one for one in found if trails.covered(one.quote.text) >= set(trails.question.terms)]
            else:
                self._take_answer(trails, found)
                picked.append(trails)
            for quote in self.answer[before:]:
                self._take_counterparts(Sides(quote, trails))
        for place, (trails, found) in enumerate(rated):
            room = (self.size - len(self.answer + self.further)) // (len(rated) - place)
            self._take_further(trails, found, room if len(rated) == 1 else min(room, _ANSWER_SIZE))
        is_short = bool(picked) and (all(map(self._misses, picked)) or self._leaves_much_out())
        self.misses = is_short or (bool(picked) and self.trails.knows_no_name())

    def _met(self, quotes: list[Quote], trails: Trails) -> set[str]:
        return {term for quote in quotes for term in trails.covered(quote.text) | trails.implied(quote.passage)}

    def _leaves_much_out(self) -> bool:
        trails, question = self.trails, self.trails.question
        share = trails.share(self._met(self.answer, trails).intersection(question.terms)) / trails.share(question.terms)
        lacks_anchor = question.anchors.intersection(question.terms) - self._met(self.answer + self.further, trails)
        # No few sentences have every word of a long question.
        return share < (_ENOUGH_WITHOUT_ANCHOR if lacks_anchor else _ENOUGH) * min(1, 16 / len(question.terms))

    def _misses(self, trails: Trails) -> bool:
        said = self.answer + self.further
        met = self._met(said, trails)
        sides = map(trails.words, trails.question.compared) if any(find.named for find in trails.finds) else ()
        is_one_sided = any(2 * len(words - met) >= len(words) for words in sides)
        return is_one_sided or all(trails.question.is_missed_by(quote.text) for quote in said)

    def _take_section(self, trails: Trails) -> bool:
        """Where a heading asks the same question, its first paragraph is the answer, in the author's order."""
        first = next((find.passage for find in trails.finds[:5] if trails.is_headed_by_question(find.passage)), None)
        if not first:
            return False
        section = (one for one in trails.index.passages if (one.source, one.title) == (first.source, first.title))
        opening = list(islice((quote for passage in section for quote in trails.quotes(passage)), _SECTION_SIZE))
        for place, quote in enumerate(opening):
            passage = opening[0].passage
            runs_on = quote.passage == passage and "\n" not in passage.text[: quote.start - passage.start]
            self._take(quote, self.answer if not place or (runs_on and place < _ANSWER_SIZE) else self.further)
        return bool(opening)

    def _take_answer(self, trails: Trails, found: list[Candidate]) -> None:
        """The best sentence, then the other half of a chain or comparison, then what the question still lacks."""
        chosen = [max(found, key=lambda candidate: candidate.fit * candidate.find.alone**2)]
        sides = Sides(chosen[0].quote, trails)
        found[:] = [one for one in found if not sides.is_other_case(one.quote)]
        most = len(self.answer) + _ANSWER_SIZE
        self._take(chosen[0].quote, self.answer)
        while len(self.answer) < most:
            gains = [(_gain(one, chosen, trails), one) for one in found if not self._is_said(one.quote)]
            gain, best = max(gains, key=lambda pair: pair[0], default=(0, chosen[0]))
            if gain < _LEAST_GAIN:
                return
            self._take_bridge(best, chosen, found)
            if not self._take(best.quote, self.answer):
                return
            chosen.append(best)

    def _take_counterparts(self, sides: Sides) -> None:
        for quote in sides.counterparts:
            if not self._is_said(quote) and not self._take(quote, self.answer):
                self.left_out.append(file_name(quote.passage))

    def _take_bridge(self, second: Candidate, chosen: list[Candidate], found: list[Candidate]) -> None:
        """Without the sentence that names it, the second link of a chain would come from nowhere."""
        find = second.find
        if find.named or any(one.source == second.source or find.is_bridged_by(one.words) for one in chosen):
            return
        for candidate in found:
            if candidate.find is find.partner and find.is_bridged_by(candidate.words):
                self._take(candidate.quote, self.answer)
                return

    def _take_further(self, trails: Trails, found: list[Candidate], room: int) -> None:
        """The worthiest first, and a little less of a source that was already quoted."""
        worth = _worth(found, trails)
        taken = Counter(quote.passage.source for quote in self.answer + self.further)
        subjects = {trails.subject(quote.passage) for quote in self.answer + self.further}
        most = len(self.further) + room
        look_alikes: set[str] = set()
        anchors, asked = trails.question.anchors, set(trails.question.terms)

        def discounted(place: int) -> float:
            return worth[place] * (1 - 0.15 * min(taken[found[place].source], 2))

        while worth and len(self.further) < most:
            place = max(worth, key=discounted)
            if discounted(place) < 0.9 * QUOTABLE:
                return
            del worth[place]
            best = found[place]
            # In a file on the Plover, every price is the Plover's.
            if best.quote.passage.in_file and best.covered <= anchors < asked and not trails.question.is_open:
                continue
            subject = trails.subject(best.quote.passage)
            pads = best.idle and (trails.question.is_open or subject in subjects)
            # Only the sentence that opens a passage is likely to make sense with nothing asked of it.
            if pads and (self._idle >= _MOST_IDLE or best.quote.start > best.quote.passage.start):
                continue
            alike = {best.source} if _is_look_alike(best.find, trails) else set()
            has_room = len(taken) < _MOST_SOURCES and len(look_alikes | alike) <= _MOST_LOOK_ALIKES
            if (best.source in taken or has_room) and self._take(best.quote, self.further):
                look_alikes |= alike if best.source not in taken else set()
                taken[best.source] += 1
                subjects.add(subject)
                self._idle += pads

    def _take_overview(self) -> None:
        """With nothing particular asked: abstracts and conclusions, or else how each source and section begins."""
        sections: dict[tuple[str, str], list[Passage]] = {}
        for passage in openings(self.trails.index.passages):
            sections.setdefault((passage.source, passage.title), []).append(passage)
        summaries = [key for key in sections if _OVERVIEW.search(key[1].partition(TITLE_JOINT)[2])]
        summarised = {source for source, _ in summaries}
        keys = [key for key in sections if key in summaries or key[0] not in summarised]
        quoted = ([quote for passage in sections[key][:2] for quote in self.trails.quotes(passage)] for key in keys)
        found = list(islice(filter(None, quoted), self.size))
        each = max(1, self.size // max(len(found), 1))
        for place, opening in enumerate(found):
            for quote in opening[: each if place else max(each, _ANSWER_SIZE)]:
                self._take(quote, self.further if place or len(self.answer) >= _ANSWER_SIZE else self.answer)

    def _is_said(self, quote: Quote) -> bool:
        same = (said for said in self.answer + self.further if said.passage.source == quote.passage.source)
        return any(said.start < quote.end and quote.start < said.end for said in same)

    def _take(self, quote: Quote, into: list[Quote]) -> bool:
        """Adds the quote with what it leans on, unless that repeats something, dangles or does not fit."""
        said = self.answer + self.further
        new = [part for part in quote.with_context() if not self._is_said(part)]
        if quote not in new or len(said) + len(new) > self.size:
            return False
        if is_row(quote.text) and sum(is_row(earlier.text) for earlier in said) >= max(_MOST_ROWS, self.size // 3):
            return False
        parted = into is self.further and new[0].antecedent in self.answer
        if parted and (new[0].is_pointing or not self.trails.introduces(new[0].with_context()[0])):
            return False
        if any(self._repeats(part, earlier) for part in new for earlier in said):
            return False
        into += new
        return True

    def _repeats(self, new: Quote, old: Quote) -> bool:
        """The same words are about something else in another file, or under a title that says what "it" is."""
        mine, theirs = new.passage, old.passage
        if not repeats(new.text, old.text):
            return False
        if mine.in_file or theirs.in_file or new.needs_heading:
            return (mine.source, mine.title) == (theirs.source, theirs.title)
        return self.trails.covered(mine.title) <= self.trails.covered(f"{theirs.title}\n{old.text}")


def _gain(candidate: Candidate, chosen: list[Candidate], trails: Trails) -> float:
    """What a sentence would add to the answer so far."""
    find, question = candidate.find, trails.question
    sources = {one.source for one in chosen}
    gain = trails.share(candidate.covered.difference(question.minor_terms, *(one.covered for one in chosen)))
    if not any(question.is_answered_by(one.quote.text) for one in chosen):
        gain += 0.25 * question.is_answered_by(candidate.quote.text)
    if candidate.source in sources:
        # A second sentence may explain the first, but a second row only competes with it.
        return (gain + 0.1 * candidate.fit * (not is_row(candidate.quote.text))) * find.merit
    subjects = {trails.subject(one.quote.passage) for one in chosen}
    follows = find.partner and find.partner.passage.source in sources and find.together >= _ANSWERING
    if trails.subject(find.passage) in subjects or not (follows or find.named):
        return 0
    # A chain seldom has a third link, so one has to bring something that was asked for.
    linked = len(sources) == 1 and (_is_called_for(find, trails) or bool(find.bridge and gain))
    return (gain + (0.2 * candidate.fit + 0.15) * linked) * find.merit**2


def _is_called_for(find: Find, trails: Trails) -> bool:
    """Whether the question names its subject, or a passage that answers does."""
    return find.named or find.bridge == set(trails.subject(find.passage).split())


def _is_look_alike(find: Find, trails: Trails) -> bool:
    """It lacks a name or figure of the question, and nothing leads to it."""
    return not _is_called_for(find, trails) and not find.covered >= trails.question.anchors


def _is_bystander(find: Find, trails: Trails) -> bool:
    """In a comparison of two universities, a page on someone who studied at one of them."""
    compared = [trails.words(name) for name in trails.question.compared]
    if not compared or _is_called_for(find, trails):
        return False
    is_about_one = any(name <= trails.implied(find.passage) for name in compared)
    return not is_about_one and not all(name <= find.covered for name in compared)


def _worth(found: list[Candidate], trails: Trails) -> dict[int, float]:
    """From 0 to 1, by each candidate's place."""
    best_of: dict[str, float] = {}
    for candidate in found:
        best_of[candidate.source] = max(best_of.get(candidate.source, 0), candidate.fit)
    most = max((trails.share(candidate.covered) for candidate in found), default=0) or 1
    worth = {}
    for place, candidate in enumerate(found):
        find = candidate.find
        if _is_bystander(find, trails):
            continue
        # The best that a source has may still be poor. What the answer leads to is excused from matching words.
        matched = 1 if find.named or find.bridge else min(1, 0.3 + trails.share(candidate.covered) / most)
        # A source may be one step of a chain, but an open question has none: its sentences all compete.
        best = max(best_of.values()) if trails.question.is_open else best_of[candidate.source]
        worth[place] = find.merit * matched * (candidate.fit / best) ** 0.7
    return worth
