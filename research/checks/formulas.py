"""The operations that a claim can name, on operands that suit them. Results are in the unit of the claim's figure."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from research.checks.derivation import Derivation
from research.checks.operands import EARLIER, Operand, times_a_year
from research.text.quantities.units import CURRENCIES, SHARE, UNITS

POINTS = re.compile(r"point|pp|bps|百分点|基点", re.I)
# In these a bracket is a minus. In costs and losses it only marks money that goes out.
SIGNED = re.compile(r"income|profit|earning|cash flow|margin|result|利润", re.I)
SINCE = re.compile(r"\b(?:since|from|than|over|compared)\b|较|(?<!同)比")
DEGREES = {
    ("celsius", "fahrenheit"): ("{} × 9/5 + 32", 1.8, 32),
    ("fahrenheit", "celsius"): ("({} − 32) × 5/9", 5 / 9, -160 / 9),
}


@dataclass(frozen=True)
class Formula:
    text: str
    value: float
    used: tuple[Operand, ...]
    # The sign that the claim gives the result, or 0 if it leaves that open.
    sign: int
    # False where something had to be guessed, such as which operand comes first.
    certain: bool = True
    is_ratio: bool = False


def of_one(said: Derivation, one: Operand) -> Iterator[Formula]:
    """Another unit, or a rate over another time."""
    unit, sign = said.unit, -1 if said.figure.negative else 1
    if not (unit and one.unit) or (said.direction and not said.figure.negative):
        return
    theirs, mine = times_a_year(one.label), times_a_year(said.text)
    if degrees := DEGREES.get((one.kind, unit.kind)):
        yield Formula(degrees[0].format(one.text), one.value * degrees[1] + degrees[2], (one,), sign)
    elif one.kind != unit.kind or unit.kind == SHARE.kind:
        return
    elif theirs and mine and theirs != mine:
        step = f"× {theirs // mine}" if theirs % mine == 0 else f"× {theirs} ÷ {mine}"
        step = f"÷ {mine // theirs}" if mine % theirs == 0 else step
        yield Formula(f"{one.text} {step}", one.value * theirs / mine / unit.size, (one,), sign)
    elif one.unit != unit:
        # In a contract, 90 days are not three months.
        value = one.value / unit.size
        yield Formula(one.text, value, (one,), sign, theirs == mine and (unit.kind != "time" or value % 0.25 == 0))


def of_two(said: Derivation, one: Operand, other: Operand) -> Iterator[Formula]:
    alike = one.kind == other.kind or (one.in_table and SHARE.kind not in (one.kind, other.kind) and not other.unit)
    if said.cues & {"up", "down", "change", "compound"} and "ratio" not in said.cues:
        if alike:
            yield from _changes(said, one, other)
    elif said.unit == SHARE or "ratio" in said.cues:
        if alike and (one.kind != SHARE.kind or "ratio" in said.cues):
            yield from _ratios(said, one, other)
    else:
        yield from (*of_factor(said, one, other), *of_factor(said, other, one))
        if "rest" in said.cues and alike and one.when == other.when and _suits(said, one):
            less, more = sorted((one, other), key=lambda operand: operand.value)
            rest = (more.value - less.value) / _size(said, one)
            yield Formula(f"{more.text} − {less.text}", rest, (more, less), 1, certain=False)


def of_all(said: Derivation, marks: Mapping[Operand, frozenset[object]]) -> Iterator[Formula]:
    """The sum or mean of each figure that the claim speaks of: those that no other fits better."""
    if not said.cues & {"sum", "mean"} or said.direction:
        return
    years = range(min(said.years, default=0), max(said.years, default=0) + 1)
    is_span = re.search(r"\d ?(?:[-–至到]|to|through) ?(?:FY)?\d", said.text)
    fitting = {
        one: mine - said.years
        for one, mine in marks.items()
        if _suits(said, one) and (not said.years or one.year in (None, *(years if is_span else said.years)))
    }
    named = {one: mine for one, mine in fitting.items() if said.names_in_full(one)}
    if frozenset().union(*named.values()) == frozenset().union(*fitting.values()):
        fitting = named
    kinds = set(fitting.values())
    used = tuple(one for one, mine in fitting.items() if not any(mine < theirs for theirs in kinds))
    if not 1 < len(used) <= 30:
        return
    total, text = sum(one.value for one in used) / _size(said, used[0]), " + ".join(one.text for one in used)
    sign = -1 if said.figure.negative else 0 if all(one.is_negative for one in used) else 1
    # A total among them would be counted twice.
    certain = len({times_a_year(one.label) for one in used}) == 1 and not any(
        re.search(r"total|合计|总计", one.label, re.I) for one in used if one.in_table
    )
    certain &= all(fitting[one] for one in used) or not said.words & frozenset().union(*marks.values())
    if "mean" in said.cues:
        yield Formula(f"({text}) ÷ {len(used)}", total / len(used), used, sign, certain)
    else:
        yield Formula(
            text, total, used, sign, certain and times_a_year(said.text) in (None, times_a_year(used[0].label))
        )


def _changes(said: Derivation, one: Operand, other: Operand) -> Iterator[Formula]:
    if one.when != other.when and not ("than" in said.cues and said.order(one, other) and one.words != other.words):
        order = 1 if one.when > other.when else -1
        # "Higher in 2023 than in 2024" names the earlier first.
        named = [said.text.find(str(operand.year)) for operand in (one, other)]
        if "than" in said.cues and min(named) >= 0 and named[0] != named[1]:
            order = 1 if named[0] < named[1] else -1
        elif said.years == {min(one.year or 0, other.year or 0)} != {one.year, other.year} and not SINCE.search(
            said.text
        ):
            return  # "Grew in 2023" is not the growth from 2023.
        certain = one.words & said.words == other.words & said.words or one.when[1] != other.when[1]
        certain &= len(said.years) > 1 or abs(one.when[0] - other.when[0]) <= 1
    elif earlier := bool(EARLIER.search(other.label)) - bool(EARLIER.search(one.label)):
        order, certain = earlier, True
    elif one.year and not said.cues & {"than", "change"}:
        return
    else:
        order = said.order(one, other) if "than" in said.cues else 0
        certain = bool(said.order(one, other) and (order or not said.direction))
    certain &= said.unmentioned(one) == said.unmentioned(other) and times_a_year(one.label) == times_a_year(other.label)
    if not order and not said.direction and said.unit != SHARE:
        order = 1 if one.value > other.value else -1
    for new, old in [(one, other), (other, one)][order < 0 : 2 - (order > 0)]:
        yield from _change(said, new, old, certain)


def _change(said: Derivation, new: Operand, old: Operand, certain: bool) -> Iterator[Formula]:
    outgoing = new.is_negative and old.is_negative and (not SIGNED.search(said.about) or "loss" in said.about)
    after, before = (-new.value, -old.value) if outgoing else (new.value, old.value)
    later, earlier = (one.figure.text.lstrip("-−–") if outgoing else one.text for one in (new, old))
    in_points = POINTS.search(said.figure.text + said.figure.after[:6])
    if said.unit != SHARE or in_points:
        if _suits(said, new):
            theirs, mine = times_a_year(new.label), times_a_year(said.text)
            times = theirs / mine if theirs and mine else 1
            text = f"{later} − {earlier}" if times == 1 else f"({later} − {earlier}) × {times:.4g}"
            yield Formula(text, (after - before) * times / _size(said, new), (new, old), said.direction, certain)
    elif "compound" in said.cues:
        if (years := new.when[0] - old.when[0]) > 0 and old.year and after > 0 < before:
            rate = 100 * ((after / before) ** (1 / years) - 1)
            yield Formula(f"({later} ÷ {earlier})^(1/{years}) − 1", rate, (new, old), said.direction, certain, True)
    elif before > 0:
        certain &= not (times_a_year(said.text) or "mean" in said.cues) or new.when[0] - old.when[0] <= 1
        rate = 100 * (after - before) / before
        yield Formula(f"({later} − {earlier}) ÷ {earlier}", rate, (new, old), said.direction, certain, True)


def _ratios(said: Derivation, one: Operand, other: Operand) -> Iterator[Formula]:
    is_share = said.unit == SHARE
    if one.year and other.year and one.year != other.year and len(said.years) < 2:
        return
    order = said.order(one, other) or (one.words == other.words) * ((one.when > other.when) - (one.when < other.when))
    # "Of all staff, engineers are 20%" names the whole first.
    certain = bool(order) and not re.match(r"\W*(?:of|among|out of)\b", said.text, re.I)
    if is_share and not certain:
        order = 1 if abs(one.value) < abs(other.value) else -1
        certain = bool(re.search(r"\bof (?:the |its )?\0", one.label + other.label))
    certain &= one.when == other.when or (not is_share and one.words == other.words)
    for top, bottom in [(one, other), (other, one)][order < 0 : 2 - (order > 0)]:
        if bottom.value:
            value = (100 if is_share else 1) * top.value / bottom.value
            sign = -1 if said.figure.negative else 0 if top.is_negative and not SIGNED.search(top.label) else 1
            # "Three times more" is meant both ways.
            sure = certain and not said.direction * sign > 0 and not said.unmentioned(top) - said.unmentioned(bottom)
            yield Formula(f"{top.text} ÷ {bottom.text}", value, (top, bottom), sign, sure, True)


def of_factor(said: Derivation, amount: Operand, factor: Operand) -> Iterator[Formula]:
    """A share of an amount, a rate over a time, a price for so many, or an amount for each."""
    if not _suits(said, amount) or amount.kind == SHARE.kind or not factor.value:
        return
    value, used = amount.value / _size(said, amount), (amount, factor)
    text, per_year = f"{amount.text} × {factor.text}", times_a_year(amount.label)
    # Whether a share is taken or taken off, and what a price is for, is more than its words show.
    if factor.kind == SHARE.kind and re.search(r"discount|\boff\b|折扣|优惠", factor.label, re.I):
        yield Formula(f"{amount.text} × (1 − {factor.text})", value * (1 - factor.value / 100), used, 1, certain=False)
    if factor.kind == SHARE.kind:
        yield Formula(text, value * factor.value / 100, used, 1, certain=False)
    elif factor.kind == "time" and per_year:
        periods = factor.value / UNITS["years"].size * per_year
        yield Formula(f"{amount.text} × {periods:.4g}", value * periods, used, 1, certain=False)
    elif not factor.unit and amount.unit and re.search(r"\b(?:per|each|an?)\b|[每/]", amount.label, re.I):
        yield Formula(text, value * factor.value, used, 1, certain=False)
    elif not factor.unit and said.cues & {"each", "mean"}:
        yield Formula(f"{amount.text} ÷ {factor.text}", value / factor.value, used, 1, certain=False)


def _suits(said: Derivation, operand: Operand) -> bool:
    """Whether the claim's figure is of its kind. A table's figure has the unit that the table names, if any."""
    kind = said.unit.kind if said.unit else ""
    if operand.unit or not operand.in_table or not kind:
        return kind == operand.kind
    named = {unit.kind for unit in operand.item.units}
    return kind in named or (kind in CURRENCIES and named.isdisjoint(CURRENCIES))


def _size(said: Derivation, operand: Operand) -> float:
    """What to divide by for the claim's unit."""
    unit = said.unit
    if not unit:
        return 1
    named = [one.size for one in operand.item.units if one.kind == unit.kind and not operand.unit]
    return unit.size / (named[0] if len(named) == 1 else 1)
