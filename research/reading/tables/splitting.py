"""Tell apart the tables that stand below or beside one another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from research.reading.tables.grids import (
    MAX_TITLE_ROWS,
    NOTE,
    Grid,
    Row,
    Value,
    filled,
    find_heads,
    is_figure,
    is_labels,
    is_years,
    plain_line,
)
from research.reading.text import one_line

# Other short words above figures, such as "NA", are missing values.
HEAD = re.compile(
    r".{4,}|[QH][1-4]|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec|qty|fee|tax|[\u2e80-\u9fff]{2,}", re.I
)


@dataclass
class Block:
    rows: list[Row] = field(default_factory=list)
    # Of each row in its sheet, from 1.
    numbers: list[int] = field(default_factory=list)

    def extend(self, other: "Block") -> None:
        self.rows += other.rows
        self.numbers += other.numbers


def split_tables(rows: Iterable[Row]) -> Iterator[Grid]:
    """Tables one below the other."""
    for table in stacked(enumerate((list(map(tidy_cell, row)) for row in rows), 1)):
        yield find_heads(table.rows)


def split_sheet(rows: Iterable[tuple[int, Row]]) -> Iterator[Grid]:
    """Also tables side by side. Each row comes with its number, and its cells tidy."""
    for table in stacked(rows):
        sides = [slice(*edges) for edges in pairwise([0, *seams(table.rows), None])]
        parts = (stacked(zip(table.numbers, (row[side] for row in table.rows), strict=True)) for side in sides)
        for part in (part for side in parts for part in side) if len(sides) > 1 else [table]:
            yield find_heads(part.rows, part.numbers)


def tidy_cell(cell: Value) -> Value:
    return type(cell)(one_line(cell)) if isinstance(cell, str) else cell


def stacked(rows: Iterable[tuple[int, Row]]) -> Iterator[Block]:
    table, titles = Block(), Block()
    for block in blocks(rows):
        if table.rows and all(map(is_title, block.rows)):
            titles.extend(block)
            continue
        if opens_table(block.rows, table.rows):
            yield table
            table = Block()
        table.extend(titles)
        table.extend(block)
        titles = Block()
    table.extend(titles)
    if table.rows:
        yield table


def blocks(rows: Iterable[tuple[int, Row]]) -> Iterator[Block]:
    """Each ends at an empty row, or where a table's first head comes again beside other years."""
    block, corner = Block(), None
    for number, row in rows:
        is_empty = row.count("") == len(row)
        if block.rows and (is_empty or (row[0] == corner and is_years(row))):
            yield block
            block, corner = Block(), None
        if not is_empty:
            if len(block.rows) < 3 and is_years(row):
                corner = row[0]
            block.rows.append(row)
            block.numbers.append(number)
    if block.rows:
        yield block


def is_title(row: Row) -> bool:
    return filled(row) == 1 and not NOTE.search(plain_line(row)[:39])


def opens_table(block: list[Row], above: list[Row]) -> bool:
    wide = [row for row in block[:MAX_TITLE_ROWS] if filled(row) > 1]
    earlier = [row for row in above[-MAX_TITLE_ROWS:] if filled(row) > 1]
    if len(wide) < 2 or len(earlier) < 2 or wide[0] in above[:MAX_TITLE_ROWS]:
        return False
    heads_above = next((row for row in above[:MAX_TITLE_ROWS] if filled(row) > 1), above[0])
    if wide[0][0] == heads_above[0] != "" and is_labels(wide[0]) and is_labels(heads_above) and not is_labels(wide[1]):
        return True
    if is_years(wide[0]):
        return any(map(is_years, above[:MAX_TITLE_ROWS])) or not is_labels(earlier[-1])
    if any(map(is_figure, wide[0])):
        return False
    heads = [head for head, cell in zip(wide[0], wide[1], strict=False) if is_figure(cell) and head != ""]
    if not is_labels(earlier[-1]) and heads:
        return all(HEAD.fullmatch(str(head)) for head in heads)
    # Among words, only its shape tells a new table: it is wider than one that had no gaps.
    widths = set(map(filled, above[:MAX_TITLE_ROWS])) - {1}
    return len(earlier) > 2 and len(widths) == 1 and filled(wide[0]) > max(widths)


def seams(rows: list[Row]) -> list[int]:
    """The columns at which another table begins: after an empty column, with names of its own for its rows."""
    sample = rows[:200]
    width = max(map(len, sample))
    columns = [{n: row[c] for n, row in enumerate(sample) if c < len(row) and row[c] != ""} for c in range(width)]
    starts = [c for c in range(width) if columns[c] and not (c and columns[c - 1])]
    found = []
    for (left, start), end in zip(pairwise(starts), [*starts[2:], width], strict=False):
        before, names, others = columns[left], columns[start], list(filter(None, columns[start + 1 : end]))
        if not (others and columns[left + 1] and len(names) > 1 and is_labels(list(names.values()))):
            continue
        has_figures = any(is_figure(cell) for column in others for cell in list(column.values())[1:])
        is_unbroken = len(names) > 2 and len(names) == max(names) - min(names) + 1
        stands_apart = (is_unbroken and max(names) != max(before)) or names[min(names)] in before.values()
        if (has_figures or stands_apart) and not any(row[start - 1 : start] not in ([], [""]) for row in rows):
            found.append(start)
    return found
