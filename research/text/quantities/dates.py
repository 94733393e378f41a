"""Finds dates that name a month, in any order and in the main languages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from research.text.quantities.numerals import WORD, han_value, lower, words_in

MONTH_NAMES = (
    "january jan januar jänner enero janvier janeiro gennaio januari января январь январе",
    "february feb februar febrero février fevereiro febbraio februari февраля февраль феврале",
    "march mar märz mär marzo mars março maart марта март марте",
    "april apr abril avril aprile апреля апрель апреле",
    "may mai mayo maio maggio mei мая май мае",
    "june jun juni junio juin junho giugno июня июнь июне",
    "july jul juli julio juillet julho luglio июля июль июле",
    "august aug agosto août augustus августа август августе",
    "september sep sept septiembre setiembre septembre setembro settembre сентября сентябрь сентябре",
    "october oct oktober okt octubre octobre outubro ottobre октября октябрь октябре",
    "november nov noviembre novembre novembro ноября ноябрь ноябре",
    "december dec dezember dez diciembre décembre dezembro dicembre декабря декабрь декабре",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
_CALLED = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "ru": "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
}

DAY = r"(?:3[01]|[12]\d|0?[1-9])"
ENDING = r"(?:st|nd|rd|th|er|º)?"
YEAR = r"(?P<year>[12]\d{3})(?!\d|[.,]\d{3}|s\b)"
MONTH = r"(?:1[0-2]|0?[1-9])"
UNTIL = r" ?(?:[-–—&]|to|and|through|bis|und|al|y|au) ?"
DAY_BEFORE = re.compile(
    rf"(?<![\d.,:$])(?:(?P<other>{DAY}){ENDING}\.?{UNTIL})?(?P<day>{DAY}){ENDING}(?:\. ?| of | de |[ -])$"
)
DAY_AFTER = re.compile(
    rf"\.? (?:the )?(?P<day>{DAY}){ENDING}(?:{UNTIL}(?P<other>{DAY}){ENDING})?(?![\w%]|[.,:]\d(?!\d{{3}}))"
)
YEAR_AFTER = re.compile(rf"\.?(?:, ?| of | del? |[ -]){YEAR}")
YEAR_BEFORE = re.compile(r"(?<!\d)(?P<year>[12]\d{3}),? $")
HAN = "[〇零一二三四五六七八九十]"
NUMERIC = re.compile(
    rf"(?=\d|{HAN})"  # Spares trying every branch at every letter.
    rf"(?<![\d.,])(?:(?P<year>[12]\d{{3}})(?P<mark>[-/.])(?P<month>{MONTH})(?P=mark)(?P<day>{DAY})(?!\d)"
    rf"|(?P<a>{DAY})(?P<sep>[-/.])(?P<b>{DAY})(?P=sep)(?P<last>[12]\d{{3}}|(?<=/)\d\d|(?<=\d\d\.\d\d\.)\d\d)(?!\.?\d)"
    rf"|(?:(?P<nian>\d{{4}}|{HAN}{{4}}) ?[年년] ?)?(?P<yue>{MONTH}|{HAN}{{1,2}}) ?[月월]"
    rf"(?: ?(?P<ri>{DAY}|{HAN}{{1,3}}) ?[日号일])?"
    r"|(?P<iso>[12]\d{3})-(?P<padded>0[1-9])(?![\d-]))"
)


class Day(NamedTuple):
    year: int | None
    month: int
    day: int | None


@dataclass
class Date:
    """03/04/2020 has two readings, of which one must hold. A month alone is a date too."""

    start: int
    end: int
    text: str
    readings: list[Day]


def find_dates(text: str) -> list[Date]:
    low = lower(text)
    spans = [(*match.span(), days) for match in NUMERIC.finditer(low) if (days := _numeric(match))]
    spans += () if MONTHS.keys().isdisjoint(words_in(low)) else _named(low, text)
    return [Date(start, end, text[start:end], days) for start, end, days in sorted(spans, key=lambda span: span[0])]


def _numeric(match: re.Match[str]) -> list[Day]:
    if match["year"]:
        return [Day(int(match["year"]), int(match["month"]), int(match["day"]))]
    if match["iso"]:
        # 2004-05 is more often a season than a month.
        season = int(match["padded"]) == int(match["iso"]) % 100 + 1
        return [] if season else [Day(int(match["iso"]), int(match["padded"]), None)]
    if match["yue"]:
        year, month, day = (int(han_value(part)[0]) if part else None for part in match.group("nian", "yue", "ri"))
        return [Day(year, month, day)] if month and month <= 12 else []
    a, b, last = int(match["a"]), int(match["b"]), int(match["last"])
    years = [last] if last > 99 else [2000 + last, 1900 + last]
    orders = [(b, a)] if match["sep"] == "." else [(b, a), (a, b)]
    return [Day(year, month, day) for year in years for month, day in orders if month <= 12]


def _named(low: str, text: str) -> Iterator[tuple[int, int, list[Day]]]:
    for word in WORD.finditer(low):
        if word[0] not in MONTHS:
            continue
        start, end = word.span()
        front = DAY_BEFORE.search(low, max(start - 24, 0), start)
        back = DAY_AFTER.match(low, end)
        # In "rose by 5. May 12 was..." the day is the one behind.
        days = back if back and (not front or YEAR_AFTER.match(low, back.end()) or "." in front[0]) else front
        if days:
            start, end = min(start, days.start()), max(end, days.end())
        year = YEAR_AFTER.match(low, end) or (
            days is back and days and YEAR_BEFORE.search(low, max(start - 7, 0), start)
        )
        if text[word.start()].islower() and word[0] in ("may", "march", "mar") and not year:
            continue
        if year:
            start, end = min(start, year.start()), max(end, year.end())
        numbers: list[int | None] = [int(day) for day in days.group("day", "other") if day] if days else []
        for day in numbers or [None]:
            yield start, end, [Day(int(year["year"]) if year else None, MONTHS[word[0]], day)]


def month_name(month: int, language: str) -> str:
    """Its number, where the language's names are not known."""
    return _CALLED[language].split()[month - 1] if language in _CALLED else str(month)
