"""Finds the figures in a text, however they are spelt, with the unit, sign and hedge around each."""

import re
from collections.abc import Collection
from itertools import pairwise

from research.text.quantities.digits import Figure, Reading, digit_figures, han_figures
from research.text.quantities.numerals import DECIMAL_POINT, half_width, lower, roman_value, spelt_numbers
from research.text.quantities.units import CURRENCIES, SHARE, symbol_after, unit_after, unit_before

NO_FIGURE = re.compile(r"\[\d{1,3}\]|https?://\S+|(?<=\d):00\b")
DECADE = re.compile(r"['’]?s\b|ern?\b| ?年代")
DECADE_BEFORE = re.compile(r"(?:años|années|década del?|anos|anni) $")
ROMAN = re.compile(r"\b(?=[IVXL]{2}|[VX]\b)(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?=e?\b)")
CENTURY = re.compile(r"(?:st|nd|rd|th|\.|e)?[ -]?(?:centur(?:y|ies)|jahrhundert|siècle|世纪|世紀)")
AFTERNOON = re.compile(r"(?::\d\d| {3})? ?p\.?m\b")
RANGE = re.compile(r" ?(?:[-–—~/至到]|to|and|or|bis|und|a|y|à|et|auf) ?")
RATIO = re.compile(r"/| (?:in|out of|of|in every|out of every|von|de cada|sur) ")
MINUS = re.compile(r"(?:(?:^|[\s(\[=:：，|~≈为是至到了约达率长])[-–]|(?<![\d%])−|\bminus |\bnegative |零下|负)$")
DASH = re.compile(r"[\d%] [-–]$|\n[-–]$|[年月日万亿元][-–]$")
HEDGE_BEFORE = re.compile(
    r"(?:(?P<under>\b(?:nearly|almost|under|below|(?:less|fewer|no more) than|up to|at most|within|knapp|unter|bis zu"
    r"|casi|menos de|presque)|[<≤近]|不到|不足|低于|不超过)"
    r"|(?P<over>\b(?:over|above|(?:more|greater) than|at least|exceed\w*|upwards of|topp\w+|surpass\w*|über|mehr als"
    r"|mindestens|más de|plus de)|[>≥超逾]|超过了?|至少|高于|突破了?)"
    r"|(?P<about>\b(?:about|around|roughly|approx\w*\.?|some|estimated|close to|near|circa|ca?\.|etwa|rund|fast"
    r"|ungefähr|unos|unas|alrededor de|cerca de|aproximadamente|environ|près de)|[~≈约約]|约[为有占]|接近)"
    r") ?(?:a |us)?$"
)
# A table's head gives the scale of all its figures: "in millions", "(USD bn)", "单位：万元".
SCALE_NAMES = {
    "thousands|tsd|['’]000|千(?=元|美元)": 1e3,
    "万(?=[元美人吨辆台)])": 1e4,
    "millions?|mn|mio|millionen|millones|百万|(?<=[$€£])m": 1e6,
    "亿": 1e8,
    "billions?|bn|mrd|milliarden|十亿|(?<=[$€£])b": 1e9,
}
HEAD = r"(?=[i(,单])(?:\bin |[(,] ?(?:us\$|[$€£]|usd|eur|dollars)? ?|单位[:：] ?)(?:%s)(?![a-z])"
HEAD_SCALES = {re.compile(HEAD % names): scale for names, scale in SCALE_NAMES.items()}
ANY_SCALE = re.compile(HEAD % "|".join(SCALE_NAMES))
HEDGE_AFTER = re.compile(r"(?P<over>\+|[多余]|以上|-plus| or more)|(?P<about>左右| or so)")


def find_figures(text: str, languages: Collection[str], *, marks: str = "") -> list[Figure]:
    """`languages` are those whose number words count. `marks` are the possible decimal marks, if they are known."""
    marks = marks or ("." if DECIMAL_POINT.issuperset(languages) else ".,")
    low = NO_FIGURE.sub(lambda match: " " * len(match[0]), lower(text))
    cased = half_width(text)
    found = [] if low.isascii() else list(han_figures(low))
    found += digit_figures(_without(low, found), cased, marks)
    spelt = spelt_numbers(_without(low, found), languages)
    found += [Figure(start, end, [Reading(value, step)], "words") for start, end, value, step in spelt]
    romans = (match for match in ROMAN.finditer(text) if match[0] and low[match.start()] != " ")
    found += [Figure(*match.span(), [Reading(roman_value(match[0]))], "name") for match in romans]
    found.sort(key=lambda figure: figure.start)
    for figure in found:
        if not _read_period(figure, low):
            _read_sign_and_unit(figure, low, cased)
        _read_context(figure, low)
        figure.text = text[figure.start : figure.end].strip()
    _read_head_scales(found, low)
    for first, second in pairwise(found):
        between = low[first.end : second.start]
        if RANGE.fullmatch(between):
            _read_range(first, second, between)
        if RATIO.fullmatch(between) and first.value < second.value <= 100:
            for figure in (first, second):
                figure.readings.append(Reading(100 * first.value / second.value, 1, SHARE))
    return found


