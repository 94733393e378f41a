"""What a claim says about one of its figures: of what, for when, and how it was worked out."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from research.checks.operands import (
    EARLIER,
    PER,
    PHRASE_END,
    QUARTER,
    Operand,
    blanked,
    is_amount,
    operands,
    subject_words,
    years_in,
)
from research.checks.statement import Statement
from research.text.quantities.digits import Figure
from research.text.quantities.units import CURRENCIES, SHARE, UNITS

CUES = {
    name: re.compile(pattern, re.I)
    for name, pattern in {
        "up": r"\b(?:r[io]s(?:e[sn]?|ing)|gr[eo]w(?:n|s|th|ing)?|increas\w+|gain(?:ed)?|climb\w+|jump\w*|more|higher|"
        r"(?<!made )(?<!make )(?<!makes )up|"
        r"greater|larger|bigger|longer|above|exceed\w*|added|widen\w+|improv\w+|expensive|stieg|wuchs)\b"
        r"|增[长加幅]?|上[涨升]|提[高升]|[高多]出?|贵",
        "down": r"\b(?:f[ae]ll(?:s|en|ing)?|drop\w*|declin\w+|decreas\w+|shr[aiu]nk\w*|reduc\w+|down|less|fewer|lower|"
        r"smaller|shorter|below|cheaper|sank|fiel|narrow\w+|sav(?:es?|ings?))\b|下[降跌滑]|减少|降[低幅]|[低少]|便宜",
        "change": r"\b(?:chang\w+|differ\w*|gap|apart|year[- ]o(?:n|ver)[- ]year|yoy)\b|相差|差[额距]|变[化动]|同比",
        "than": r"\b(?:than|above|below|exceed\w*|as (?:much|many|large|high) as)\b"
        r"|(?<![同环占])比(?![例率重])|[高低多少]于",
        # These also name a subject.
        "rest": r"\b(?:remain\w*|left|rest|profit|surplus|shortfall)\b|剩|其余|利润(?!率)",
        "sum": r"\b(?:total\w*|together|combined|sum|altogether|in all|both|plus|overall)\b|合计|总[计共和]|一?共",
        "mean": r"\b(?:averag\w+|mean)\b|平均",
        "compound": r"\b(?:cagr|compound\w*|annuali[sz]ed)\b|复合",
        "ratio": r"\b(?:times|ratio|multiple)\b|\0[x×]|倍|比率",
        "share": r"\b(?:share|proportion|margin|rate|percentage|points?)\b|占比?|比[例重]|率",
        "each": r"\b(?:per|each|apiece)\b|每|人均",
    }.items()
}
ANY_CUE = re.compile("|".join(cue.pattern for name, cue in CUES.items() if name != "rest"), re.I)
HEDGE = re.compile(r"(?:(?:no )?(?:more|less|fewer) than|up to|at (?:most|least)|over|under|超过|不到) ?(?=\0)", re.I)
CLAUSE_END = re.compile(r"[;；]|,? (?:while|whereas|but) |[,，]| and ")
NAME = re.compile(r"\b[A-Z][a-z]+\b(?!['’]s)")
# These mean other things too, so they are units only where the operands are of their kind.
LOOSE_UNITS = {" point": SHARE, " pound": UNITS["lb"]}
# A margin is a share of sales, though it does not say so.
MARGIN = re.compile(r"\bmargin|利润?率", re.I)
SALES, PROFIT = "net revenue sales turnover 营业收入", "income profit 利润"


class Derivation:
    def __init__(self, figure: Figure, claim: Statement) -> None:
        self.figure, self.language = figure, claim.language
        amounts = sorted(filter(is_amount, claim.undated_figures), key=lambda one: one.start)
        self.others = [one for one in operands(claim) if one.figure is not figure]
        whole = HEDGE.sub(lambda match: " " * len(match[0]), blanked(claim, amounts))
        self.whole = whole
        self.text = _clause(whole, figure)
        # ", a rise of 25%" has the sentence's subject.
        self.about = self.text if topic_words(self.text, self.language) else whole
        self.sequence = topic_words(self.about, self.language)
        self.words = frozenset(self.sequence)
        self.cues = {name for name, cue in CUES.items() if cue.search(self.text)}
        self.years = set(years_in(self.text) or years_in(whole))
        loose = (unit for word, unit in LOOSE_UNITS.items() if figure.after.startswith(word))
        self.unit = figure.unit or next(loose, None)

    @cached_property
    def implied(self) -> frozenset[str]:
        return frozenset(subject_words(f"{SALES} {PROFIT}", self.language) if MARGIN.search(self.text) else ())

    @property
    def direction(self) -> int:
        return -1 if self.figure.negative else ("up" in self.cues) - ("down" in self.cues)

    def marks(self, operand: Operand) -> frozenset[object]:
        """What the claim says that points to this operand: its words, its year and its very figure."""
        stated = [one for one in self.others if _repeats(one, operand)]
        marks: set[object] = {*operand.words & self.words, *self.years & {operand.year}, *stated}
        if self.implied and operand.words:
            sales, profit = (set(subject_words(words, self.language)) for words in (SALES, PROFIT))
            marks |= {SALES} if operand.words <= sales else {PROFIT} if operand.words & profit else set()
        return frozenset(marks)

    def unmentioned(self, operand: Operand) -> frozenset[str]:
        return _named(operand.label, self.language) - self.words - self.implied

    def is_about(self, used: Sequence[Operand]) -> bool:
        """Whether it says nothing of them that the passage does not, and names them in full."""
        said = {word for operand in used for word in (*operand.words, *_understood(operand))}
        said |= {word for operand in used for word in subject_words(operand.setting, self.language)}
        years = {operand.year for operand in used} - {None} or {y for one in used for y in years_in(one.setting)}
        for mine, theirs in ((mine, theirs) for mine in self.others for theirs in used if _repeats(mine, theirs)):
            allowed = said - {word for operand in used for word in operand.words - theirs.words}
            if mine.year not in (None, theirs.year) or not set(topic_words(mine.label, self.language)) <= allowed:
                return False
            if EARLIER.search(mine.label) and theirs is not used[-1]:
                return False
        # In "unlike Acme, Bolt had sales of" they are not Acme's.
        names = (set(subject_words(" ".join(NAME.findall(one.label)), self.language)) for one in used)
        if any(all(name in self.unmentioned(one) for one in used) for name in set.intersection(*names)):
            return False
        return self.words <= said and self.years <= years and all(map(self.names_in_full, used))

    def names_in_full(self, operand: Operand) -> bool:
        """The cost of revenue is not named by "revenue"."""
        known = self.words | self.implied
        phrases = (_named(phrase, self.language) for phrase in PHRASE_END.split(operand.label))
        return all(words <= known or words.isdisjoint(self.words) for words in phrases)

    def order(self, one: Operand, other: Operand) -> int:
        """1 if it names `one` and then `other`, -1 the other way round, and 0 if that cannot be told."""
        first, second = (
            [place for place, word in enumerate(self.sequence) if word in a.words - b.words]
            for a, b in ((one, other), (other, one))
        )
        if first and second:
            return (max(first) < min(second)) - (max(second) < min(first))
        return bool(first) - bool(second)


def topic_words(text: str, language: str) -> tuple[str, ...]:
    """Without those that name an operation."""
    return subject_words(ANY_CUE.sub(" ", PER.sub(" ", text)), language)


@lru_cache(maxsize=256)
def _named(label: str, language: str) -> frozenset[str]:
    return frozenset(topic_words(QUARTER.sub(" ", label), language))


def _repeats(mine: Operand, theirs: Operand) -> bool:
    return any(reading.value == mine.figure.value for reading in theirs.figure.readings)


def _understood(operand: Operand) -> tuple[str, ...]:
    """What a figure is by its form: "no more than $100" is a cap."""
    words = "cap limit maximum 上限 " if operand.figure.hedge == "under" else ""
    if operand.kind in CURRENCIES and re.search(r"\b(?:cost|pric|fee|charg|pay)|[价费]", operand.setting, re.I):
        words += "cost price fee charge pay 价格 费用"
    return subject_words(words, operand.item.language)


def _clause(text: str, figure: Figure) -> str:
    """The sentence as far as the clauses of its other figures."""
    start, end = 0, len(text)
    if (before := text.rfind("\0", 0, figure.start)) >= 0 and (cut := CLAUSE_END.search(text, before, figure.start)):
        start = cut.end()
    if (after := text.find("\0", figure.end)) >= 0 and (cut := CLAUSE_END.search(text, figure.end, after)):
        end = cut.start()
    return text[start:end]
