"""Fits a table to a printed page."""

from research.publishing.document import Span, Table
from research.publishing.text import UNSPACED, printed_length

# In points: the width of the page's text, and the largest and smallest type.
PAGE_WIDTH = 459
LARGEST, SMALLEST = 9.5, 6.0
# An average character's width, as a share of the type's size.
CHARACTER = 0.56
PADDING = 3
# A text of more characters asks for no more room.
LONG_TEXT = 200


def fit_columns(table: Table) -> tuple[list[float], float]:
    """Each column's share of the width, and the type's size. No word is broken; spare room goes to the longer texts."""
    columns = [[head, *(shown(row[index]) for row in table.rows)] for index, head in enumerate(table.head)]
    least = [PADDING + longest_word(" ".join(column)) for column in columns]
    size = max(SMALLEST, min(LARGEST, PAGE_WIDTH / CHARACTER / sum(least)))
    spare = max(0, PAGE_WIDTH / CHARACTER / size - sum(least))
    wishes = [min(LONG_TEXT, max(map(printed_length, column))) + 1 for column in columns]
    widths = [width + spare * wish / sum(wishes) for width, wish in zip(least, wishes, strict=True)]
    return [width / sum(widths) for width in widths], int(size * 2) / 2


def longest_word(text: str) -> int:
    """Chinese can break anywhere, but a column should still hold four of its characters, which are twice as wide."""
    return min(20, max(map(len, UNSPACED.sub(" 12345678 ", text).split(" "))))


def shown(cell: Span) -> str:
    """A citation stays on the line of the word before it."""
    return f"{cell.text}{''.join(cite.label for cite in cell.cites[:1])} {cell.warning} {cell.remark}"
