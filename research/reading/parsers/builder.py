"""Collect a document's lines and tables."""

from collections import Counter
from collections.abc import Iterable

from research.messages import msg
from research.reading.tables.cells import type_table
from research.reading.tables.grids import Grid, Row
from research.reading.tables.splitting import split_tables
from research.reading.text import one_line
from research.reading.types import Content, Table

# About as many as fit into the sandbox's memory. Keeping more would cost a worker gigabytes, and to no end.
MAX_CELLS = 800_000


def too_many_cells(name: str) -> str:
    return msg(
        "In %(name)s, a table can be quoted but not calculated with, since it passes the limit of %(limit)s "
        "cells a file. Keep only the rows and columns that you need.",
        name=name,
        limit=f"{MAX_CELLS:,}",
    )


class Builder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []
        self.tables: list[Table] = []
        self.names: Counter[str] = Counter()
        self.warnings: list[str] = []
        self.cells = 0

    def add(self, text: str, prefix: str = "") -> None:
        if line := one_line(text):
            self.lines.append(prefix + line)

    def add_table(self, rows: Iterable[Row], name: str = "") -> None:
        for grid in split_tables(rows):
            self.lines += grid.lines()
            self.keep_table(grid, name)

    def keep_table(self, grid: Grid, name: str = "", *, comma_separated: bool = False) -> None:
        rows = len(grid.records())
        if rows <= (0 if any(grid.heads) else 1):
            return
        if (cells := self.cells + rows * len(grid.heads)) <= MAX_CELLS:
            self.cells = cells
            self.tables.append(type_table(self.unused(name or self.name), grid, comma_separated))
        elif (warning := too_many_cells(name or self.name)) not in self.warnings:
            self.warnings.append(warning)

    def unused(self, name: str) -> str:
        self.names[name] += 1
        return name if self.names[name] == 1 else f"{name}, table {self.names[name]}"

    def content(self, title: str = "") -> Content:
        return Content(title=title, text="\n".join(self.lines), tables=self.tables, warnings=self.warnings)
