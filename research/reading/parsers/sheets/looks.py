"""How a sheet shows its values."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from research.reading.parsers.documents.writer import PAGE_NUMBER
from research.reading.parsers.notation import lowered, raised
from research.reading.text import one_line

# A row and a column, from 0.
Spot = tuple[int, int]

MARGIN_CODE = re.compile(r'&("[^"]*"|K\w\w[\w+-]\w{3}|\d+|.)')
MARGIN_SIGNS = {"&": "&", "P": "1", "N": "1", "L": " ", "C": " ", "R": " "}


@dataclass(frozen=True)
class Font:
    is_struck: bool = False
    # Above the line, or below it if negative.
    height: float = 0
    # In a cell without a colour.
    is_white: bool = False


PLAIN = Font()
Run = tuple[str, Font]


@dataclass
class Looks:
    # By row, then column: a code such as "0.0%", or the number of a built-in format.
    formats: defaultdict[int, dict[int, str | int]] = field(default_factory=lambda: defaultdict(dict))
    # What stands in a cell where its value does not tell: an error, or words of which some are struck or raised.
    texts: defaultdict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # Cells whose text is struck or white, wholly or in part.
    struck: list[Spot] = field(default_factory=list)
    # Formulas whose result was not saved.
    unsaved: list[Spot] = field(default_factory=list)
    # Each with its author.
    comments: dict[Spot, tuple[str, str]] = field(default_factory=dict)
    # Text boxes, and the header and footer for printing, each marked as what it is.
    asides: list[str] = field(default_factory=list)
    # Charts and pictures.
    drawings: int = 0

    def show(self, spot: Spot, runs: Iterable[Run]) -> None:
        text, has_struck = "", False
        for words, font in runs:
            if font.is_struck or font.is_white:
                has_struck |= bool(words.strip())
            elif font.height and words:
                text += raised(text, words) if font.height > 0 else lowered(text, words)
            else:
                text += words
        self.texts[spot[0]][spot[1]] = one_line(text)
        self.struck += [spot] if has_struck else []

    def add_aside(self, kind: str, text: str) -> None:
        words = one_line(text if kind == "Text box" else PAGE_NUMBER.sub("", text))
        if words and (line := f"[{kind}] {words}") not in self.asides:
            self.asides.append(line)

    def add_margin(self, kind: str, coded: str) -> None:
        """Excel writes a header's parts, fonts and fields as codes."""
        self.add_aside(kind, MARGIN_CODE.sub(lambda code: MARGIN_SIGNS.get(code[1], ""), coded))

    def is_visible(self, spot: Spot) -> bool:
        return spot[0] not in self.hidden_rows and spot[1] not in self.hidden_columns


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def cell_name(spot: Spot) -> str:
    return f"{column_name(spot[1])}{spot[0] + 1}"
