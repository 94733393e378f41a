"""Whether the evidence holds a claim's figures and dates."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from research.checks.statement import Statement
from research.text.quantities.dates import Date, Day
from research.text.quantities.digits import Figure, Reading
from research.text.quantities.numerals import COUNTING, lower
from research.text.quantities.units import SHARE, UNITS
from research.text.words import terms


class Fit(IntEnum):
    MISSING = 0
    # Not there as such, but it could honestly follow from what is. A judge decides.
    DOUBTFUL = 1
    ROUNDED = 2
    EXACT = 3


READABLE = {*COUNTING, "zh", "ja"}
FALL = re.compile(
    r"\b(?:f[ae]ll|drop|declin|decreas|down|lo(?:ss|st|se|wer)|shr[aiu]nk|contract|reduc|cut|below|less|fewer|deficit|"
    r"slid|slip|slump|plung|negativ|s[aiu]nk|gesunken|fiel|rückgang|verlust|weniger|ca[íy]|baj|pérdida|baiss|chut)"
    r"|[降跌减亏负少低]"
)
RISE = re.compile(r"\+$|\b(?:r[io]se|gr[eo]w|increas|gain|up\b|profit|stieg|wuchs|aument|creci|subi)|[增涨升盈]")
RELATIVE_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|ago|(?:last|this|next|following|"
    r"previous|same) (?:year|month|week|season|spring|summer|autumn|fall|winter)|(?:years?|days?) (?:later|earlier)|"
    r"gestern|heute|vorjahr\w*|ayer|hoy|año pasado|hier)\b|[今去明昨][年天日]|同比|上年|本月",
    re.I,
)
YEARS_AWAY = {
    1: re.compile(r"\bnext year\b|明年|nächste[ns] jahr|próximo año", re.I),
    -1: re.compile(r"\blast year\b|去年|(?:letzte|vergangene)[ns] jahr|año pasado", re.I),
}
ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
PAGE_DATE = re.compile(r"[^\n]* \((\d{4})-\d\d-\d\d\)\n")
# Words that give a figure without a numeral.
IMPLIED = {
    re.compile(pattern, re.I): readings
    for pattern, readings in {
        r"\bhal(?:f|ved)\b|hälfte|\bmitad|moitié|一半|半数|½": [Reading(50, 1, SHARE), Reading(0.5, 0.1)],
        r"\b(?:a|one)[ -]third|drittel|un tercio|三分之一|⅓": [Reading(100 / 3, 1, SHARE)],
        r"two[ -]thirds|zwei drittel|dos tercios|三分之二|⅔": [Reading(200 / 3, 1, SHARE)],
        r"\b(?:a|one)[ -]quarter|viertel|四分之一|¼": [Reading(25, 1, SHARE)],
        r"three[ -]quarters|四分之三|¾": [Reading(75, 1, SHARE)],
        r"\b(?:twice|doubl\w+|both|pair|couple)\b|doppel|\bdoble|翻[倍番]": [Reading(2), Reading(100, 1, SHARE)],
        r"\b(?:thrice|tripl\w+|trio)\b": [Reading(3)],
        r"\b(?:dozen|dutzend|docena)\b": [Reading(12)],
        r"\b(?:free|kostenlos|gratis|none)\b|免费": [Reading(0)],
        r"\b(?:an?|per|each|every|last|past) (?:year|month|week|day|hour|minute)\b": [Reading(1)],
        r"\bdecade\b": [Reading(10, 1, UNITS["years"])],
        r"\b(?:a|one) century\b": [Reading(100, 1, UNITS["years"])],
    }.items()
}


def figure_fit(figure: Figure, evidence: Sequence[Statement]) -> Fit:
    best = max((fit for _, _, fit in sightings(figure, evidence)), default=Fit.MISSING)
    if best >= Fit.ROUNDED:
        return best
    if figure.form == "year" and any(_is_named_from_page_date(figure, item) for item in evidence):
        return Fit.ROUNDED
    for item in evidence if figure.form in ("digits", "words") and not ORDINAL.match(figure.after) else ():
        for pattern, readings in IMPLIED.items():
            # "Half" is 50%, but not 50 of anything.
            pairs = ((mine, theirs) for mine in figure.readings for theirs in readings if mine.unit or not theirs.unit)
            if any(_reading_fit(figure, *pair) >= Fit.ROUNDED for pair in pairs) and pattern.search(item.text):
                return Fit.ROUNDED
    return Fit.DOUBTFUL if any(_could_follow(figure, item) for item in evidence) else best


def is_copied(figure: Figure, evidence: Sequence[Statement]) -> bool:
    """Whether the evidence has the same figure in the same unit."""
    others = (other for item in evidence for other in item.undated_figures if other.unit == figure.unit)
    return any(reading.value == figure.value for other in others for reading in other.readings)


def may_be_count(figure: Figure) -> bool:
    """A small number in words is mostly the writer's own count of things that the passage names."""
    return figure.form == "words" and figure.value <= 10 and not figure.unit


