"""Text from users, pages and models, made fit for any document."""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import quote

from research.reading.types import Cell
from research.report.inline import BOLD, CODE_SPAN, ITALIC, set_aside

# XML forbids most of these, terminals obey some, and the last ones reorder the text that follows them.
INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
BREAKS = re.compile("[ \t-\r\x85\u2028\u2029]+")
# Typst refuses a longer link, as most servers would.
MAX_LINK = 8000
RTL_LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


@dataclass(frozen=True, slots=True)
class Run:
    """Text in one style. `link` is a web address or "#anchor"."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""


def printable(text: str) -> str:
    return INVISIBLE.sub("", text)


def one_line(text: str) -> str:
    return printable(BREAKS.sub(" ", text)).strip()


def styled(text: str) -> list[Run]:
    """A sentence's markup as runs. Control characters, which `one_line` removes, stand in for it on the way."""
    prose, aside = set_aside(one_line(text).replace(CODE_SPAN, ""))
    spans = iter(aside)
    marked = ITALIC.sub("\x02\\1\x02", BOLD.sub("\x01\\1\x01", prose.replace(CODE_SPAN, "\x03")))
    runs, bold, italic = [], False, False
    for piece in re.split("([\x01-\x03])", marked):
        if piece == "\x01":
            bold = not bold
        elif piece == "\x02":
            italic = not italic
        elif piece == "\x03":
            span = next(spans)
            runs.append(Run(span.strip("`"), bold, italic, code=span.startswith("`")))
        elif piece:
            runs.append(Run(piece, bold, italic))
    return runs


def space_between(before: str, after: str) -> str:
    """Chinese and Japanese sentences follow each other directly, but an English one among them needs its space."""
    return "" if UNSPACED.match(before.rstrip("”’*")[-1:]) and not after[:1].isascii() else " "


def web_address(url: str | None) -> str:
    """The address as a link's target, or nothing unless it is http(s)."""
    url = one_line(url or "")
    target = quote(url, safe="%/:?#[]@!$&'()*+,;=~")
    return target if re.match(r"https?://[^/\s]", url, re.IGNORECASE) and len(target) < MAX_LINK else ""


def right_to_left(text: str) -> bool:
    """By the first letter, as browsers decide it."""
    classes = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(classes, "L") != "L"


def cell_text(value: Cell) -> str:
    """Fifteen digits keep every figure that was meant, and drop the noise of 0.1 + 0.2."""
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else one_line(str(value))


def printed_length(text: str) -> int:
    """Chinese characters are twice as wide as others."""
    return len(text) + len(UNSPACED.findall(text))
