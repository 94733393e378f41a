"""Collect a spreadsheet's lines, each with its sheet and row."""

import re
from collections.abc import Iterable, Mapping
from itertools import accumulate

from research.reading.parsers.builder import Builder
from research.reading.tables.grids import Grid, Row, plain_line
from research.reading.tables.groups import fill_groups
from research.reading.tables.splitting import split_sheet
from research.reading.types import Content, Place

SCALE = re.compile(
    r"(\bin |\(|[$€£¥] ?|[A-Z]{3} )[^\d]{0,12}?(?i:thousands?|[mb]illions?|[’']?000s?|tausend|tsd|mio|millionen)\b"
    r"|\b(?:TEUR|kEUR)\b|单位[:：]"
)
MAX_SCALE = 80


class SheetBuilder(Builder):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        # Until the text is joined, each starts at the number of its line.
        self.places: list[Place] = []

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
        if sheet:
            self.places.append(Place(start=len(self.lines), sheet=sheet))
            self.add(sheet, "# ")
        for grid in split_sheet(rows):
            fill_groups(grid)
            lines = lines_with_scale(grid)
            for index, number in enumerate(grid.numbers if waiting else []):
                if number in waiting:
                    lines[index] += f" | {waiting.pop(number)}"
            self.add_rows(lines, grid.numbers, sheet)
            self.keep_table(grid, table_name, comma_separated=comma_separated)
        self.add_rows(list(waiting.values()), list(waiting), sheet)

    def add_asides(self, lines: list[str], sheet: str) -> None:
        """They stand in no row."""
        self.places += [Place(start=len(self.lines), sheet=sheet)] if lines else []
        self.lines += lines

    def add_rows(self, lines: list[str], numbers: list[int], sheet: str) -> None:
        self.places += [
            Place(start=index, sheet=sheet, row=number)
            for index, (before, number) in enumerate(zip([-1, *numbers], numbers, strict=False), len(self.lines))
            if number != before + 1
        ]
        self.lines += lines

    def content(self, title: str = "") -> Content:
        content = super().content(title)
        # Whoever gives a spreadsheet is told of doubts about its tables. Among prose they matter only to the coder.
        content.warnings += [warning for table in self.tables for warning in table.warnings]
        lengths = [0, *accumulate(map(len, self.lines))]
        content.places = [
            place.model_copy(update={"start": lengths[place.start] + place.start}) for place in self.places
        ]
        return content


def lines_with_scale(grid: Grid) -> list[str]:
    """A remark such as "in thousands" by a table is repeated in each row, since a row is quoted alone."""
    lines, notes = grid.lines(), grid.notes()
    remarks = (plain_line(row) for row in [*grid.titles, *notes])
    if scale := next((remark for remark in remarks if len(remark) <= MAX_SCALE and SCALE.search(remark)), ""):
        for index in range(len(grid.titles), len(lines) - len(notes)):
            lines[index] = lines[index].replace("\n", f" | {scale}\n") + f" | {scale}"
    return lines
