"""What a figure is, and the ones that are written in digits or Chinese numerals, with their scale."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from research.text.quantities.numerals import HAN_DIGITS, HAN_SCALES, SCALE, digit_values, han_value
from research.text.quantities.scripts import LEVEL, RAISED
from research.text.quantities.units import SHARE, Unit, symbol_after, unit_after, unit_before


class Reading(NamedTuple):
    """One thing that a figure can mean. `step` is the worth of its last written digit."""

    value: float
    step: float = 1
    unit: Unit | None = None


@dataclass
class Figure:
    start: int
    end: int
    # The likeliest comes first.
    readings: list[Reading]
    # A name's number is the 4 of GPT-4. A period is a decade or a century, and its step is its length.
    form: Literal["digits", "words", "year", "period", "name", "version"] = "digits"
    text: str = ""
    negative: bool = False
    # "about", "over" or "under"
    hedge: str | None = None
    scale: float = 1
    # That of its table's head, such as "in millions".
    head_scale: float = 1
    # The symbol of its unit, in the case that it was written in.
    symbol: str = ""
    # The text on either side, in lower case.
    before: str = ""
    after: str = ""

    @property
    def value(self) -> float:
        return self.readings[0].value

    @property
    def unit(self) -> Unit | None:
        return self.readings[0].unit

    @property
    def bracketed(self) -> bool:
        """As accounts write a negative amount."""
        return self.before.endswith(("(", "( ")) and self.after.startswith((")", " )"))


DIGITS = re.compile(
    r"""(?=[\d.])  # Spares trying every branch at every letter.
    (?: (?P<version> \d{1,4} \.\d{1,2} (?:\.\d{1,4}){1,4} (?!\d) )
    | (?: \d{1,3} (?: (?:,\d\d){1,3},\d{3} | (?:,\d{3}){1,8} ) (?:\.\d{1,20})?  # 12,50,000 and 1,200.5
        | \d{1,3} (?:\.\d{3}){1,8} (?:,\d{1,20})?                               # 1.200,5
        | (?P<spaced> \d{1,3} (?:[ '’]\d{3}){1,8} (?:[.,]\d{1,20})? )
        | \d{1,30} (?: \.\d{1,20} | ,\d{1,20}(?!,\d) )?
        | (?<![\w.)\]"”%]) \.\d{1,20}
      ) (?!\d)
    | \d{1,30} )""",
    re.VERBOSE,
)
NAME = re.compile(r"(?:[A-Za-z_]|[A-Z][A-Za-z]*-|[A-Za-z]\d+\.)$")
YEAR = re.compile(r"1\d{3}|20\d\d|2100")
SCALE_WORD = re.compile(rf"[ -]?({'|'.join(sorted(SCALE, key=len, reverse=True))})(?![^\W\d_])")
SCALE_LETTER = re.compile(r" ?(k|mm|m|b|t|bil)(?![^\W_]|[-'’/]\w)")
LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "bil": 1e9, "t": 1e12}
POWER = re.compile(f"⁻?[{RAISED}]{{1,2}}")
EXPONENT = re.compile(rf"e([-+]?\d\d?)(?!\w)| ?[x×*] ?10\*\*([-−]?\d\d?)| *[x×*] *10({POWER.pattern})")

_DIGIT = f"[{''.join(HAN_DIGITS)}]"
# The 千 of 千米 belongs to the unit.
_SCALE = rf"[{''.join(HAN_SCALES)}](?!(?<=[千兆])[米克瓦字]|(?<=百)分[之点比])"
HAN = re.compile(
    rf"(?<![\d.])(?<!\d,)(?:\d[\d,]{{0,15}}(?:\.\d{{1,9}})? ?[多余]?(?:{_SCALE}){{1,3}}){{1,4}}"
    r"(?:\d{4}(?![\d.,%年]))?"
    rf"|(?:{_DIGIT}|十|(?<=分之)百)(?:{_DIGIT}|[多余]?{_SCALE}){{0,20}}(?:点{_DIGIT}{{1,6}}[万亿]{{0,2}})?"
)


def han_figures(text: str) -> Iterator[Figure]:
    for match in HAN.finditer(text):
        numeral = re.sub(r"[ 多余]", "", match[0])
        figure = Figure(*match.span(), [Reading(*han_value(numeral))], "digits" if numeral[0].isdigit() else "words")
        figure.hedge = "over" if re.search("[多余]", match[0]) else None
        figure.scale = han_value(scale[0])[0] if (scale := re.search("[万萬亿億]+$", numeral)) else 1
        if re.fullmatch(f"{_DIGIT}{{4}}", numeral):
            figure.form = "year"
        elif figure.value < 10 and text.startswith("成", figure.end):
            figure.readings.append(Reading(figure.value * 10, 10, SHARE))
        yield figure


def digit_figures(text: str, cased: str, marks: str) -> Iterator[Figure]:
    """`text` is `cased` in lower case. `marks` are those that may be the decimal mark in "1.200"."""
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
        # A table's "12 300" or "3,45" may be two numbers.
        if match["spaced"] or (marks == "." and re.fullmatch(r"\d+,(?:\d\d?|\d{4,})", digits)):
            parts = re.split("[ '’]" if match["spaced"] else ",", digits)
            figure.readings += [Reading(float(part.replace(",", "."))) for part in parts]
        if NAME.search(cased, max(start - 12, 0), start) and not unit_before(text, start)[0]:
            figure.form = "name"
        _read_scale(figure, text, cased)
        if figure.scale == 1 and figure.form == "digits" and YEAR.fullmatch(digits):
            figure.form = "year"
        end = figure.end
        yield figure


def _read_scale(figure: Figure, text: str, cased: str) -> None:
    if 0 < figure.value <= 10 and (match := POWER.match(text, figure.end)):
        power = figure.value ** int(match[0].translate(LEVEL))
        figure.readings, figure.end = [Reading(power, min(power, 1))], match.end()
    bare = figure.readings
    if match := EXPONENT.match(text, figure.end):
        figure.scale, figure.end = 10.0 ** int(match[match.lastindex or 1].translate(LEVEL)), match.end()
    ambiguous = False
    for _ in range(2):  # mil millones
        if match := SCALE_WORD.match(text, figure.end):
            figure.scale, figure.end = figure.scale * SCALE[match[1]], match.end()
            # A German Billion is a million millions, and "$5 mil" is no Spanish thousand.
            ambiguous = match[1] == "mil" or (cased.startswith("Billion", match.start(1)) and match[1] == "billion")
    figure.readings = _times(bare, figure.scale) + (_times(bare, figure.scale * 1000) if ambiguous else [])
    if figure.scale == 1 and (match := SCALE_LETTER.match(text, figure.end)):
        figure.readings = _times(bare, LETTERS[match[1]])
        figure.symbol = symbol_after(cased, figure.end)
        # Without a currency, 5m may be metres and "5 B" anything.
        unit = unit_after(text, figure.end, cased)[0]
        if not unit_before(text, figure.start)[0] and (unit or match[0] in (" b", " k", " t", "t")):
            figure.readings += [reading._replace(unit=unit) for reading in bare]
        figure.scale, figure.end = LETTERS[match[1]], match.end()


def _times(readings: list[Reading], scale: float) -> list[Reading]:
    return [Reading(reading.value * scale, reading.step * scale) for reading in readings]
