"""A page's tables as grids: apart where two stand side by side, and whole where one runs over several pages."""

from dataclasses import dataclass
from itertools import pairwise

from research.reading.tables.grids import Grid, Row, find_heads, is_figure, is_labels


@dataclass(eq=False)
class PageTable:
    rows: list[Row]
    # Where it stands among the page's text.
    order: int
    # None if they are still among the rows. A table without heads has an empty one for each column.
    heads: list[str] | None = None
    # Columns that the page's layout sets apart from the one before.
    gutters: tuple[int, ...] = ()

    def grids(self) -> list[Grid]:
        grid = find_heads(self.rows) if self.heads is None else Grid([], self.heads, self.rows)
        if not (seams := find_seams(grid, self.gutters)):
            return [grid]
        return [
            Grid(
                [] if start else grid.titles,
                grid.heads[start:end],
                [r[start:end] for r in grid.body if any(r[start:end])],
            )
            for start, end in pairwise([0, *seams, len(grid.heads)])
        ]


def find_seams(grid: Grid, gutters: tuple[int, ...]) -> list[int]:
    """Where a second table begins: at labels between figures, if the heads repeat or one side has more rows."""
    columns = [[cell for cell in column if cell != ""] for column in zip(*grid.records(), strict=True)]
    has_figures = [2 * sum(map(is_figure, column)) > len(column) for column in columns]
    seams = []
    for n in range(2, len(columns) - 1):
        if has_figures[n - 1 : n + 2] == [True, False, True] and not has_figures[0]:
            ends = [head.rpartition(" ")[2] for head in grid.heads]
            repeats = any(ends[n + k] and ends[n + k] == ends[k] for k in (0, 1))
            is_ragged = any(all(row[n : n + 2]) and not any(row[:n]) for row in grid.body)
            is_short = len(grid.body) > 2 and all(all(row[:n]) and not any(row[n:]) for row in grid.body[-2:])
            has_own_labels = all(row[n] and not is_figure(row[n]) for row in grid.body if row[n + 1])
            seams += [n] if has_own_labels and (repeats or is_ragged or is_short or n in gutters) else []
    return seams


def table_lines(table: PageTable, grids: list[Grid], *, may_continue: bool) -> list[str]:
    """Adds the table to `grids`. One that goes on from the page before takes that one's heads."""
    own = table.grids()
    if may_continue and len(grids[-1].heads) == len(table.rows[0]) and grids[-1].body:
        last = grids[-1]
        is_repeated = own[0].heads == last.heads
        has_heads = are_new_heads(table.rows[0], last.body[-1]) if table.heads is None else any(table.heads[1:])
        if is_repeated or not has_heads:
            rows = own[0].body if is_repeated else table.rows
            last.body += rows
            titles = own[0].titles if is_repeated and own[0].titles != last.titles else []
            return Grid(titles, last.heads, rows).lines() if rows else []
    grids += own
    return [line for grid in own for line in grid.lines()]


def are_new_heads(row: Row, above: Row) -> bool:
    below_figures = {cell for cell, upper in zip(row, above, strict=False) if is_figure(upper)}
    is_named = all(sum(map(str.isalnum, str(cell))) > 1 and str(cell).upper() not in ("NA", "N/A") for cell in row[1:])
    return bool(below_figures) and is_named and is_labels(row) and not is_labels(above) and len(set(row[1:])) > 1
