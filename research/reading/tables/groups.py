"""Rows that are grouped and summed, as in a pivot table."""

import re
from collections.abc import Iterable

from research.reading.tables.grids import Folded, Grid, Row, Value, cells_in, folded_row, is_figure, length_of, unfolded

WORDS = r"(grand |sub-? ?)?totals?|sum|(zwischen|gesamt)?summe|gesamt(ergebnis)?|insgesamt|ergebnis|合计|总计|小计|汇总"
TOTAL = re.compile(rf"({WORDS})[:：]?", re.I)
SUBTOTAL = re.compile(rf"^({WORDS})\b|(\b|(?<![a-z]))({WORDS})[:：]?$", re.I)
MAX_LEVELS = 3


def fill_groups(grid: Grid) -> None:
    """Where only a group's first row names it, each of its rows gets the name."""
    for column in range(min(MAX_LEVELS, len(grid.heads) - 2)):
        if not is_grouped(grid.body, column):
            return
        above: Row = [""] * len(grid.heads)
        for whole in grid.body:
            rows = list(unfolded(whole)) if isinstance(whole[0], Folded) else [whole]
            for row in rows:
                row[column] = above[column] if continues(row, above, column) else row[column]
                above = row
            if isinstance(whole[0], Folded):
                whole[column] = folded_row(rows)[column]


def continues(row: Row, above: Row, column: int) -> bool:
    if row[column] != "" or row[:column] != above[:column] or SUBTOTAL.search(str(above[column])):
        return False
    return is_named(row[column + 1 : MAX_LEVELS + 1]) and not any(map(is_total, row[:MAX_LEVELS]))


def is_grouped(rows: list[Row], column: int) -> bool:
    """Unlike a column with missing values, it names each group once, and the groups have totals or like members."""
    if not rows or rows[0][column] == "" or "" not in cells_in(rows, column):
        return False
    members = set(cells_in(rows, column + 1)) - {""}
    if not is_named(members):
        return False
    names = set[tuple[object, ...]]()
    for name in zip(*(cells_in(rows, left) for left in range(column + 1)), strict=True):
        if name in names:
            return False
        names.update([name] if name[-1] != "" else [])
    count = sum(cell != "" for cell in cells_in(rows, column + 1))
    if 3 * len(names) <= 2 * sum(map(length_of, rows)) and len(members) < count:
        return True
    return any(SUBTOTAL.search(str(cell)) for left in range(column + 2) for cell in set(cells_in(rows[:-1], left)))


def is_named(cells: Iterable[Value]) -> bool:
    return any(cell != "" and not is_figure(cell) for cell in cells)


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and bool(TOTAL.fullmatch(cell))
