"""Text from users, pages and models, made fit for any document."""

import re
import unicodedata
from dataclasses import dataclass, replace
from urllib.parse import quote

from research.reading.types import Cell

# XML forbids most of these, terminals obey some, and the last ones reorder the text that follows them.
INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
BREAKS = re.compile("[ \t-\r\x85\u2028\u2029]+")
# Stricter than CommonMark, so that 2*3*4, 2**8 and __init__ stay as they are written.
MARKUP = re.compile(
    r"`(?P<code>[^`]+)`"
    r"|(?<![A-Za-z0-9*])(?:"
    r"\*\*\*(?P<both>[^\s*][^*]*)(?<!\s)\*\*\*"
    r"|\*\*(?P<bold>[^\s*](?:[^*]|\*(?!\*))*)(?<!\s)\*\*"
    r"|\*(?P<italic>[^\s*][^*]*)(?<!\s)\*(?![A-Za-z0-9*]))"
)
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
    runs, position = [], 0
    for match in MARKUP.finditer(text):
        runs.append(Run(text[position : match.start()]))
        style, position = match.lastgroup, match.end()
        inner = match[style or 0]
        if style == "code":
            runs.append(Run(inner, code=True))
        else:
            runs += [
                replace(run, bold=style != "italic", italic=run.italic or style != "bold") for run in styled(inner)
            ]
    runs.append(Run(text[position:]))
    return [run for run in runs if run.text]


def space_between(before: str, after: str) -> str:
    """Chinese and Japanese sentences follow each other directly, but an English one among them needs its space."""
    return "" if UNSPACED.match(before.rstrip("”’*")[-1:]) and not after[:1].isascii() else " "


def web_address(url: str | None) -> str:
    """The address as a link's target, or nothing unless it is http(s)."""
    url = one_line(url or "")
    return quote(url, safe="%/:?#[]@!$&'()*+,;=~") if re.match(r"https?://[^/\s]", url, re.IGNORECASE) else ""


def right_to_left(text: str) -> bool:
    """By the first letter, as browsers decide it."""
    classes = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(classes, "L") != "L"


def cell_text(value: Cell) -> str:
    """Fifteen digits keep every figure that was meant, and drop the noise of 0.1 + 0.2."""
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else one_line(str(value))
