"""Give a table's cells their types, a column at a time, and say where that cannot be done safely."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from research.messages import msg
from research.reading.tables.dates import read_date
from research.reading.tables.grids import Grid, Row, Shown, Value, plain_line
from research.reading.tables.numbers import CURRENCY, read_number
from research.reading.types import Cell, Table

MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}
# Among words these may mean something; among figures they do not.
NO_FIGURE = MISSING | {"-", "--", "–", "—", "−", ".", "..", "...", "…", "?", "none", "n.a.", "k.a.", "k. a.", "\\n"}
CODE = re.compile(r"0\d+|\d{16,}|\+\d[\d ]{9,}")
# Under such a head, 3.10 is not 3.1.
NUMBERING_HEAD = re.compile(r"(.* )?(version|ver\.?|release|firmware|build|clause|section)( no\.?)?|.*版本号?", re.I)
DOTTED = re.compile(r"\d+\.\d+")
UNIT = re.compile(rf"{CURRENCY}|%")
DATE_HEAD = re.compile(r"\b(date|datum|fecha)\b|日期", re.I)
MAX_NAMED = 12

# A value's two readings: with a decimal point and a decimal comma, or with the day and the month first.
Readings = tuple[Cell, Cell]


class Column:
    def __init__(self, name: str, cells: Sequence[Value]) -> None:
        self.name, self.cells = name, cells
        self.shown_units: list[Cell] = []
        self.problem = ""
        is_numbering = bool(NUMBERING_HEAD.fullmatch(name)) and any(DOTTED.fullmatch(str(cell)) for cell in cells)
        if not is_numbering and Shown in set(map(type, cells)):
            self.take_values()
        self.values = [cell for cell in dict.fromkeys(self.cells) if str(cell).lower() not in NO_FIGURE]
        self.kind = "text"
        self.way: int | None = None
        self.readings: dict[Value, Readings] = {}
        self.units: set[str] = set()
        if not is_numbering and not any(isinstance(cell, str) and CODE.fullmatch(cell) for cell in self.values):
            self.try_kind("number")
        if self.kind == "text":
            self.try_kind("date")
        self.possible = {way for way in (0, 1) if all(both[way] is not None for both in self.readings.values())}

    def take_values(self) -> None:
        """A spreadsheet's true values. Their currency goes into the name, or if it varies into `shown_units`."""
        units: list[Cell] = [unit_of(cell) for cell in self.cells]
        if len(used := set(units) - {None}) > 1:
            self.shown_units = units
            self.problem = msg("mixes %(units)s, which must not be added up.", units=", ".join(sorted(map(str, used))))
        elif (unit := next(iter(used - {"%"}), None)) and str(unit) not in self.name:
            self.name += f" ({unit})"
        self.cells = [
            cell.value if isinstance(cell, Shown) and not CODE.fullmatch(cell) else cell for cell in self.cells
        ]

    def try_kind(self, kind: str) -> None:
        readings, misses = {}, 0
        for cell in self.values:
            both = self.both_ways(cell, kind)
            if both != (None, None):
                readings[cell] = both
            elif (misses := misses + 1) > len(self.values) / 2:
                return
        if readings:
            self.kind, self.readings = kind, readings

    def both_ways(self, cell: Value, kind: str) -> Readings:
        if kind == "date":
            return read_date(str(cell))
        if not isinstance(cell, str):
            return cell, cell
        if not (number := read_number(cell)):
            return None, None
        self.units |= {number.unit} - {""}
        return number.point, number.comma

    def settle(self, usual: set[int], comma_separated: bool) -> None:
        """`usual` holds the ways of reading that the table's other columns of this kind require."""
        ways = self.possible if len(self.possible) < 2 else usual
        if self.kind == "text":
            return
        if not ways and comma_separated and self.kind == "number" and "," not in "".join(map(str, self.values)):
            # Where commas separate the cells, 1.234 is how every program writes a decimal.
            ways = self.possible & {0}
        self.way = min(ways) if len(ways) == 1 else None
        doubtful = (cell for cell, both in self.readings.items() if both[0] != both[1] and None not in both)
        if self.kind == "number" and len(self.units) > 1:
            self.give_up(msg("it mixes %(units)s. Give each unit a column", units=" and ".join(sorted(self.units))))
        elif self.way is None and (cell := next(doubtful, None)):
            self.give_up(ambiguous(cell, self.kind))
        else:
            self.describe()

    def describe(self) -> None:
        if odd := next((cell for cell in self.values if cell not in self.readings), None):
            self.note_odd(odd)
        if DATE_HEAD.search(self.name) and all(
            isinstance(day, int) and 20_000 < day < 60_000 for day in map(self.read, self.readings)
        ):
            self.problem = msg(
                'has numbers such as "%(value)s" that may be day counts. Format it as dates.', value=self.values[0]
            )
        if self.kind == "number" and self.units and (unit := min(self.units)) not in self.name:
            self.name += f" ({unit})"

    def note_odd(self, cell: Value) -> None:
        odd = str(cell)[:60]
        if self.kind == "date":
            self.problem = msg('has "%(odd)s" among its dates; such cells were kept as text.', odd=odd)
        else:
            self.problem = msg('has "%(odd)s" among its numbers; such cells were kept as text.', odd=odd)

    def give_up(self, reason: str) -> None:
        self.kind, self.problem = "text", msg("was kept as text: %(cause)s.", cause=reason)

    def read(self, cell: Value) -> Cell:
        """As a number or date, in the way that was settled. None if it is neither."""
        first, second = both = self.readings.get(cell) or self.both_ways(cell, self.kind)
        if self.way is not None:
            return both[self.way]
        return second if first is None else first if second in (None, first) else None

    def cell(self, cell: Value) -> Cell:
        if self.kind == "text":
            return None if str(cell).lower() in self.missing else str(cell)
        if (value := self.read(cell)) is not None or str(cell).lower() in NO_FIGURE:
            return value
        if not self.problem:
            self.note_odd(cell)
        return cell

    def typed(self) -> list[Cell]:
        known = {cell: self.cell(cell) for cell in dict.fromkeys(self.cells)}
        return [known[cell] for cell in self.cells]

    @cached_property
    def missing(self) -> set[str]:
        # Among two-letter codes, NA is Namibia or North America.
        codes = self.values and all(re.fullmatch("[A-Z]{2}|EMEA|APAC|LATAM", str(cell)) for cell in self.values)
        return MISSING - {"na"} if codes else MISSING


