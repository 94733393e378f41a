"""How a sheet shows its values."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from research.reading.parsers.notation import lowered, raised
from research.reading.text import one_line

# A row and a column, from 0.
Spot = tuple[int, int]


@dataclass(frozen=True)
class Font:
    is_struck: bool = False
    # Above the line, or below it if negative.
    height: float = 0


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
    # Wholly or in part.
    struck: list[Spot] = field(default_factory=list)
    # Formulas whose result was not saved.
    unsaved: list[Spot] = field(default_factory=list)
    # Each with its author.
    comments: dict[Spot, tuple[str, str]] = field(default_factory=dict)

    def show(self, spot: Spot, runs: Iterable[Run]) -> None:
        text, has_struck = "", False
        for words, font in runs:
            if font.is_struck:
                has_struck |= bool(words.strip())
            elif font.height and words:
                text += raised(text, words) if font.height > 0 else lowered(text, words)
            else:
                text += words
        self.texts[spot[0]][spot[1]] = one_line(text)
        self.struck += [spot] if has_struck else []

    def is_visible(self, spot: Spot) -> bool:
        return spot[0] not in self.hidden_rows and spot[1] not in self.hidden_columns


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def cell_name(spot: Spot) -> str:
    return f"{column_name(spot[1])}{spot[0] + 1}"
