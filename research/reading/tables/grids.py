"""Find the column heads in rows of cells, and write rows as lines that repeat them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, zip_longest

from research.messages import msg
from research.reading.text import one_line
from research.reading.types import Unreadable

# Spreadsheets know their numbers; every other format gives text. An empty cell is "".
Value = str | int | float
Row = list[Value]

MAX_HEAD = 120
MAX_TITLE_ROWS = 20
MAX_PADDING = 1_000_000
FIGURE = re.compile(r"[-+−(<>~$€£¥ ]*\d[\d\s.,:/'’(±-]*+[%$€£¥) ]*")
NOTE = re.compile(r"^[*#†(©]|[:：]|.{40}|^(source|note|quelle|fuente|generated|exported|end of)\b", re.I)
UNIT = re.compile(r"(?!n/?a$|nan$|null$|[-–.?]+$)\D{1,12}", re.I)
PERIOD = re.compile(r"(19|20)\d\d([-/–]\d{1,4}){0,2}|\d\d?[./]\d\d?[./](19|20)\d\d|\d+ ?[-–] ?\d+")


class Merged(str):
    """The text of a cell that spans several columns. It stands in each of them."""


@dataclass
class Grid:
    titles: list[Row]
    heads: list[str]
    body: list[Row]

    def lines(self) -> list[str]:
        notes = self.notes()
        body = [self.line(row) for row in self.body[: len(self.body) - len(notes)]]
        return [
            *map(plain_line, self.titles),
            *(body or filter(None, [" | ".join(self.heads)])),
            *map(plain_line, notes),
        ]

    def line(self, row: Row) -> str:
        if not self.heads or is_banner(row) or (len(row) > 2 and is_remark(row)):
            return plain_line(row)
        cells = zip(self.heads, row, strict=True)
        return " | ".join(f"{head}: {cell}" if head else str(cell) for head, cell in cells if cell != "")

    def notes(self) -> list[Row]:
        """Remarks below the table, such as its source."""
        end = len(self.body)
        while end > 1 and is_remark(self.body[end - 1]) and NOTE.search(str(self.body[end - 1][0])):
            end -= 1
        return self.body[end:]

    def records(self) -> list[Row]:
        return [row for row in self.body[: len(self.body) - len(self.notes())] if not is_banner(row)]


def plain_line(row: Row) -> str:
    cells = (cell for left, cell in pairwise(["", *row]) if not (isinstance(cell, Merged) and cell == left))
    return " | ".join(str(cell) for cell in cells if cell != "")


def filled(row: Row) -> int:
    return 1 if is_banner(row) else len(row) - row.count("")


def is_figure(cell: Value) -> bool:
    return not isinstance(cell, str) or bool(FIGURE.fullmatch(cell))


def is_banner(row: Row) -> bool:
    """One text across the whole table, or a long one across all but the first column."""
    if len(row) < 2 or not isinstance(row[-1], Merged) or not row[-1]:
        return False
    return len(set(row)) == 1 or (len(row) > 2 and len(set(row[1:])) == 1 and len(row[-1]) > MAX_HEAD / 2)


def is_remark(row: Row) -> bool:
    return len(row) > 1 and row[1] == "" and row[0] != "" and filled(row) == 1 and not is_figure(row[0])


def is_labels(row: Row) -> bool:
    return not any(is_figure(cell) and not PERIOD.fullmatch(str(cell)) for cell in row)


def split_tables(rows: Iterable[Row]) -> Iterator[Grid]:
    """A sheet may hold several tables, one below the other."""
    blocks: list[list[Row]] = [[]]
    # Cells repeat, and equal ones then share their memory.
    tidy = lru_cache(50_000, typed=True)(tidy_cell)
    for raw in rows:
        row = list(map(tidy, raw))
        if row.count("") < len(row):
            blocks[-1].append(row)
        elif blocks[-1]:
            blocks.append([])
    table: list[Row] = []
    for block in blocks:
        if len(table) > 1 and filled(table[-1]) > 1 and not is_labels(table[-1]) and opens_table(block, table):
            yield find_heads(table)
            table = []
        table += block
    if table:
        yield find_heads(table)


def tidy_cell(cell: Value) -> Value:
    return type(cell)(one_line(cell)) if isinstance(cell, str) else cell


def opens_table(block: list[Row], above: list[Row]) -> bool:
    wide = [row for row in block[:MAX_TITLE_ROWS] if filled(row) > 1]
    if len(wide) < 2 or wide[0] in above[:MAX_TITLE_ROWS] or any(map(is_figure, wide[0])):
        return False
    pairs = [(head, cell) for head, cell in zip(wide[0], wide[1], strict=False) if is_figure(cell)]
    # Words such as "NA" above figures are missing values, not heads.
    return bool(pairs) and all(len(str(head)) > 3 for head, _ in pairs)


def find_heads(rows: list[Row]) -> Grid:
    rows = square(rows)
    start = head_row(rows)
    titles, rows = rows[:start], square(rows[start:])
    if len(rows[0]) == 1 and len(rows) < 5 and not any(is_figure(row[0]) for row in rows[1:]):
        # A cover sheet or a boxed remark.
        return Grid(titles + rows, [], [])
    if not has_heads(rows):
        return Grid(titles, [""] * len(rows[0]), rows)
    depth = 1
    while depth < min(3, len(rows) - 1) and has_spans(rows[depth - 1]) and is_labels(rows[depth]):
        depth += 1
    heads = [" ".join(dict.fromkeys(map(str, parts))).strip()[:MAX_HEAD] for parts in zip(*rows[:depth], strict=True)]
    if len(rows) > depth + 1 and are_units(rows[depth], rows[depth + 1]):
        units = [str(cell).strip("()[]-") for cell in rows[depth]]
        heads = [f"{head} ({unit})" if unit else head for head, unit in zip(heads, units, strict=True)]
        depth += 1
    # Heads come again on each page of a printed table.
    repeated = rows[:depth] if len(heads) > 1 else []
    return Grid(titles, heads, [row for row in rows[depth:] if row not in repeated])


def square(rows: list[Row]) -> list[Row]:
    """Rows of one length, without the columns that are empty throughout."""
    if "" not in rows[0] and len(set(map(len, rows))) == 1:
        return rows
    if len(rows) * max(map(len, rows)) > max(MAX_PADDING, 20 * sum(map(len, rows))):
        raise Unreadable(msg("A row of the table has far more cells than the others. Check its separators."))
    columns = [column for column in zip_longest(*rows, fillvalue="") if column.count("") < len(column)]
    return [list(row) for row in zip(*columns, strict=True)]


def head_row(rows: list[Row]) -> int:
    usual = max(Counter(map(filled, rows[:200])).items(), key=lambda item: item[0] * item[1])[0]
    for index, (row, below) in enumerate(pairwise(rows[:MAX_TITLE_ROWS])):
        if filled(row) >= usual:
            return index
        # "Exported: | 2024-05-01" above the heads is narrower than they are; heads with an empty corner are too.
        is_preamble = row[0] != "" and (filled(below) <= filled(row) or is_labels(below)) and row[-1] == ""
        if filled(row) > max(1, usual / 2) and not is_preamble:
            return index
        if filled(row) == 1 and usual == 2 and row[0] == "":
            return index
    return next((index for index, row in enumerate(rows) if filled(row) >= usual), 0)


def has_heads(rows: list[Row]) -> bool:
    """Heads may be years or sizes, but a first row with figures wherever the second has them is data."""
    if is_labels(rows[0]) or rows[0][0] == "":
        return True
    return len(rows) > 1 and any(is_figure(b) and a != "" and not is_figure(a) for a, b in zip(*rows[:2], strict=True))


def are_units(row: Row, below: Row) -> bool:
    units = [(str(cell), figure) for cell, figure in zip(row, below, strict=True) if cell not in ("", "-")]
    return row[0] == "" and bool(units) and all(UNIT.fullmatch(unit) and is_figure(figure) for unit, figure in units)


def has_spans(row: Row) -> bool:
    return any(isinstance(left, Merged) and left == right != "" for left, right in pairwise(row))
