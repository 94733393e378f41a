"""Lays out tables: their figures, and a grid that is too wide for a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from research.publishing.document import (
    Node,
    Span,
    Table,
)
from research.publishing.text import (
    cell_text,
    printed_length,
)
from research.reading.types import Cell

# In characters: what a page has beside the files' names, and the narrowest column.
BAND, NARROWEST = 64, 16
# A column is wide enough when its longest answer takes this many lines.
LINES_A_CELL = 5


def column_texts(cells: Sequence[Cell]) -> list[str]:
    """Figures with a few decimals all get as many, so that 3.5 and 12.25 line up."""
    texts = [cell_text(rounded(cell)) for cell in cells]
    plain_figures = [
        place
        for place, (cell, text) in enumerate(zip(cells, texts, strict=True))
        if isinstance(cell, int | float) and re.fullmatch(r"-?[\d.]+", text)
    ]
    decimals = max((len(texts[place].partition(".")[2]) for place in plain_figures), default=0)
    for place in plain_figures if 0 < decimals <= 4 else ():
        texts[place] = f"{cells[place]:.{decimals}f}"
    return texts


def rounded(cell: Cell) -> Cell:
    """To six digits or two decimals, whichever keeps more. The CSV has every digit."""
    if not isinstance(cell, float):
        return cell
    return round(cell, 2) if abs(cell) >= 1000 else float(f"{cell:.6g}")


def table(head: list[str], rows: list[list[Span]]) -> Table:
    width = max(len(head), *map(len, rows))
    rows = [row + [Span([]) for _ in range(width - len(row))] for row in rows]
    # Cells with citations end in marks of any width, so their digits would not line up anyway.
    numeric = [
        index > 0 and all(cell.number is None and re.fullmatch(r"[-+\d.e]*", cell.text) for cell in column)
        for index, column in enumerate(zip(*rows, strict=True))
    ]
    return Table(head + [""] * (width - len(head)), rows, numeric)


def bands(node: Node) -> Iterator[Node]:
    """A grid is too wide for a page, so a document has as many columns at a time as stay readable, and the names."""
    if not (isinstance(node, Table) and node.kinds):
        yield node
        return
    firsts, room = [], 0.0
    for column in range(1, len(node.head)):
        texts = [node.head[column], *(row[column].text for row in node.rows)]
        width = max(NARROWEST, max(map(printed_length, texts)) / LINES_A_CELL)
        if width > room:
            firsts.append(column)
            room = BAND
        room -= width
    for first, end in pairwise([*firsts, len(node.head)]):
        part = slice(first, end)
        head = [node.head[0], *node.head[part]]
        rows = [[row[0] if first == 1 else Span(row[0].runs), *row[part]] for row in node.rows]
        yield Table(head, rows, [False] * len(head))
