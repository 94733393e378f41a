"""Rows that add up other rows, and would double a sum."""

import math
from collections.abc import Iterator
from itertools import accumulate, islice

from research.reading.tables.grids import Folded, Row, Shown, Value, cells_in, folded_row, length_of, unfolded
from research.reading.tables.groups import MAX_LEVELS, SUBTOTAL, is_total
from research.reading.tables.numbers import read_number
from research.reading.types import JOINT

# Each word for a total has one of these, which are far quicker to look for.
STEMS = ("total", "sum", "gesamt", "ergebnis", "计", "汇总")
# In a shorter table, such as a balance sheet, a total is a figure that one calculates with.
LONG_TABLE = 200


class Totals:
    """A label is not enough: "North Total" must add up the rows above it, since "Total Energies" is a company."""

    def __init__(self, records: list[Row]) -> None:
        self.records, self.length = records, sum(map(length_of, records))
        # By the row's place among the records.
        self.labels: dict[int, str] = {}
        for column in reversed(range(min(MAX_LEVELS, len(records[0])))):
            self.labels.update(labels_in(records, column))
        # The labels whose rows all add up, and those of which some do.
        self.proven: set[str] = set()
        self.likely = {label for place, label in self.labels.items() if place > 1 and is_total(label)}
        last = self.labels.get(self.length - 1)
        if last in self.likely and [*self.labels.values()].count(last) == 1:
            self.proven.add(last)
        for column in reversed(range(len(records[0]))):
            for way in (0, 1):
                self.try_column(column, way)

    def try_column(self, column: int, way: int) -> None:
        if not (open_labels := set(self.labels.values()) - self.proven):
            return
        # The records' running sum and their count, wherever a group may have begun.
        starts, running, rows = [(0.0, 0)], 0.0, 0
        passed, failed, telling = set[str](), set[str](), set[str]()
        cells, following = cells_in(self.records, column), 0
        for place, label in sorted(self.labels.items()):
            running += sum(amount(cell, way) or 0 for cell in islice(cells, place - following))
            rows, following, stated = rows + place - following, place + 1, amount(next(cells), way)
            depths = () if label in failed or stated is None else reversed(range(len(starts)))
            stated = stated or 0
            depth = next((at for at in depths if math.isclose(stated, running - starts[at][0], rel_tol=1e-3)), None)
            if depth is None:
                failed.add(label)
                running, rows = running + stated, rows + 1
                if failed >= open_labels:
                    break
            else:
                passed.add(label)
                # A zero or a copy of one row may be chance.
                telling.update([label] if stated and rows - starts[depth][1] > 1 else [])
                del starts[depth + 1 :]
            starts.append((running, rows))
        self.likely |= telling
        self.proven |= passed - failed if telling - failed else set()

    def left_out(self) -> list[str]:
        return self.in_order(self.proven if self.length > LONG_TABLE else set())

    def to_warn_of(self) -> list[str]:
        """Where some groups have totals, "East Total" is one too, even if rows that it counts are hidden."""
        alike = {label for label in self.labels.values() if self.proven and not SUBTOTAL.match(label)}
        return self.in_order((self.proven | self.likely | alike).difference(self.left_out()))

    def in_order(self, labels: set[str]) -> list[str]:
        return list(dict.fromkeys(label for _, label in sorted(self.labels.items()) if label in labels))

    def other_records(self) -> Iterator[Row]:
        labels = set(self.left_out())
        places = {place for place, label in self.labels.items() if label in labels}
        for first, row in zip(accumulate(map(length_of, self.records), initial=0), self.records, strict=False):
            if places.isdisjoint(range(first, first + length_of(row))):
                yield row
            elif isinstance(row[0], Folded):
                kept = [own for place, own in enumerate(unfolded(row), first) if place not in places]
                yield from [folded_row(kept)] if kept else []


def labels_in(records: list[Row], column: int) -> Iterator[tuple[int, str]]:
    first = 0
    for row in records:
        joined = cell.joined if isinstance(cell := row[column], Folded) else cell
        if isinstance(joined, str) and any(map(joined.lower().__contains__, STEMS)):
            cells = joined.split(JOINT)
            labels = set(filter(SUBTOTAL.search, set(cells)))
            yield from ((place, text.rstrip(":")) for place, text in enumerate(cells, first) if text in labels)
        first += length_of(row)


def amount(cell: Value, way: int) -> float | None:
    """With a decimal point or with a decimal comma, since the column's way is not settled yet."""
    value = cell.value if isinstance(cell, Shown) else cell
    if not isinstance(value, str):
        return value
    if not value:
        return 0
    number = read_number(value)
    return (number.comma if way else number.point) if number else None
