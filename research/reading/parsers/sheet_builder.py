"""Collect a spreadsheet's lines, each with its sheet and row."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat

from research.reading.parsers.builder import Builder
from research.reading.tables.grids import Folded, Grid, Row, plain_line
from research.reading.tables.groups import fill_groups
from research.reading.tables.splitting import split_sheet
from research.reading.text import one_line
from research.reading.types import Content, Place

SCALE = re.compile(
    r"(\bin |\(|[$€£¥] ?|[A-Z]{3} )[^\d]{0,12}?(?i:thousands?|[mb]illions?|[’']?000s?|tausend|tsd|mio|millionen)\b"
    r"|\b(?:TEUR|kEUR)\b|单位[:：]"
)
MAX_SCALE = 80


class SheetBuilder(Builder):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.places: list[Place] = []
        # Where the next line starts in the text.
        self.length = 0

    def add_sheet(
        self,
        rows: Iterable[tuple[int, Row]],
        sheet: str = "",
        table_name: str = "",
        comments: Mapping[int, str] | None = None,
        *,
        comma_separated: bool = False,
    ) -> None:
        """Rows and comments come with their row's number. A comment ends that line, or else follows the sheet."""
        waiting = dict(comments or {})
        self.add_asides([f"# {one_line(sheet)}"] if sheet else [], sheet)
        for grid in split_sheet(rows):
            # The last numbers are those of the body.
            firsts = zip(reversed(grid.numbers), (row[0] for row in reversed(grid.body)), strict=False)
            gaps = {number: first.gaps for number, first in firsts if isinstance(first, Folded) and first.gaps}
            fill_groups(grid)
            self.keep_table(grid, table_name, comma_separated=comma_separated)
            lines = (
                f"{line} | {waiting.pop(number)}" if number in waiting else line
                for line, number in zip(grid.each_line(scale_of(grid)), chain(grid.numbers, repeat(0)), strict=False)
            )
            self.add_rows(lines, grid.numbers, sheet, gaps)
        self.add_rows(waiting.values(), list(waiting), sheet, {})

    def add_asides(self, lines: list[str], sheet: str) -> None:
        """They stand in no row."""
        self.places += [Place(start=self.length, sheet=sheet)] if lines else []
        self.add_rows(lines, [], sheet, {})

    def add_rows(self, lines: Iterable[str], numbers: list[int], sheet: str, gaps: Mapping[int, Sequence[int]]) -> None:
        text, start, before = "", self.length, -1
        for line, number in zip(lines, chain(numbers, repeat(0)), strict=False):
            if number and (number != before + 1 or number in gaps):
                self.places.append(Place(start=self.length, sheet=sheet, row=number, gaps=list(gaps.get(number, ()))))
            # CPython extends it in place, where a join would hold a large table twice.
            text += f"\n{line}" if self.length > start else line
            self.length, before = self.length + len(line) + 1, number
        self.lines += [text] if self.length > start else []

    def content(self, title: str = "") -> Content:
        content = super().content(title)
        # Whoever gives a spreadsheet is told of doubts about its tables. Among prose they matter only to the coder.
        content.warnings += [warning for table in self.tables for warning in table.warnings]
        content.places = self.places
        return content


def scale_of(grid: Grid) -> str:
    """A remark such as "in thousands" by a table is repeated in each row, since a row is quoted alone."""
    remarks = (plain_line(row) for row in [*grid.titles, *grid.notes()])
    return next((f" | {remark}" for remark in remarks if len(remark) <= MAX_SCALE and SCALE.search(remark)), "")
