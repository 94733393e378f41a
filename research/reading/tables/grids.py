"""Find the column heads in rows of cells, and write rows as lines that repeat them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise, zip_longest
from typing import cast

from research.messages import msg
from research.reading.tables.dates import read_date
from research.reading.types import JOINT, Unreadable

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

YEAR = re.compile(r"(?:FY ?)?((?:19|20)\d\d)[AEF年]?")
# What a column of values is called, where the other column names them.
VALUE_HEAD = re.compile(
    r"\b(values?|details?|descriptions?|amounts?|price|costs?|results?|answers?|name|number|notes?|status|terms?"
    r"|meaning|definition|wert|betrag|valeur|valor)\b|值|内容|说明|金额",
    re.I,
)
UNIT_LABELS = {"", "-", "unit", "units", "einheit", "unité", "unidad", "单位"}
MAX_FACTS = 40


class Merged(str):
    """The text of a cell that spans several columns. It stands in each of them."""


class Shown(str):
    """A number or date as its cell displays it. `value` is what to calculate with; a date's is ISO text."""

    __slots__ = ("value",)
    value: Value

    def __new__(cls, text: str, value: Value) -> "Shown":
        shown = super().__new__(cls, text)
        shown.value = value
        return shown


class Folded(str):
    """A column's cells in many rows (see folding.py). To whoever looks for heads, it is the first that is filled."""

    joined: str
    length: int
    # For each empty row that was dropped, how many rows stand before it.
    gaps: Sequence[int] = ()

    def __new__(cls, joined: str) -> "Folded":
        folded = super().__new__(cls, joined.lstrip(JOINT).partition(JOINT)[0])
        folded.joined, folded.length = joined, joined.count(JOINT) + 1
        return folded

    def cells(self) -> list[str]:
        return self.joined.split(JOINT)


def columns_in(row: Row) -> list[list[str]]:
    """Of a folded row, which may have been padded to its table's width."""
    assert isinstance(row[0], Folded)
    return [cell.cells() if isinstance(cell, Folded) else [""] * row[0].length for cell in row]


def unfolded(row: Row) -> Iterator[Row]:
    return map(list, zip(*columns_in(row), strict=True))


def folded_row(rows: Sequence[Sequence[Value]]) -> Row:
    """Of a CSV's rows, whose cells are all text."""
    return [Folded(JOINT.join(cast(Sequence[str], column))) for column in zip(*rows, strict=True)]


def length_of(row: Row) -> int:
    return row[0].length if isinstance(row[0], Folded) else 1


def cells_in(rows: list[Row], column: int) -> Iterator[Value]:
    """One for each row, whether it is folded or not."""
    return chain.from_iterable(
        cell.cells() if isinstance(cell := row[column], Folded) else [cell] * length_of(row) for row in rows
    )


@dataclass
class Grid:
    titles: list[Row]
    heads: list[str]
    body: list[Row]
    # Which row of its sheet each of the lines is, where that is known.
    numbers: list[int] = field(default_factory=list)

    def lines(self) -> list[str]:
        return list(self.each_line())

    def each_line(self, suffix: str = "") -> Iterator[str]:
        """`suffix` ends every line between the titles and the notes."""
        notes = self.notes()
        yield from map(plain_line, self.titles)
        heads = [plain_line([*self.heads])] if self.has_idle_head() else []
        for line in chain(heads, map(self.line, self.body[: len(self.body) - len(notes)])):
            yield line.replace("\n", f"{suffix}\n") + suffix if suffix else line
        yield from map(plain_line, notes)

    def has_idle_head(self) -> bool:
        """One with nothing below it, as in an empty form. No row repeats it, so the heads get a line of their own."""
        records = self.records()
        used = {head for column, head in enumerate(self.heads) if any(row[column] != "" for row in records)}
        return not used.issuperset(filter(None, self.heads))

    def line(self, row: Row) -> str:
        if isinstance(row[0], Folded):
            return self.folded_lines(columns_in(row))
        if not self.heads or is_banner(row) or (len(row) > 2 and is_remark(row)):
            return plain_line(row)
        cells = zip(self.heads, row, strict=True)
        return " | ".join(f"{head}: {cell}" if head else str(cell) for head, cell in cells if cell != "")

    def folded_lines(self, columns: list[list[str]]) -> str:
        labels = [f"{head}: " if head else "" for head in self.heads]
        if all(map(all, columns)):
            # One join for all the rows: what stands before each cell, and then the cell.
            leads = [f"\n{labels[0]}", *(f" | {label}" for label in labels[1:])]
            pieces = [piece for lead in leads for piece in (lead, "")] * len(columns[0])
            for place, column in enumerate(columns):
                pieces[2 * place + 1 :: 2 * len(columns)] = column
            pieces[0] = labels[0]
            return "".join(pieces)
        cells = ([cell and label + cell for cell in column] for label, column in zip(labels, columns, strict=True))
        lines = map(" | ".join, map(partial(filter, None), zip(*cells, strict=True)))
        # A cell that is alone in its row may be a remark.
        rows = zip(lines, zip(*columns, strict=True), strict=True)
        return "\n".join(line if " | " in line else self.line([*row]) for line, row in rows)

    def notes(self) -> list[Row]:
        """Remarks below the table, such as its source."""
        end = len(self.body)
        while end > 1 and is_remark(self.body[end - 1]) and NOTE.search(str(self.body[end - 1][0])):
            end -= 1
        return self.body[end:]

    def records(self) -> list[Row]:
        return [row for row in self.body[: len(self.body) - len(self.notes())] if not is_banner(row)]


