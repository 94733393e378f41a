"""Numbers as people write them in tables."""

import math
import re
from dataclasses import dataclass

CURRENCY = r"(?:[A-Z]{1,2})?\$|[€£¥￥₹₩₽元]|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł"
WRITTEN = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<before>{CURRENCY})? ?(?P<inner>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][-+]?\d{1,3})?"
    rf"(?P<close>\)?) ?(?P<after>{CURRENCY}|%)?(?P<last>[-)]?)"
)
# By decimal mark. Indian grouping (12,34,567) has a point too.
SPELLINGS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
# Most cells, and quick to read. Three decimals might be thousands.
PLAIN_DECIMAL = re.compile(r"-?\d+\.(\d\d?|\d{4,})")
LOOK_ALIKES = str.maketrans("−–－’％．，０１２３４５６７８９", "---'%.,0123456789")
MAX_LENGTH = 40


@dataclass(slots=True)
class Number:
    """The value with a decimal point and with a decimal comma; None where that reading is impossible."""

    point: int | float | None
    comma: int | float | None
    unit: str = ""


def read_number(text: str) -> Number | None:
    if len(text) > MAX_LENGTH:
        return None
    if text.isdecimal():
        return Number(int(text), int(text))
    if PLAIN_DECIMAL.fullmatch(text):
        return Number(float(text), None)
    found = WRITTEN.fullmatch(text.translate(LOOK_ALIKES))
    if not found:
        return None
    signs = found["sign"] + found["inner"] + found["close"] + found["last"]
    if signs not in ("", "+", "-", "()"):
        return None
    sign = -1 if signs in ("-", "()") else 1
    point, comma = (value(found["digits"], found["exponent"] or "", mark, sign) for mark in ".,")
    return None if point is None and comma is None else Number(point, comma, found["before"] or found["after"] or "")


def value(digits: str, exponent: str, mark: str, sign: int) -> int | float | None:
    if not SPELLINGS[mark].fullmatch(digits):
        return None
    plain = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + exponent
    number = sign * (int(plain) if plain.isdecimal() else float(plain))
    return number if math.isfinite(number) else None
