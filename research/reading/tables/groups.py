"""Rows that are grouped and summed, as in a pivot table."""

import math
import re

from research.reading.tables.grids import Folded, Grid, Row, is_figure
from research.reading.types import JOINT, Cell

WORDS = r"(grand |sub-? ?)?totals?|sum|(zwischen|gesamt)?summe|gesamt(ergebnis)?|insgesamt|ergebnis|合计|总计|小计|汇总"
TOTAL = re.compile(rf"({WORDS})[:：]?", re.I)
SUBTOTAL = re.compile(rf"^({WORDS})\b|(\b|(?<![a-z]))({WORDS})[:：]?$", re.I)
# Each of those words has one of these, which are far quicker to look for.
STEMS = ("total", "sum", "gesamt", "ergebnis", "计", "汇总")
MAX_LEVELS = 3
# In a shorter table, such as a balance sheet, the total is a figure that one calculates with.
LONG_TABLE = 200


def fill_groups(grid: Grid) -> None:
    """Where only a group's first row names it, each of its rows gets the name."""
    if any(isinstance(row[0], Folded) for row in grid.body):
        return
    for column in range(min(MAX_LEVELS, len(grid.heads) - 2)):
        if not is_grouped(grid.body, column):
            return
        above: Row = [""] * len(grid.heads)
        for row in grid.body:
            continues = row[column] == "" and row[:column] == above[:column] and not SUBTOTAL.search(str(above[column]))
            if continues and is_named(row[column + 1 : MAX_LEVELS + 1]) and not any(map(is_total, row[:MAX_LEVELS])):
                row[column] = above[column]
            above = row


def is_grouped(rows: list[Row], column: int) -> bool:
    """Unlike a column with missing values, it names each group once, and the groups have totals or like members."""
    if not rows or rows[0][column] == "" or all(row[column] != "" for row in rows):
        return False
    names = [tuple(row[: column + 1]) for row in rows if row[column] != ""]
    members = [row[column + 1] for row in rows if row[column + 1] != ""]
    if len(set(names)) < len(names) or not is_named(members):
        return False
    has_subtotals = any(SUBTOTAL.search(str(cell)) for row in rows[:-1] for cell in row[: column + 2])
    return has_subtotals or (3 * len(names) <= 2 * len(rows) and len(set(members)) < len(members))


def is_named(cells: Row) -> bool:
    return any(cell != "" and not is_figure(cell) for cell in cells)


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and bool(TOTAL.fullmatch(cell))


def total_labels(joined: str) -> list[str]:
    """Those of a column's cells that may name a total."""
    lowered = joined.lower()
    if not any(stem in lowered for stem in STEMS):
        return []
    return list(filter(SUBTOTAL.search, dict.fromkeys(joined.split(JOINT))))


def ends_in_total(records: list[Row]) -> bool:
    """Whether a long table's last row is its only total. That is no record, and would double every sum."""
    places = [place for place, cell in enumerate(records[-1][:MAX_LEVELS]) if is_total(cell)]
    length = sum(row[0].length if isinstance(row[0], Folded) else 1 for row in records) if places else 0
    if length <= LONG_TABLE or isinstance(records[-1][0], Folded):
        return False
    above = (row[places[0]] for row in records[:-1])
    cells = JOINT.join(cell.joined if isinstance(cell, Folded) else str(cell) for cell in above)
    return not any(map(is_total, total_labels(cells)))


def totals_in(rows: list[list[Cell]]) -> list[str]:
    """Their labels. "North Total" must add up the rows above it, since "Total Energies" is a company."""
    labels, start = [], 0
    for index, row in enumerate(rows):
        for cell in row[:MAX_LEVELS]:
            if isinstance(cell, str) and SUBTOTAL.search(cell) and index:
                if (is_total(cell) and index > 1) or adds_up(rows[max(start, index - 1000) : index], row):
                    labels.append(cell.rstrip(":"))
                    start = index + 1
                break
    return list(dict.fromkeys(labels))


def adds_up(parts: list[list[Cell]], total: list[Cell]) -> bool:
    return any(
        math.isclose(whole, sum(cell for cell in column if isinstance(cell, int | float)), rel_tol=1e-3)
        for whole, *column in zip(total, *parts, strict=True)
        if isinstance(whole, int | float) and whole
    )