def rounds_to(figure: Figure, result: float) -> bool:
    """Whether the figure is a fair way to write a result that is in its own unit."""
    mine = figure.readings[0]
    if not mine.value:
        return not result
    if (
        figure.hedge not in ("over", "under")
        and abs(result - mine.value) <= min(mine.step / 2, mine.value / 4) * 1.000001
    ):
        return True
    return _rounding_fit(figure, mine, result) >= Fit.ROUNDED


def _is_named_from_page_date(year: Figure, item: Statement) -> bool:
    """On a page whose title line dates it to 2019, "next year" is 2020."""
    dated = PAGE_DATE.match(item.text)
    words = dated and YEARS_AWAY.get(int(year.value) - int(dated[1]))
    return bool(words and words.search(item.text))


def sightings(figure: Figure, evidence: Sequence[Statement]) -> Iterator[tuple[Statement, Figure, Fit]]:
    for item in evidence:
        for other in item.figures if figure.form == "version" else item.undated_figures:
            if fit := _pair_fit(figure, other, item):
                yield item, other, fit


def _pair_fit(figure: Figure, other: Figure, item: Statement) -> Fit:
    if figure.form == "version":
        return Fit.EXACT if f"{lower(other.text)}.".startswith(f"{lower(figure.text)}.") else Fit.MISSING
    if figure.symbol != other.symbol and figure.symbol.lower() == other.symbol.lower() and figure.value == other.value:
        return Fit.MISSING
    if figure.form == "period":
        inside = any(0 <= b.value - a.value < a.step for a in figure.readings for b in other.readings)
        if other.form in ("year", "period"):
            return Fit.MISSING if not inside else Fit.EXACT if other.form == "period" else Fit.ROUNDED
    # A bare number can take its unit from a column's head, but "45 people" is not 45%.
    bare = bool(figure.unit) and not any(reading.unit for reading in other.readings)
    heads = [unit for unit in item.units if figure.unit and unit.kind == figure.unit.kind] if bare else []
    # Any long text names some span of time, which need not be a column's.
    heads = [unit for unit in heads if unit.kind != "time" or unit == figure.unit]
    readings = other.readings
    if heads and not _counts_something(other, item):
        readings = readings + [reading._replace(unit=unit) for reading in readings for unit in heads]
    fit = max(_reading_fit(figure, mine, theirs, other) for mine in figure.readings for theirs in readings)
    if not fit:
        return Fit.DOUBTFUL if _lacks_head(figure, other) else fit
    if other.form == "period" and figure.form != "period" and not figure.hedge:
        fit = Fit.DOUBTFUL
    if bare and not heads and _counts_something(other, item):
        fit = Fit.DOUBTFUL
    return min(fit, _sign_fit(figure, other))


def _counts_something(figure: Figure, item: Statement) -> bool:
    noun = re.match(r" [a-z]{3,}", figure.after)
    return figure.form in ("year", "name") or bool(noun and terms(noun[0], item.written_in))


def _lacks_head(figure: Figure, other: Figure) -> bool:
    """Whether `other` may be the same amount, in a table whose "in millions" is outside the passage."""
    in_table = other.scale == 1 and other.value >= 100 and re.match(r" ?(?:[|\n\d]|$)", other.after)
    mine = figure.readings[0]
    close = (abs(other.value * scale - mine.value) <= min(mine.step / 2, mine.value / 20) for scale in (1e3, 1e6))
    return figure.scale > 1 and bool(in_table) and any(close)


def _sign_fit(figure: Figure, other: Figure) -> Fit:
    if figure.negative == other.negative:
        return Fit.EXACT
    unsigned = other if figure.negative else figure
    if unsigned.bracketed or FALL.search(unsigned.before + unsigned.after):
        return Fit.EXACT
    unit = figure.unit
    plainly = figure.negative or RISE.search(figure.before) or (unit and unit.kind in ("celsius", "fahrenheit"))
    return Fit.MISSING if plainly else Fit.DOUBTFUL


def _reading_fit(figure: Figure, mine: Reading, theirs: Reading, other: Figure | None = None) -> Fit:
    value = theirs.value
    if mine.unit and theirs.unit:
        if mine.unit.kind != theirs.unit.kind:
            return Fit.MISSING
        value *= theirs.unit.size / mine.unit.size
    elif mine.unit == SHARE and theirs.step < 0.1 and value < min(1, mine.value / 10):
        value *= 100  # A calculation gives 45.2% as 0.452.
    error = abs(value - mine.value)
    if error <= mine.value * 1e-14:
        return Fit.EXACT
    exact_by_nature = figure.form in ("name", "period") or (figure.form == "year" and not figure.hedge)
    if error > mine.value / 2 or exact_by_nature or not theirs.step or (other and other.form == "name"):
        return Fit.MISSING
    if other and other.form == "year" and (figure.form == "year" or re.search(r"\b(?:in|since|of) $", other.before)):
        return Fit.DOUBTFUL if figure.form == "year" and error <= 5 else Fit.MISSING
    fit = _rounding_fit(figure, mine, value)
    # A near miss in another unit is most likely a coincidence.
    if fit == Fit.DOUBTFUL and theirs.unit and theirs.unit != mine.unit:
        return Fit.MISSING
    # Nobody needs to round an estimate once more.
    return min(fit, Fit.DOUBTFUL) if other and other.hedge and error > mine.step / 2 else fit