def plain_line(row: Row) -> str:
    if row and isinstance(row[0], Folded):
        return "\n".join(map(plain_line, unfolded(row)))
    cells = (cell for left, cell in pairwise(["", *row]) if not (isinstance(cell, Merged) and cell == left))
    return " | ".join(str(cell) for cell in cells if cell != "")


def filled(row: Row) -> int:
    return 1 if is_banner(row) else len(row) - row.count("")


def is_figure(cell: Value) -> bool:
    return not isinstance(cell, str) or isinstance(cell, Shown) or bool(FIGURE.fullmatch(cell))


def is_banner(row: Row) -> bool:
    """One text across the whole table, or a long one across all but the first column."""
    if len(row) < 2 or not isinstance(row[-1], Merged) or not row[-1]:
        return False
    return len(set(row)) == 1 or (len(row) > 2 and len(set(row[1:])) == 1 and len(row[-1]) > MAX_HEAD / 2)


def is_remark(row: Row) -> bool:
    is_alone = len(row) > 1 and row[1] == "" and row[0] != "" and filled(row) == 1
    return is_alone and not is_figure(row[0]) and not isinstance(row[0], Folded)


def is_labels(row: Row) -> bool:
    return not any(is_figure(cell) and not is_period(cell) for cell in row)


def is_period(cell: Value) -> bool:
    return bool(PERIOD.fullmatch(cell.value if isinstance(cell, Shown) and isinstance(cell.value, str) else str(cell)))


def is_years(row: Row) -> bool:
    """Heads, since figures that merely look like years do not follow one another."""
    years = [int(found[1]) for cell in row[1:] if (found := YEAR.fullmatch(str(cell)))]
    return {later - year for year, later in pairwise(years)} in ({1}, {-1}) and is_labels(row)


def find_heads(rows: list[Row], numbers: Sequence[int] = ()) -> Grid:
    """`numbers` says which row of its sheet each is."""
    rows = square(rows)
    start = head_row(rows)
    if start and (groups := groups_over(rows[start - 1], rows[start])):
        start -= 1
        rows = [*rows[:start], groups, *rows[start + 1 :]]
    titles, rows = rows[:start], square(rows[start:])
    if len(rows[0]) == 1 and len(rows) < 5 and not any(is_figure(row[0]) for row in rows[1:]):
        # A cover sheet or a boxed remark.
        return Grid(titles + rows, [], [], list(numbers))
    if not has_heads(rows) or is_fact_box(rows):
        return Grid(titles, [""] * len(rows[0]), rows, list(numbers))
    depth = 1
    while depth < min(3, len(rows) - 1) and has_spans(rows[depth - 1]) and is_labels(rows[depth]):
        depth += 1
    heads = [" ".join(dict.fromkeys(map(str, parts))).strip()[:MAX_HEAD] for parts in zip(*rows[:depth], strict=True)]
    if len(rows) > depth + 1 and are_units(rows[depth], rows[depth + 1]):
        units = [str(cell).strip("()[]-") for cell in ["", *rows[depth][1:]]]
        heads = [f"{head} ({unit})" if unit else head for head, unit in zip(heads, units, strict=True)]
        depth += 1
    # Heads come again on each page of a printed table.
    repeated = rows[:depth] if len(heads) > 1 else []
    kept = [index for index in range(depth, len(rows)) if rows[index] not in repeated]
    grid = Grid(titles, heads, [rows[index] for index in kept])
    if numbers:
        grid.numbers = [*numbers[: start + grid.has_idle_head()], *(numbers[start + index] for index in kept)]
    return grid


def groups_over(above: Row, heads: Row) -> Row:
    """Where heads repeat, each cell above them names a group, even if it is not merged across it, as in a CSV."""
    if len(set(heads) - {""}) == filled(heads) or filled(above[1:]) < 2 or not (is_labels(above) and is_labels(heads)):
        return []
    groups = above[:1]
    for cell in above[1:]:
        groups.append(Merged(cell if cell != "" or len(groups) == 1 else groups[-1]))
    return groups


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


def is_fact_box(rows: list[Row]) -> bool:
    """Two columns without heads: each row is a name and its value, and the values are of all kinds."""
    if len(rows[0]) != 2 or not 1 < len(rows) <= MAX_FACTS or rows[0][1] == "":
        return False
    if any(name == "" or is_figure(name) for name, _ in rows):
        return False
    if all(str(name).endswith((":", "：")) for name, _ in rows):
        return True
    first, *values = (str(value) for _, value in rows if value != "")
    if VALUE_HEAD.search(first) or len({row[0] for row in rows}) < len(rows):
        return False
    dates = sum(any(read_date(value)) for value in values)
    amounts = sum(is_figure(value) and not any(read_date(value)) for value in values)
    if dates and amounts:
        return True
    # Shorter words among figures are units or missing values.
    words = sum(len(value) > 4 and not is_figure(value) for value in values)
    return 2 * words >= len(values) and (dates + amounts > 0 or len(first.split()) > 2)


def are_units(row: Row, below: Row) -> bool:
    units = [(str(cell), figure) for cell, figure in zip(row[1:], below[1:], strict=True) if cell not in ("", "-")]
    return (
        str(row[0]).lower() in UNIT_LABELS
        and bool(units)
        and all(UNIT.fullmatch(unit) and is_figure(figure) for unit, figure in units)
    )


def has_spans(row: Row) -> bool:
    return any(isinstance(left, Merged) and left == right != "" for left, right in pairwise(row))
