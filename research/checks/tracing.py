"""Finds, in whole sources, the passages that a sentence rests on or that contradict it, and checks it by them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from math import log

from research.checks.derivation import CUES
from research.checks.quantities import Fit, date_fit, figure_fit
from research.checks.quotations import is_quoted, quotations
from research.checks.rules import Finding, check_claim
from research.checks.statement import Statement, read_evidence
from research.evidence.passages import cut
from research.evidence.sources import Passage, Source
from research.evidence.units import units_of
from research.report.inline import plain
from research.report.phrases import phrase
from research.text.assertions import tokens
from research.text.quantities.digits import Figure
from research.text.words import base_language, terms

SHORTLIST, MOST_CITED, LONGEST_UNIT = 6, 4, 6
# A sentence of the source that has this share of the claim's words, in the same order, is the one that it retells.
RETOLD = 0.7
ORDINALS = {"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}


class Searchable:
    """A source, indexed once for all the sentences that cite it."""

    def __init__(self, source: Source, language: str) -> None:
        self.passages = cut(source, language)
        self.dated = f" ({source.content.published})" if source.content.published else ""
        self.units = {member: unit for unit in units_of(self.passages, source.content.text) for member in unit}
        self.statements: dict[Passage, Statement] = {}
        self.holding: dict[str, list[Passage]] = defaultdict(list)
        for passage in self.passages:
            for term in set(terms(passage.text, base_language(language))):
                self.holding[term].append(passage)


@dataclass(frozen=True)
class Trace:
    finding: Finding
    passages: list[Passage]
    # The share of the claim's words that the passages have.
    share: float
    # The source speaks of the same thing and says otherwise, rather than being silent on it.
    contradicts: bool = False


class Tracer:
    def __init__(self, claim: str, sources: dict[str, Searchable], language: str) -> None:
        self.text, self.sources, self.language = claim, sources, language
        self.claim = Statement(plain(claim), base_language(language), claim=True)
        self.words = frozenset(term for term in self.claim.terms if not term[0].isdigit())
        self.held: dict[Passage, set[str]] = defaultdict(set)
        scores: dict[Passage, float] = defaultdict(float)
        for term in sorted(self.claim.terms):
            holding = [passage for source in sources.values() for passage in source.holding.get(term, ())]
            for passage in holding:
                self.held[passage].add(term)
                scores[passage] += 1 / (1 + log(len(holding)))
        # Across languages no word may be shared, and then a source's opening says most about it.
        rest = (passage for source in sources.values() for passage in source.passages)
        self.ranked = list(dict.fromkeys([*sorted(scores, key=lambda passage: -scores[passage]), *rest]))

    def trace(self) -> Trace:
        """The narrowest evidence in which the rules find no fault, or else the passage that comes closest."""
        retold = self.retold()
        for passage, _ in retold:
            if (traced := self.by([passage])).finding.verdict == "supported":
                return traced
        changes = [self.change_from(passage, sentence) for passage, sentence in retold]
        if changes and all(changes) and changes[0]:
            return Trace(changes[0], [retold[0][0]], 1, contradicts=True)
        unchanged = [passage for (passage, _), change in zip(retold, changes, strict=True) if not change]
        tried = []
        for passages in self.attempts((unchanged or self.ranked)[0]):
            tried.append(self.by(passages))
            if tried[-1].finding.verdict != "unsupported":
                return tried[-1]
        # The last attempt has all that could be found, so its fault is the real one.
        first = tried[0].passages[0]
        contradicts = bool(retold or self.contested(first, self.missing([self.whole(first)])))
        return Trace(tried[-1].finding, tried[-1].passages, tried[0].share, contradicts)

    def attempts(self, first: Passage) -> Iterator[list[Passage]]:
        yield [first]
        yield from ([other] for other in self.ranked[:3] if len(self.held[other]) >= len(self.held[first]) > 0)
        unit = self.sources[first.source].units[first]
        if 1 < len(unit) <= LONGEST_UNIT and not self.missing([self.whole(first)]):
            yield unit
        yield self.completed(first)

    def by(self, passages: list[Passage]) -> Trace:
        finding = check_claim(self.text, list(map(self.evidence, passages)), self.language)
        held = set().union(*(self.held[passage] for passage in passages))
        return Trace(finding, passages, len(held & self.words) / max(len(self.words), 1))

    def evidence(self, passage: Passage, text: str = "") -> str:
        return f"{passage.title}{self.sources[passage.source].dated}\n{text or passage.text}"

    def whole(self, passage: Passage) -> Statement:
        """Kept, since each missing figure is looked for in all of a source."""
        kept = self.sources[passage.source].statements
        if passage not in kept:
            kept[passage] = Statement(self.evidence(passage), self.claim.language)
        return kept[passage]

    def read(self, text: str) -> Statement:
        return read_evidence(text, self.claim.language)

    def retold(self) -> list[tuple[Passage, str]]:
        """The source's sentences that the claim follows nearly word for word, the closest first."""
        mine, found = tokens(self.claim.text.casefold()), []
        for passage in self.ranked[:SHORTLIST]:
            item = self.read(passage.text)
            for index, theirs in enumerate(item.sentence_terms):
                if len(self.words & theirs) >= max(2, len(self.words) / 2):
                    matcher = SequenceMatcher(None, mine, tokens(item.sentence(index).casefold()), autojunk=False)
                    share = sum(block.size for block in matcher.get_matching_blocks()) / len(mine)
                    found.append((share, passage, item.sentence(index)))
        best = max((share for share, _, _ in found), default=0)
        close = sorted((one for one in found if one[0] >= max(RETOLD, best - 0.05)), key=lambda one: -one[0])
        return [(passage, sentence) for _, passage, sentence in close]

    def change_from(self, passage: Passage, sentence: str) -> Finding | None:
        """What the claim has put in place of a figure, date, name or direction, though the source has it elsewhere."""
        mine, theirs = ([one for one in tokens(text) if one not in ("a", "an")] for text in (self.claim.text, sentence))
        matcher = SequenceMatcher(None, [one.casefold() for one in mine], [one.casefold() for one in theirs], False)
        swaps = [(mine[a:b], theirs[c:d]) for kind, a, b, c, d in matcher.get_opcodes() if kind == "replace"]
        item = self.read(self.evidence(passage, sentence))
        if any(has_digits(new) and has_digits(old) for new, old in swaps) and not self.is_told_elsewhere():
            lacks = any(figure_fit(one, [self.read(sentence)]) < Fit.ROUNDED for one in self.claim.quantities)
            finding = check_claim(self.text, [sentence if lacks else item.text], self.language)
            if finding.verdict == "unsupported" and (lacks or self.claim.dates):
                return finding
        for word, other in ((new[0], old[0]) for new, old in swaps if len(new) == len(old) == 1):
            if {word, other} <= ORDINALS and word not in theirs:
                return Finding(
                    "unsupported", phrase(self.language, "reason_figure_elsewhere", figure=word), final=False
                )
            if is_reversed(word, other, sentence) and word not in theirs:
                return Finding("unsupported", phrase(self.language, "reason_negation"), final=False)
        # In German every noun has a capital.
        for new, old in swaps if self.claim.language != "de" else ():
            # So has a sentence's first word, which is a name only if it has one elsewhere too.
            is_opener = new == mine[:1] and not re.search(rf"(?:^|\w ){re.escape(old[0])}\b", self.evidence(passage))
            # A text calls its subject by several names, and its title has the usual one.
            if self.name_in(old) and self.name_in(new) - item.terms and not is_opener:
                return Finding("unsupported", phrase(self.language, "reason_name", name=" ".join(new)), final=False)
        return None

    def name_in(self, words: list[str]) -> set[str]:
        """Empty unless they are a name. An abbreviation may stand for any."""
        is_name = len(words) <= 4 and all(word[0].isupper() and not word.isupper() for word in words)
        return set(terms(" ".join(words), self.claim.language)) if is_name else set()

    def is_told_elsewhere(self) -> bool:
        """Whether one sentence has all of several figures, as "In 2020 it was 5%" after "Growth in 2019 was 4%"."""
        figures = self.claim.quantities
        items = (self.read(passage.text) for passage in self.ranked[:SHORTLIST] if len(figures) > 1)
        digits = self.claim.terms - self.words
        sentences = (
            self.read(item.sentence(index))
            for item in items
            for index, theirs in enumerate(item.sentence_terms)
            if digits & theirs
        )
        return any(
            all(figure_fit(figure, [one]) >= Fit.ROUNDED for figure in figures)
            and all(date_fit(date, [one]) >= Fit.ROUNDED for date in self.claim.dates)
            for one in sentences
        )

    def missing(self, items: Sequence[Statement]) -> set[int | str]:
        """The claim's figures and dates, by their place, and its quotations that these lack."""
        return {
            *(one.start for one in self.claim.quantities if figure_fit(one, items) < Fit.ROUNDED),
            *(-1 - one.start for one in self.claim.dates if date_fit(one, items) < Fit.ROUNDED),
            *(one for one in quotations(self.claim.text) if not is_quoted(one, items)),
        }

    def completed(self, first: Passage) -> list[Passage]:
        """With passages from anywhere in the sources that have the missing figures, and then the missing words."""
        passages, missing = [first], self.missing([self.whole(first)])
        is_foreign = self.read(first.text).written_in != self.claim.language
        contested = self.contested(first, missing)
        for passage in self.ranked:
            if not missing or len(passages) == MOST_CITED or not (self.held[passage] or is_foreign):
                break
            # A figure counts only where the text speaks of the same thing.
            if is_foreign or self.held[passage] & self.words:
                found = missing - self.missing([self.whole(passage)])
                if found and contested:
                    found = missing - self.missing(self.rivals_of(contested, passage))
                if found:
                    passages, missing = [*passages, passage], missing - found
        while not missing and len(passages) < MOST_CITED:
            wanted = self.words.difference(*(self.held[passage] for passage in passages))
            best = max(self.ranked, key=lambda passage: len(self.held[passage] & wanted))
            if len(self.held[best] & wanted) < 2:
                break
            passages = [*passages, best]
        return passages

    def contested(self, passage: Passage, missing: set[int | str]) -> frozenset[str]:
        """The claim's words in the passage's closest sentence, if that has another figure for a missing one."""
        item = self.read(passage.text)
        words, index = max(shared_words(item, self.words), key=lambda one: len(one[0]), default=(frozenset(), 0))
        if 2 * len(words) <= len(self.words):
            return frozenset()
        claimed = {figure.value for figure in self.claim.undated_figures}
        others = {kind_of(one) for one in self.read(item.sentence(index)).quantities if one.value not in claimed}
        is_contested = any(kind_of(one) in others for one in self.claim.quantities if one.start in missing)
        return words if is_contested else frozenset()

    def rivals_of(self, contested: frozenset[str], passage: Passage) -> list[Statement]:
        """Its sentences that fit the claim as well as that one, or tell of another part of it."""
        item = self.read(passage.text)
        return [
            self.read(item.sentence(index))
            for words, index in shared_words(item, self.words)
            if len(words) >= 0.8 * len(contested) or (words - contested and len(words) > 1)
        ]

    def for_judge(self, traced: Trace, characters: int) -> list[Passage]:
        """The passages, their units of sense and then the next best, as far as there is room."""
        units = [member for one in traced.passages for member in self.sources[one.source].units[one]]
        chosen: list[Passage] = []
        for passage in dict.fromkeys([*traced.passages, *self.ranked[:3], *units, *self.ranked]):
            if (characters := characters - len(passage.text)) < 0 and passage not in traced.passages:
                break
            chosen.append(passage)
        return sorted(chosen, key=lambda passage: (passage.source, passage.start))


def is_reversed(word: str, other: str, sentence: str) -> bool:
    """As "rose" for "fell". A comparison may be told from either side."""
    up, down = CUES["up"].fullmatch, CUES["down"].fullmatch
    return bool((up(word) and down(other)) or (down(word) and up(other))) and not CUES["than"].search(sentence)


def has_digits(words: list[str]) -> bool:
    return bool(re.search(r"\d", "".join(words)))


def shared_words(item: Statement, words: frozenset[str]) -> list[tuple[frozenset[str], int]]:
    """For each sentence, with its place."""
    return [(words & theirs, index) for index, theirs in enumerate(item.sentence_terms)]


def kind_of(figure: Figure) -> object:
    return figure.form == "year", figure.unit
