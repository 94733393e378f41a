"""Dates as people write them."""

import re
from contextlib import suppress
from datetime import date, time

# English, German, Spanish and French.
MONTH_NAMES = [
    "january januar jänner enero janvier",
    "february februar febrero février",
    "march märz mrz marzo mars",
    "april abril avril",
    "may mai mayo",
    "june juni junio juin",
    "july juli julio juillet",
    "august agosto août",
    "september septiembre septembre",
    "october oktober octubre octobre",
    "november noviembre novembre",
    "december dezember diciembre décembre",
]
MONTHS = {
    name[:length]: number
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
YEAR, WEEKDAY = r"(?P<y>\d{4}|\d\d)", r"(?:[^\W\d]+\.?,? )?"
NUMERIC = re.compile(rf"(?P<d>\d\d?)(?P<mark>[./-]) ?(?P<m>\d\d?)(?P=mark) ?{YEAR}(?!\d)")
SPELLINGS = [
    re.compile(r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?!\d)(?: ?日)?"),
    re.compile(rf"{WEEKDAY}(?P<d>\d\d?)(?:st|nd|rd|th|\.| de\b)?[ /-]?(?P<m>[^\W\d]+)(?:\.|,| de)?[ /-]?{YEAR}(?!\d)"),
    re.compile(rf"{WEEKDAY}(?P<m>[^\W\d]+)\.?[ -](?P<d>\d\d?)(?:st|nd|rd|th)?,?[ -](?P<y>\d{{4}})(?!\d)"),
    NUMERIC,
]
CLOCK = re.compile(r"(?:t|,? )(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]m)? ?(z|utc|[-+]\d\d:?\d\d)?")


def leading_date(text: str) -> tuple[list[date | None], str]:
    """The date at the start, read day first and month first, and the rest of the text."""
    text = text.lower()
    for spelling in SPELLINGS:
        if found := spelling.match(text):
            year, day = int(found["y"]), int(found["d"])
            if len(found["y"]) == 2:
                year += 2000 if year < 69 else 1900
            month = int(found["m"]) if found["m"].isdecimal() else MONTHS.get(found["m"], 0)
            first = calendar_date(year, month, day)
            # Nobody writes the month first with points.
            swaps = spelling is NUMERIC and found["mark"] != "."
            return [first, calendar_date(year, day, month) if swaps else first], text[found.end() :]
    return [None, None], text


def calendar_date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None


def read_date(text: str) -> tuple[str | None, str | None]:
    """A whole cell as ISO text, read day first and month first."""
    days, rest = leading_date(text) if len(text) < 50 else ([None, None], "")
    clock = read_clock(rest)
    first, second = (day.isoformat() + clock if day and clock is not None else None for day in days)
    return first, second


def read_clock(text: str) -> str | None:
    if not text:
        return ""
    if found := CLOCK.fullmatch(text):
        hour, minute, second, fraction, half, zone = found.groups("")
        with suppress(ValueError):
            clock = time(int(hour) % 12 + 12 * (half == "pm") if half else int(hour), int(minute), int(second or 0))
            rest = fraction.rstrip("0").rstrip(".") + zone.replace("utc", "z").upper()
            # Spreadsheets add midnight to plain dates.
            return "" if clock == time() and not rest else f"T{clock}{rest}"
    return None


def sure_date(text: str) -> date | None:
    """The date that a text starts with, unless it can be read in two ways."""
    days = set(filter(None, leading_date(text.strip()[:50])[0]))
    return days.pop() if len(days) == 1 else None