def unit_of(cell: Value) -> str | None:
    return found[0] if isinstance(cell, Shown) and (found := UNIT.search(cell)) else None


def ambiguous(cell: Value, kind: str) -> str:
    if kind == "date":
        return msg('"%(cell)s" may have the day or the month first. Write dates like 2024-02-01', cell=cell)
    return msg(
        '"%(cell)s" is a different number with a decimal point than with a decimal comma. '
        "Save the numbers without thousands separators and with another count of decimals, or as XLSX",
        cell=cell,
    )


def type_table(name: str, grid: Grid, records: list[Row], comma_separated: bool) -> Table:
    columns = [Column(*pair) for pair in zip(column_names(grid.heads), zip(*records, strict=True), strict=True)]
    settle(columns, comma_separated)
    units = (column.shown_units for column in columns if column.shown_units)
    rows = [list(row) for row in zip(*(column.typed() for column in columns), *units, strict=True)]
    return as_table(name, grid, columns, rows)


def settle(columns: list[Column], comma_separated: bool) -> None:
    usual = {kind: usual_ways(columns, kind) for kind in ("number", "date", "text")}
    for column in columns:
        column.settle(usual[column.kind], comma_separated)


def as_table(name: str, grid: Grid, columns: list[Column], rows: list[list[Cell]]) -> Table:
    warnings = [
        msg('In %(name)s, the column "%(column)s" %(problem)s', name=name, column=column.name, problem=column.problem)
        for column in columns
        if column.problem
    ]
    mixed = [column for column in columns if column.shown_units]
    names = [column.name for column in columns] + [f"{column.name} (unit)" for column in mixed]
    notes = [plain_line(row)[:200] for row in [*grid.titles, *grid.notes()][:MAX_NAMED]]
    return Table.model_construct(name=name, columns=names, rows=rows, notes=notes, warnings=warnings)


def usual_ways(columns: list[Column], kind: str) -> set[int]:
    return {min(column.possible) for column in columns if column.kind == kind and len(column.possible) == 1}


def column_names(heads: list[str], alike: Callable[[str], str] = str) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, head in enumerate(heads, 1):
        name = head or f"Column {number}"
        seen[alike(name)] += 1
        names.append(name if (count := seen[alike(name)]) == 1 else f"{name} ({count})")
    return names
