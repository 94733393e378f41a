"""Dates and times in the formats of their cells."""

import re
from datetime import date, datetime, time, timedelta

from research.reading.tables.dates import MONTH_NAMES
from research.reading.text import one_line

BUILT_IN_DATES = {15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm"}
BUILT_IN_DATES |= {21: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss"}
DATE_PART = re.compile(r'"[^"]*"|\\.|[_*].|\[[^]]*\]|am/pm|y+|m+|d+|h+|s+|.', re.I)
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def shown_date(value: date | time | timedelta, code: str | int) -> str:
    """anydoc would make a whole day of "Mar-24". Empty for a format that follows the reader's country."""
    pattern = BUILT_IN_DATES.get(code, "") if isinstance(code, int) else code.partition(";")[0]
    moment, parts = moment_of(value), DATE_PART.findall(pattern)
    known = date_parts(moment, is_twelve_hour="am/pm" in pattern.lower())
    letters = ["", *(part.strip("[")[0].lower() for part in parts if re.match(r"\[?[ymdhs]+\]?$", part, re.I)), ""]
    words, seen = [], 0
    for part in parts:
        if (key := part.lower()) in known or key[0] in "ymdhs":
            seen += key != "am/pm"
            # Beside hours or seconds, it is minutes.
            if key in ("m", "mm") and (letters[seen - 1] == "h" or letters[seen + 1] == "s"):
                key = key.replace("m", "n")
            words.append(known.get(key[:4], known.get(key, "")))
        elif part[0] not in "[_*":
            words.append(part.strip('"').removeprefix("\\"))
    return one_line("".join(words))


def moment_of(value: date | time | timedelta) -> datetime:
    if isinstance(value, timedelta):
        return SPREADSHEET_EPOCH + value
    if isinstance(value, time):
        return datetime.combine(SPREADSHEET_EPOCH, value)
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def date_parts(moment: datetime, *, is_twelve_hour: bool) -> dict[str, str]:
    seconds = round((moment - SPREADSHEET_EPOCH).total_seconds())
    hour = (moment.hour % 12 or 12) if is_twelve_hour else moment.hour
    counts = {"d": moment.day, "m": moment.month, "h": hour, "n": moment.minute, "s": moment.second}
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    month, weekday = MONTH_NAMES[moment.month - 1].split()[0].title(), WEEKDAYS[moment.weekday()]
    return {
        **{letter * width: f"{count:0{width}}" for letter, count in counts.items() for width in (1, 2)},
        **{f"[{letter * width}]": f"{count:0{width}}" for letter, count in elapsed.items() for width in (1, 2)},
        **{"yy": f"{moment.year % 100:02}", "yyyy": str(moment.year), "mmm": month[:3], "mmmm": month},
        **{"ddd": weekday[:3], "dddd": weekday, "am/pm": "PM" if moment.hour >= 12 else "AM"},
    }
