"""anydoc finds a document's structure, but passes over much that changes its meaning.

So each format is first rewritten: what is hidden is removed, and the rest is put into the text itself, between these
marks. They are Unicode's noncharacters, which no document holds.
"""

import re
from dataclasses import dataclass

from research.reading.parsers.symbols import shown, symbol_font

RAISED, LOWERED, FILLED, SLIDE, ASIDE, ASIDE_END = map(chr, range(0xFDD0, 0xFDD6))
# Stands for struck text, so that a struck item of a list keeps its number from the next.
GONE = "\ufdd6"
# anydoc makes a space of a tab, and "12 300" is another figure than 12 and 300.
TAB = "\ufdd7"
# Beside a list's number: it shows as 01, in Chinese, or not at all.
PADDED, CHINESE, UNNUMBERED = "\ufdd8", "\ufdd9", "\ufddb"
# Around a list's number or bullet, where it stands in the text.
LABEL = "\ufdda"
ANY_MARK = re.compile("[\ufdd0-\ufddb]")
# Unlike other bullets, these say something.
TICKS = set("✓✔✗✘☐☑☒")
# Text that is lifted by so many half points is a superscript.
RAISED_BY = 4
UNREAD_FORMULA = "[Formula, not read]"
TEXT_BOX = "[Text box] "


@dataclass(frozen=True)
class Look:
    """How a run of text is formatted."""

    is_gone: bool = False
    # RAISED, LOWERED or nothing.
    script: str = ""
    font: str = ""

    def show(self, text: str) -> str:
        if self.is_gone or not text:
            return GONE if text else ""
        if font := symbol_font(self.font):
            text = shown(text, font)
        return between(self.script, text.replace("\t", TAB))


def between(mark: str, text: str) -> str:
    return f"{mark}{text}{mark}"


def aside(kind: str, text: str) -> str:
    """A header, comment or the like. It gets a line of its own, after the paragraph that it stands in."""
    return f"{ASIDE}[{kind}] {text}{ASIDE_END}"


def comment(author: str | None, text: str) -> str:
    return aside(f"Comment by {author}" if author else "Comment", text)


def box(is_ticked: bool) -> str:
    return "☒ " if is_ticked else "☐ "


def script_of(height: float) -> str:
    return RAISED if height > 0 else LOWERED if height < 0 else ""
