"""Large tables, kept by column and compressed. Their cells are typed by the rules of `cells.py`."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice
from typing import cast

from research.reading.squeezing import squeezed
from research.reading.tables.cells import MISSING, NO_FIGURE, Column, as_table, column_names, settle
from research.reading.tables.dates import read_clock
from research.reading.tables.grids import Folded, Grid, Row, length_of
from research.reading.types import JOINT, MAX_CELLS, Cell, PackedColumn, Table

PART_ROWS = 20_000
# A column's kind is told from about so many of its cells, and from one of each shape.
SAMPLE = 10_000
FEW_SHAPES = 500
MOST_VALUES = 51
SECONDS_A_DAY = 86_400
DAY_END = re.compile(rf"((?:t|,? )\d\d?:[^{JOINT}]*|){JOINT}")
MISSING_CELL = re.compile(f"{JOINT}(?:{'|'.join(sorted(MISSING - {''}))}){JOINT}")
# A shape is a cell with 1 for each digit, but for a leading zero: 0815 is a code, and 0.125 has no thousands.
BLUR = bytes.maketrans(b"023456789\x02", b"1111111110")
# By way of reading: what makes a number plain, such as -1234.5 of (1.234,5 €).
PLAIN = [
    (bytes.maketrans(b"(" + mark, b"-."), bytes(set(range(256)) - set(b"0123456789-(" + mark + JOINT.encode())))
    for mark in (b".", b",")
]


@dataclass
class Part:
    """Some cells of a column, joined: those that are numbers, and those that are text. Either may be "" for none."""

    numbers: str = ""
    texts: str = ""

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> "Part":
        if set(map(type, cells)) == {str}:
            return cls(texts=JOINT.join(cast(Sequence[str], cells)))
        numbers = ["" if cell is None or isinstance(cell, str) else str(cell) for cell in cells]
        texts = [cell if isinstance(cell, str) else "" for cell in cells]
        return cls(*(JOINT.join(own) if any(own) else "" for own in (numbers, texts)))


class Packer:
    def __init__(self) -> None:
        self.numbers, self.texts = PackedColumn(kind="integer"), PackedColumn(kind="text")

    def add(self, part: Part, rows: int) -> None:
        for column, joined in ((self.numbers, part.numbers), (self.texts, part.texts)):
            column.parts.append(squeezed(joined or JOINT * (rows - 1)))
            has_gaps = JOINT * 2 in f"{JOINT}{joined}{JOINT}"
            column.empty += rows if not joined else joined.split(JOINT).count("") if has_gaps else 0
            if len(column.values) < MOST_VALUES:
                values = dict.fromkeys([*column.values, *joined.split(JOINT)])
                column.values = list(islice(filter(None, values), MOST_VALUES))
            column.last = joined.rstrip(JOINT).rpartition(JOINT)[2] or column.last
        blurred = part.numbers.encode().translate(BLUR)
        if b"." in blurred or b"e" in blurred or b"1" * 19 in blurred:
            self.numbers.kind = "decimal"

    def columns(self, name: str) -> dict[str, PackedColumn]:
        """A column has one type, so the words among its numbers get their own."""
        if not self.numbers.values:
            return {name: self.texts}
        return {name: self.numbers} | ({f"{name} (text)": self.texts} if self.texts.values else {})


class Room:
    """For one file's cells as rows."""

    def __init__(self) -> None:
        self.left = MAX_CELLS

    def fit(self, table: Table) -> Table:
        if (cells := len(table.rows) * len(table.columns)) > self.left:
            return packed(table)
        self.left -= cells
        return table


def packed(table: Table) -> Table:
    if table.packed:
        return table
    packers = [Packer() for _ in table.columns]
    for start in range(0, len(table.rows), PART_ROWS):
        for packer, cells in zip(packers, zip(*table.rows[start : start + PART_ROWS], strict=True), strict=True):
            packer.add(Part.of(cells), len(cells))
    return with_columns(table, packers, len(table.rows))


def with_columns(table: Table, packers: list[Packer], length: int) -> Table:
    pairs = [pair for name, packer in zip(table.columns, packers, strict=True) for pair in packer.columns(name).items()]
    # To SQL, "ID" and "id" are one name.
    names, columns = column_names([name for name, _ in pairs], str.lower), [column for _, column in pairs]
    return table.model_copy(update={"columns": names, "rows": [], "packed": columns, "packed_rows": length})