def _without(text: str, figures: list[Figure]) -> str:
    parts, done = [], 0
    for figure in sorted(figures, key=lambda figure: figure.start):
        if figure.end > done:
            parts += [text[done : figure.start], "\x00" * (figure.end - max(figure.start, done))]
            done = figure.end
    return "".join(parts) + text[done:]


def _read_period(figure: Figure, text: str) -> bool:
    value = figure.value
    century, decade = CENTURY.match(text, figure.end), DECADE.match(text, figure.end)
    before = text[max(figure.start - 12, 0) : figure.start]
    if 0 < value <= 30 and (century or before.endswith(("siglo ", "siglos "))):
        figure.readings = [Reading((value - 1) * 100, 100), *figure.readings]
    elif value % 10 == 0 and (figure.form == "year" or 10 <= value < 100) and (decade or DECADE_BEFORE.search(before)):
        starts = [value] if figure.form == "year" else [1900 + value, 1800 + value, 2000 + value, value]
        figure.readings = [Reading(start, 100 if start % 100 == 0 else 10) for start in starts]
    else:
        return False
    figure.form, figure.end = "period", ending.end() if (ending := century or decade) else figure.end
    return True


def _read_sign_and_unit(figure: Figure, text: str, cased: str) -> None:
    if 1 <= figure.value < 12 and AFTERNOON.match(text, figure.end):
        figure.readings.append(Reading(figure.value + 12))
    front, start = unit_before(text, figure.start)
    back, end = unit_after(text, figure.end, cased)
    if symbol := symbol_after(cased, figure.end):
        figure.symbol = symbol
        figure.end += 0 if back else len(symbol) + (cased[figure.end] in " -")
    # "In 2019 days were warm" is no span of time.
    if unit := front or (None if figure.form == "year" and back and back.kind == "time" else back):
        figure.readings = [reading._replace(unit=reading.unit or unit) for reading in figure.readings]
        figure.form = "digits" if figure.form == "year" else figure.form
        figure.end = figure.end if front else end
    before = text[max(start - 10, 0) : start]
    signed = bool(MINUS.search(before)) and not DASH.search(before) and figure.form != "year"
    figure.negative = signed or text[start : figure.start].endswith(("-", "−"))
    figure.start = start - (signed and before[-1] in "-−–")


def _read_context(figure: Figure, text: str) -> None:
    figure.before, figure.after = text[max(figure.start - 60, 0) : figure.start], text[figure.end : figure.end + 40]
    if match := HEDGE_BEFORE.search(figure.before[-20:]) or HEDGE_AFTER.match(figure.after):
        figure.hedge = match.lastgroup


def _read_head_scales(figures: list[Figure], text: str) -> None:
    bare = [f for f in figures if f.scale == 1 and f.form in ("digits", "year") and f.unit != SHARE]
    heads = HEAD_SCALES if bare and ANY_SCALE.search(text) else {}
    scales = [scale for pattern, scale in heads.items() if pattern.search(text)]
    for figure in bare:
        figure.head_scale = scales[0] if len(scales) == 1 else 1
        figure.readings += [Reading(r.value * s, r.step * s, r.unit) for s in scales for r in figure.readings]


def _read_range(first: Figure, second: Figure, between: str) -> None:
    """The ends of a range share what only one of them spells out: 2019-20, 3 to 5 million, $3-5."""
    low, high = first.readings[0], second.readings[0]
    if first.form == "year" and re.fullmatch(r"\d\d?", second.text) and between.strip() in "-–—/":
        size = 10 ** len(second.text)
        year = low.value - low.value % size + high.value
        second.form, second.readings = "year", [Reading(year + (size if year <= low.value else 0))]
        if " " in between or second.readings[0].value > low.value + 20:
            second.readings.append(high)
    if second.form == "year":
        return
    if low.unit and low.unit.kind in CURRENCIES and not high.unit:
        second.readings = [reading._replace(unit=low.unit) for reading in second.readings]
    scale = second.scale if first.scale == 1 else 1
    if scale > 1 or (high.unit and not low.unit):
        shared = [Reading(r.value * scale, r.step * scale, r.unit or high.unit) for r in first.readings]
        # "From 800 to 1.2 million" may mean just 800.
        first.readings = first.readings + shared if first.form == "year" else shared + first.readings
    first.symbol = first.symbol or second.symbol
    second.hedge = second.hedge or first.hedge
