"""Finds the figures in a text, however they are spelt."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from research.evidence.numerals import (
    DECIMAL_POINT,
    HAN_DIGITS,
    HAN_SCALES,
    SCALE,
    digit_values,
    half_width,
    han_value,
    spelt_numbers,
)
from research.evidence.units import CURRENCIES, Unit, unit_after, unit_before

Hedge = Literal["about", "over", "under"]


class Reading(NamedTuple):
    """One thing that a figure can mean. `step` is the worth of its last written digit."""

    value: float
    step: float = 1
    unit: Unit | None = None


@dataclass
class Figure:
    start: int
    end: int
    readings: list[Reading]
    # A name's number is the 4 of GPT-4. A period is a decade or a century: its reading's step is its length.
    form: Literal["digits", "words", "year", "period", "name", "version"] = "digits"
    text: str = ""
    negative: bool = False
    hedge: Hedge | None = None
    # The scale word that a range's first figure shares: "3 to 5 million".
    scale: float = 1
    # The words on either side.
    before: str = field(default="", repr=False)
    after: str = field(default="", repr=False)


DIGITS = re.compile(
    r"(?P<version>\d{1,4}\.\d{1,2}(?:\.\d{1,4}){1,4}(?!\d))|(?:"
    r"\d{1,3}(?:(?:,\d\d){1,3},\d{3}|(?:,\d{3}){1,8})(?:\.\d{1,20})?|\d{1,3}(?:\.\d{3}){1,8}(?:,\d{1,20})?|"
    r"(?P<spaced>\d{1,3}(?:[ '’]\d{3}){1,8}(?:[.,]\d{1,20})?)|\d{1,30}(?:\.\d{1,20}|,\d{1,20}(?!,\d))?|(?<![\w.])\.\d{1,20}"
    r")(?!\d)|\d{1,30}"
)
_H, _S = "".join(HAN_DIGITS), "".join(HAN_SCALES)
NOT_A_UNIT = r"(?!米|克|瓦|分[之点比]|字节)"
HAN = re.compile(
    rf"(?<![\d.,])(?:\d[\d,]{{0,15}}(?:\.\d{{1,9}})? ?[多余]?(?:[{_S}]{NOT_A_UNIT}){{1,3}}){{1,4}}(?:\d{{1,4}}(?![\d.,%年]))?"
    rf"|[{_H}十](?:[{_H}]|[{_S[:7]}]{NOT_A_UNIT}){{0,20}}(?:点[{_H}]{{1,6}}[万亿]{{0,2}})?"
)
SCALE_WORD = re.compile(rf"[ -]?({'|'.join(sorted(SCALE, key=len, reverse=True))})(?![^\W\d_])")
SCALE_LETTER = re.compile(r"( ?)(k|mm|m|b|t|mil|bil)(?![^\W_])")
LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "mil": 1e6, "b": 1e9, "bil": 1e9, "t": 1e12}
EXPONENT = re.compile(r"e([-+]?\d\d?)(?!\w)| ?[x×*] ?10(?:\^|\*\*)([-−]?\d\d?)| ?[x×] ?10(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})")
SUPERSCRIPTS = str.maketrans("⁻−⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
DECADE = re.compile(r"['’]?s\b|er\b|年代")
CENTURY = re.compile(r"(?:st|nd|rd|th|\.|e)?[ -]?(?:centur(?:y|ies)|jahrhundert|siècle|世纪|世紀)")
RANGE = re.compile(r" ?(?:[-–—~/至到]|to|and|or|bis|und|a|y|à|et|auf) ?")
MINUS = re.compile(r"(?:(?:^|[\s(\[=:：，|~≈\u4e00-\u9fff])[-–]|(?<![\d%])−|\bminus |\bnegative |零下|负)$")
NOT_MINUS = re.compile(r"[\d%] [-–]$|\n[-–]$|[年月日万亿元][-–]$")
NAME = re.compile(r"(?:[A-Za-z_]|[A-Z][A-Za-z]*-|[A-Za-z]\d+\.)$")
HEDGES = re.compile(
    r"(?:(?P<under>\b(?:nearly|almost|under|below|less than|fewer than|up to|at most|no more than|within|fast|knapp|unter|bis zu"
    r"|casi|menos de|presque|près de)|[<≤近]|不到|不足|低于|不超过)"
    r"|(?P<over>\b(?:over|above|more than|at least|exceed\w*|upwards of|greater than|topp\w+|surpass\w*|über|mehr als"
    r"|mindestens|más de|plus de)|[>≥超逾]|超过了?|至少|高于|突破了?)"
    r"|(?P<about>\b(?:about|around|roughly|approx\w*\.?|some|estimated|close to|near|circa|ca?\.|etwa|rund|ungefähr"
    r"|unos|unas|alrededor de|cerca de|aproximadamente|environ)|[~≈约約]|约[为有]|接近)) ?(?:a |us)?$"
)
HEDGE_AFTER = re.compile(r"(?P<over>\+|[多余]|以上|-plus| or more)|(?P<about>左右| or so)")
FOOTNOTE = re.compile(r"\[\d{1,3}\]|https?://\S+")


def lower(text: str) -> str:
    """Half-width and lower-case, without moving any character."""
    return half_width(text).replace("İ", "I").lower()


def find_figures(text: str, languages: Collection[str], *, marks: str = "") -> list[Figure]:
    """`languages` are those whose number words count. `marks` are the possible decimal marks, if they are known."""
    marks = marks or ("." if DECIMAL_POINT.issuperset(languages) else ".,")
    low = FOOTNOTE.sub(lambda match: " " * len(match[0]), lower(text))
    found = list(_han(low))
    rest = _without(low, found)
    found += _digits(rest, half_width(text), marks)
    rest = _without(low, found := sorted(found, key=lambda figure: figure.start))
    found += [Figure(s, e, [Reading(value, step)], "words") for s, e, value, step in spelt_numbers(rest, languages)]
    found.sort(key=lambda figure: figure.start)
    for figure in found:
        _read_surroundings(figure, low)
        figure.text = text[figure.start : figure.end].strip()
    for first, second in pairwise(found):
        if second.start - first.end < 6 and RANGE.fullmatch(low, first.end, second.start):
            _share_in_range(first, second, low[first.end : second.start])
    return found


def _without(text: str, figures: list[Figure]) -> str:
    letters = list(text)
    for figure in figures:
        letters[figure.start : figure.end] = "\x00" * (figure.end - figure.start)
    return "".join(letters)


def _han(text: str) -> Iterator[Figure]:
    for match in HAN.finditer(text):
        numeral = re.sub(r"[ 多余]", "", match[0])
        figure = Figure(*match.span(), [Reading(*han_value(numeral))], "digits" if numeral[0].isdigit() else "words")
        figure.hedge = "over" if re.search("[多余]", match[0]) else None
        figure.scale = han_value("1" + scale[0])[0] if (scale := re.search("[万萬亿億]+$", numeral)) else 1
        yield figure


def _digits(text: str, cased: str, marks: str) -> Iterator[Figure]:
    end = 0
    for match in DIGITS.finditer(text):
        start, digits = match.start(), match[0]
        if start < end:
            continue
        if match["version"]:
            major, minor, *_ = digits.split(".")
            yield Figure(*match.span(), [Reading(float(f"{major}.{minor}"), 0), Reading(float(major), 0)], "version")
            continue
        figure = Figure(*match.span(), [Reading(*reading) for reading in digit_values(digits, marks)])
        if match["spaced"] or (marks != ",." and re.fullmatch(r"\d+,(?:\d\d?|\d{4,})", digits)):
            # "in May 12 300 came" and a table's "3,45" hold two numbers.
            figure.readings += [
                Reading(float(part.replace(",", ".")))
                for part in re.split(r"[ '’]" if match["spaced"] else ",", digits)
            ]
        if NAME.search(cased, max(start - 12, 0), start) and not unit_before(text, start)[0]:
            figure.form = "name"
        _apply_scale(figure, text, cased)
        if figure.end == match.end() and figure.form == "digits" and re.fullmatch(r"1\d{3}|20\d\d|2100", digits):
            figure.form = "year"
        end = figure.end
        yield figure


def _apply_scale(figure: Figure, text: str, cased: str) -> None:
    plain = figure.readings
    if match := EXPONENT.match(text, figure.end):
        figure.scale, figure.end = 10.0 ** int(match[match.lastindex or 1].translate(SUPERSCRIPTS)), match.end()
    scales = [1.0]
    for _ in range(2):  # mil millones
        if match := SCALE_WORD.match(text, figure.end):
            figure.scale, figure.end = figure.scale * SCALE[match[1]], match.end()
            # A German Billion is a million millions, and "$5 mil" is no Spanish thousand.
            scales = [1.0, 1000.0] if match[1] == "mil" or cased[match.start(1) : match.end()] == "Billion" else [1.0]
    figure.readings = [Reading(r.value * figure.scale * s, r.step * figure.scale * s) for s in scales for r in plain]
    if figure.scale == 1 and (match := SCALE_LETTER.match(text, figure.end)):
        scale = LETTERS[match[2]]
        scaled = [Reading(reading.value * scale, reading.step * scale) for reading in plain]
        money = unit_before(text, figure.start)[0]
        # Without a currency, 5m may be metres and 4K a screen.
        unit = unit_after(text, figure.end)[0]
        figure.readings = (
            scaled
            if money
            else scaled
            + [reading._replace(unit=unit) for reading in plain if unit or (not match[1] and match[2] == "t") or match[1]]
        )
        figure.scale, figure.end = scale, match.end()


def _read_surroundings(figure: Figure, text: str) -> None:
    first = figure.readings[0].value
    if figure.form != "name" and (match := CENTURY.match(text, figure.end)) and first <= 30:
        figure.form, figure.end = "period", match.end()
        figure.readings = [Reading((first - 1) * 100, 100)]
    elif first % 10 == 0 and (figure.form == "year" or 10 <= first < 100) and (match := DECADE.match(text, figure.end)):
        starts = [first] if figure.form == "year" else [1900 + first, 1800 + first, 2000 + first]
        figure.readings = [Reading(start, 100 if start % 100 == 0 else 10) for start in starts] + figure.readings
        figure.form, figure.end = "period", match.end()
    else:
        front, start = unit_before(text, figure.start)
        back, end = unit_after(text, figure.end)
        if figure.form == "year" and back and back.kind == "time" and not front:
            back, end = None, figure.end
        window = text[
            max(figure.start - 10, 0) : start
            + (text[figure.start - 1 : figure.start] in ("-", "−") and start < figure.start)
        ]
        signed = text[start : figure.start].endswith(("-", "−")) or (
            MINUS.search(window) and not NOT_MINUS.search(window)
        )
        figure.negative = bool(signed) and figure.form != "year"
        figure.start, figure.end = start, figure.end if front else end
        if unit := front or back:
            figure.readings = [reading._replace(unit=reading.unit or unit) for reading in figure.readings]
            figure.form = "digits" if figure.form == "year" else figure.form
    figure.before, figure.after = text[max(figure.start - 60, 0) : figure.start], text[figure.end : figure.end + 40]
    if match := HEDGES.search(figure.before[-20:]) or HEDGE_AFTER.match(figure.after):
        figure.hedge = "over" if match.lastgroup == "over" else "under" if match.lastgroup == "under" else "about"
    if figure.negative and figure.before.endswith(("-", "−", "–")):
        figure.start -= 1


def _share_in_range(first: Figure, second: Figure, dash: str) -> None:
    low, high = first.readings[0], second.readings[0]
    if (
        first.form == "year"
        and second.form == "digits"
        and high.value < 100
        and not high.unit
        and len(dash.strip()) == 1
    ):
        size = 100 if len(second.text) > 1 else 10
        year = low.value - low.value % size + high.value
        second.form, second.readings = "year", [Reading(year + (size if year < low.value else 0)), high]
        return
    if first.form == "year" or second.form == "year":
        return
    if first.scale == 1 != second.scale and low.value * second.scale <= high.value * 10:
        scaled = [Reading(r.value * second.scale, r.step * second.scale, r.unit or high.unit) for r in first.readings]
        first.readings = scaled + first.readings
    elif not low.unit and high.unit:
        first.readings = [reading._replace(unit=high.unit) for reading in first.readings] + first.readings
    if low.unit and low.unit.kind in CURRENCIES and not high.unit:
        second.readings = [reading._replace(unit=low.unit) for reading in second.readings] + second.readings
    second.hedge = second.hedge or first.hedge
