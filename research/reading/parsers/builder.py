"""Collect a document's lines and tables."""

from collections import Counter
from collections.abc import Iterable

from research.messages import counted
from research.reading.tables.cells import MAX_NAMED, type_table
from research.reading.tables.grids import Folded, Grid, Row
from research.reading.tables.packing import Room, type_folded
from research.reading.tables.splitting import split_tables
from research.reading.tables.totals import Totals
from research.reading.text import one_line
from research.reading.types import Content, Table


class Builder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []
        self.tables: list[Table] = []
        self.names: Counter[str] = Counter()
        self.warnings: list[str] = []
        self.room = Room()

    def add(self, text: str, prefix: str = "") -> None:
        if line := one_line(text):
            self.lines.append(prefix + line)

    def add_table(self, rows: Iterable[Row], name: str = "") -> None:
        for grid in split_tables(rows):
            self.lines += grid.lines()
            self.keep_table(grid, name)

    def keep_table(self, grid: Grid, name: str = "", *, comma_separated: bool = False) -> None:
        records = grid.records()
        if len(records) <= (0 if any(grid.heads) else 1):
            return
        totals = Totals(records)
        records = list(totals.other_records())
        is_folded = any(isinstance(row[0], Folded) for row in records)
        table = (type_folded if is_folded else type_table)(
            self.unused(name or self.name), grid, records, comma_separated
        )
        if labels := totals.left_out():
            table.notes.append(f"Its totals, such as {quoted(labels)}, are not among the rows.")
        if labels := totals.to_warn_of():
            table.warnings.append(
                counted(
                    "In %(name)s, the row %(labels)s is a total; leave it out of sums and averages.",
                    "In %(name)s, rows such as %(labels)s are totals; leave them out of sums and averages.",
                    len(labels),
                    name=table.name,
                    labels=quoted(labels),
                )
            )
        self.tables.append(self.room.fit(table))

    def unused(self, name: str) -> str:
        self.names[name] += 1
        return name if self.names[name] == 1 else f"{name}, table {self.names[name]}"

    def content(self, title: str = "") -> Content:
        return Content(title=title, text="\n".join(self.lines), tables=self.tables, warnings=self.warnings)


def quoted(labels: list[str]) -> str:
    return ", ".join(f'"{label[:60]}"' for label in labels[:MAX_NAMED])
