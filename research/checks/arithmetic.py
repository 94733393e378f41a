"""Works out a figure that a claim derives from its evidence.

The claim's words choose the operation and the operands. Its figure has no say in that and is only compared with the
result, since among many figures some pair gives nearly any number.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from research.checks.derivation import Derivation
from research.checks.formulas import Formula, of_all, of_factor, of_one, of_two
from research.checks.operands import Operand, is_amount, operands, subject_words, times_a_year
from research.checks.quantities import rounds_to
from research.checks.statement import Statement
from research.text.assertions import DENIAL, NEGATION
from research.text.quantities.digits import Figure
from research.text.quantities.units import SHARE

MOST_OPERANDS = 12
# Where the words leave more ways than this open, a match could well be chance.
MOST_WAYS = 4
# In characters: a few sentences.
SHORT = 500
UNCERTAIN = re.compile(
    r"\b(?:if|unless|would|could|might|may|will|expect\w*|forecast\w*|project(?:ed|s|ions?)|target\w*|planned|"
    r"estimat\w+|claim\w*|alleg\w+|budget\w*)\b|[若如]果?|预[计测]|目标|计划",
    re.I,
)
LIMIT = re.compile(r"\bno(?:t| more| less) (?:than|exceed)|不超过", re.I)


@dataclass(frozen=True)
class Working:
    """`text` is what the cited figures give. It is `certain` if they are plainly those that the claim speaks of."""

    text: str
    holds: bool
    certain: bool
    used: tuple[Figure, ...] = ()


def work_out(figure: Figure, claim: Statement, evidence: Sequence[Statement]) -> Working | None:
    """A working that does not hold is given only if it is certain."""
    if not is_amount(figure):
        return None
    said = Derivation(figure, claim)
    if not (said.cues or said.unit) or _is_at_random(said, evidence):
        return None
    found = {(o.label, o.value, o.year): o for item in evidence for o in operands(item)}.values()
    marks = {operand: said.marks(operand) for operand in found}
    marks |= {premise: frozenset() for premise in said.others}
    workings = [working for ways in _choices(said, marks) for working in _compared(said, ways)]
    usable = (working for working in workings if working.holds or working.certain)
    return max(usable, key=lambda working: (working.certain, working.holds), default=None)


def _is_at_random(said: Derivation, evidence: Sequence[Statement]) -> bool:
    """Among many figures, only the claim's words can pick the operands, so the evidence must have most of them."""
    known = sum(any(word in item.terms or word in item.text for item in evidence) for word in said.words)
    return known < 0.5 * len(said.words) and sum(len(item.text) for item in evidence) > SHORT


def is_borrowed(figure: Figure, claim: Statement, evidence: Sequence[Statement]) -> bool:
    """Whether a change or a rate is in the evidence only for something else, or for another span of time."""
    if not (figure.unit == SHARE or (figure.unit and times_a_year(claim.text))):
        return False
    if not ((said := Derivation(figure, claim)).direction or times_a_year(said.text)):
        return False
    same = [one for item in evidence for one in operands(item) if one.figure.value == figure.value]
    spans = {times_a_year(one.label) for one in same}
    return all(said.words.isdisjoint(subject_words(one.setting, claim.language)) for one in same) or (
        spans.isdisjoint({None, times_a_year(said.text)})
    )


def _choices(said: Derivation, marks: dict[Operand, frozenset[object]]) -> Iterator[list[Formula]]:
    """For each number of operands, the formulas that fit the claim's words best."""
    cited = {operand: found for operand, found in marks.items() if not operand.item.claim}
    likely = sorted(cited, key=lambda one: (-len(marks[one] - said.years), -len(marks[one]), len(one.words)))
    likely = likely[:MOST_OPERANDS]
    most = max((len(marks[operand] & said.words) for operand in likely), default=0)

    def fit(formula: Formula) -> tuple[int, int]:
        each = [marks[operand] for operand in formula.used]
        return len(frozenset().union(*each)), sum(len(one - said.years) for one in each)

    def distance(formula: Formula) -> tuple[int, int]:
        years = [operand.year or 0 for operand in formula.used]
        return sum(len(said.unmentioned(operand)) for operand in formula.used), max(years) - min(years)

    for formulas in (
        [formula for operand in likely for formula in of_one(said, operand)],
        [formula for pair in combinations(likely, 2) for formula in of_two(said, *pair)],
        list(of_all(said, cited)),
        # The claim may bring a factor of its own: "over three years", "for ten seats".
        [
            formula
            for one in likely
            for own in said.others
            if own.kind != "share"
            for formula in of_factor(said, one, own)
        ],
    ):
        fits = [fit(formula) for formula in formulas]
        best = max(fits, default=None)
        # Another figure that has more of the claim's words is the one that it speaks of.
        ways = [
            f
            for f, own in zip(formulas, fits, strict=True)
            if own == best and len(said.words & _marks_of(f, marks)) >= most
        ]
        ways.sort(key=distance)
        if ways and said.is_about(ways[0].used):
            ways = [way for way in ways if distance(way) == distance(ways[0])]
        if len(ways) <= MOST_WAYS:
            yield ways


def _marks_of(formula: Formula, marks: dict[Operand, frozenset[object]]) -> frozenset[object]:
    return frozenset().union(*(marks[operand] for operand in formula.used))


def _compared(said: Derivation, ways: list[Formula]) -> Iterator[Working]:
    figure = said.figure
    for way in ways:
        plain = len(ways) == 1 and way.certain and said.is_about(way.used)
        plain &= all(map(_is_asserted, [said.whole, *(operand.setting for operand in way.used)]))
        signed = way.value * way.sign >= 0
        scaled = next((one for one in _scalings(figure, way) if signed and rounds_to(figure, abs(one.value))), None)
        text = f"{way.text} = {_result(figure, scaled or way, right=bool(scaled))}"
        yield Working(text, bool(scaled), plain and (scaled or way).certain, tuple(one.figure for one in way.used))


def _scalings(figure: Figure, formula: Formula) -> Iterator[Formula]:
    yield formula
    first = formula.used[0]
    if formula.is_ratio or not first.in_table:
        return
    if first.figure.head_scale > 1 and figure.scale == 1:
        # As the table writes it. With a currency, that is right only for amounts per share.
        yield replace(formula, value=formula.value / first.figure.head_scale, certain=not figure.unit)
    elif first.figure.head_scale == first.figure.scale == 1 and figure.scale > 1:
        # The table's "in millions" may be outside the passage.
        yield from (replace(formula, value=formula.value * scale, certain=False) for scale in (1e3, 1e6))


def _is_asserted(text: str) -> bool:
    text = LIMIT.sub("", text)
    return not (NEGATION.search(text) or DENIAL.search(text) or UNCERTAIN.search(text))


def _result(figure: Figure, formula: Formula, *, right: bool) -> str:
    """In the claim's own unit and scale, with a digit more than it has."""
    step = figure.readings[0].step / figure.scale
    places = next(places for places in range(1, 12) if 10**-places < step * 0.99 or places == 11)
    number = f"{abs(formula.value) / figure.scale:,.{places}f}".rstrip("0").rstrip(".")
    written, replaced = re.subn(r"\d(?:[\d.,' ]*\d)?", number, figure.text.lstrip("-−–"), count=1)
    if not replaced:
        written = figure.text if right else f"{number}{'%' * (figure.unit == SHARE)}"
    return "−" * (formula.value < 0) + written