def type_folded(name: str, grid: Grid, records: list[Row], comma_separated: bool) -> Table:
    parts = parts_of(records)
    lengths = [sum(map(length_of, rows)) for rows in parts]
    samples = [Sample((joined_cells(rows, place) for rows in parts), sum(lengths)) for place in range(len(grid.heads))]
    columns = [Column(head, sample.cells) for head, sample in zip(column_names(grid.heads), samples, strict=True)]
    settle(columns, comma_separated)
    packers = [Packer() for _ in columns]
    for place, (column, sample, packer) in enumerate(zip(columns, samples, packers, strict=True)):
        typist = Typist(column)
        for rows, length, shapes in zip(parts, lengths, sample.shapes, strict=True):
            packer.add(typist.part(joined_cells(rows, place), shapes), length)
    return with_columns(as_table(name, grid, columns, []), packers, sum(lengths))


def parts_of(records: list[Row]) -> list[list[Row]]:
    """Each stands for about `PART_ROWS` rows."""
    count = 0

    def part_number(row: Row) -> int:
        nonlocal count
        count += length_of(row)
        return count // PART_ROWS

    return [list(rows) for _, rows in groupby(records, part_number)]


def joined_cells(rows: list[Row], place: int) -> str:
    return JOINT.join(
        cell.joined if isinstance(cell := row[place], Folded) else str(cell) + JOINT * (length_of(row) - 1)
        for row in rows
    )


def shapes_in(joined: str) -> list[bytes]:
    marked = (JOINT + joined).replace(JOINT + "0", JOINT + "\x02").replace("-0", "-\x02")
    return marked[1:].encode().translate(BLUR).split(JOINT.encode())


class Sample:
    """Of a column's cells. One odd cell among a million can decide how all are read, so each shape is there."""

    def __init__(self, parts: Iterable[str], length: int) -> None:
        self.cells: list[str] = []
        # Those of each part. None where they are too many to keep, as those of names are.
        self.shapes: list[set[bytes] | None] = []
        by_shape: dict[bytes, str] = {}
        for joined in parts:
            cells = joined.split(JOINT)
            self.cells += cells[:: length // SAMPLE + 1]
            distinct = set(shapes := shapes_in(joined)) if len(by_shape) < SAMPLE else None
            if distinct and not by_shape.keys() >= distinct:
                by_shape.update(zip(shapes, cells, strict=True))
            self.shapes.append(distinct if distinct and len(distinct) <= FEW_SHAPES else None)
        self.cells += by_shape.values()


class Typist:
    """Reads all of a column in the way that its sample settled."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.cell: Callable[[str], Cell] = lru_cache(SAMPLE)(column.cell)
        self.day, self.clock = lru_cache(SAMPLE)(column.read), lru_cache(SECONDS_A_DAY)(read_clock)

    def part(self, joined: str, shapes: set[bytes] | None) -> Part:
        if self.column.kind == "text" and not MISSING_CELL.search(f"{JOINT}{joined.lower()}{JOINT}"):
            return Part(texts=joined)
        if self.column.kind == "number" and all(self.is_plain(one.decode()) for one in shapes or {*shapes_in(joined)}):
            return Part(numbers=self.plain(joined))
        if self.column.kind == "date" and ":" in joined:
            return Part.of(self.moments(joined))
        cells = joined.split(JOINT)
        known = {cell: self.cell(cell) for cell in dict.fromkeys(cells)}
        if all(value == (cell or None) for cell, value in known.items()):
            return Part(texts=joined)
        return Part.of(list(map(known.__getitem__, cells)))

    def moments(self, joined: str) -> list[Cell]:
        """No two may be alike, but their days and their times of day recur."""
        pieces = DAY_END.split(joined.lower() + JOINT)
        days, clocks = map(self.day, pieces[:-1:2]), map(self.clock, pieces[1::2])
        return [
            f"{day}{clock}" if day and clock is not None else self.cell(cell)
            for day, clock, cell in zip(days, clocks, joined.split(JOINT), strict=True)
        ]

    def plain(self, joined: str) -> str:
        return joined.encode().translate(*PLAIN[self.column.way or 0]).decode()

    def is_plain(self, shape: str) -> bool:
        """Whether dropping signs and separators gives what reading each such cell would."""
        plain = self.plain(shape)
        if shape.lower() in NO_FIGURE:
            return not plain
        try:
            return float(plain) == self.column.read(shape)
        except ValueError:
            return False