def _rounding_fit(figure: Figure, mine: Reading, value: float) -> Fit:
    error = abs(value - mine.value) * (1 - 1e-9)
    share = error / mine.value
    # The zeros of 3,700 may or may not be meant.
    coarse = mine.step
    while figure.scale <= coarse <= mine.value / 10 and round(mine.value / coarse) % 10 == 0:
        coarse *= 10
    if figure.hedge in ("over", "under") and (value > mine.value) != (figure.hedge == "over"):
        return Fit.DOUBTFUL if error <= mine.step / 2 else Fit.MISSING
    if error <= mine.step / 2:
        return Fit.ROUNDED if share <= (0.2 if figure.hedge else 0.05) else Fit.DOUBTFUL
    if figure.hedge:
        coarse *= 5 if round(mine.value / coarse) % 10 == 5 and mine.value > 10 * coarse else 1
        if error <= (coarse / 2 if figure.hedge == "about" else coarse):
            return Fit.ROUNDED if share <= (0.09 if figure.hedge == "about" else 0.15) else Fit.DOUBTFUL
        return Fit.DOUBTFUL if share <= 0.03 and mine.step < coarse else Fit.MISSING
    if error <= coarse / 2 and share <= 0.015:
        return Fit.ROUNDED if share <= 0.002 else Fit.DOUBTFUL
    return Fit.DOUBTFUL if 0 < value - mine.value < mine.step * 0.999 else Fit.MISSING


def _could_follow(figure: Figure, item: Statement) -> bool:
    """Whether a missing figure is of a kind that rules cannot be sure about."""
    if figure.form == "name":
        return not any(other.form == "name" and _same_slot(figure, other) for other in item.figures)
    if figure.form == "period":
        return not any(other.form == "period" for other in item.figures)
    if figure.form == "version":
        return False
    if figure.form == "year":
        years = [other.value for other in item.figures if other.form == "year"]
        short = re.search(rf"(?:['’/]|\bfy ?){figure.value % 100:02.0f}\b", item.text, re.I)
        return bool(short or (any(abs(year - figure.value) <= 1 for year in years) and RELATIVE_TIME.search(item.text)))
    if item.written_in not in READABLE:
        # Its words for numbers and scales are unknown.
        digits = {other.value for other in item.figures}
        return figure.value <= 20 or figure.value / figure.scale in digits
    if figure.form == "words" and (figure.value <= 10 or figure.text[0] > "\u3000"):
        # The writer may have counted the items of a list.
        return not any(_same_slot(figure, other) for other in item.undated_figures)
    return False


def _same_slot(figure: Figure, other: Figure) -> bool:
    if figure.form == "name":
        return figure.before[-3:].strip() == other.before[-3:].strip()
    word = re.match(r" ?([a-zà-ÿ]{4,}|[\u4e00-\u9fff]{2})", figure.after)
    return bool(word and other.after.startswith(word[0])) or bool(figure.unit and figure.unit == other.unit)


def date_fit(date: Date, evidence: Sequence[Statement]) -> Fit:
    """A date's year is also checked as a figure, so here it only has to agree."""
    if not any(day.day or day.year for day in date.readings):
        return Fit.EXACT
    return max((_day_fit(day, item) for day in date.readings for item in evidence), default=Fit.MISSING)


def _day_fit(day: Day, item: Statement) -> Fit:
    known = [other for date in item.dates for other in date.readings]
    same_month = [o for o in known if o.month == day.month and (not day.year or not o.year or o.year == day.year)]
    if any(not day.day or other.day == day.day for other in same_month):
        return Fit.EXACT
    if item.written_in not in READABLE and not known:
        return Fit.DOUBTFUL
    if day.day and same_month and re.search(rf"\b{day.day}(?:st|nd|rd|th\b| ?日)", item.text):
        return Fit.DOUBTFUL
    dated = [other for other in known if other.day and (not day.year or other.year in (None, day.year))]
    reach = 7 if day.day else 45
    near = any(abs((o.month - day.month) * 30.5 + (o.day or 0) - (day.day or 15)) <= reach for o in dated)
    return Fit.DOUBTFUL if near and RELATIVE_TIME.search(item.text) else Fit.MISSING
