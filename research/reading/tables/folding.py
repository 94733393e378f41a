"""Fold the long, even stretches of a large CSV, so that a million rows do not become millions of objects.

A stretch becomes one row of `Folded` cells. Titles, heads, notes and gaps stay as they are, so tables are found and
told apart as in a small file.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

from research.reading.tables.grids import MAX_TITLE_ROWS, Folded, Row, is_labels, is_years
from research.reading.types import JOINT

STRETCH = 500


class Heads:
    """The rows that may be heads: labels near the top or below an empty row."""

    def __init__(self) -> None:
        self.rows: set[tuple[object, ...]] = set()
        self.used_columns: set[int] = set()
        self.below_gap = 0

    def note(self, row: Row) -> None:
        self.below_gap = self.below_gap + 1 if any(row) else 0
        if 0 < self.below_gap <= MAX_TITLE_ROWS and len(self.rows) < STRETCH:
            self.used_columns.update(place for place, cell in enumerate(row) if cell)
            self.rows.update([tuple(row)] if is_labels(row) else [])

    def are_among(self, stretch: list[Folded]) -> bool:
        cells = stretch[0].cells()
        if not (corners := {row[0] for row in self.rows}.intersection(cells)):
            return False
        rows = zip(*(column.cells() for column in stretch), strict=True)
        return any(row[0] in corners and (row in self.rows or (row[0] and is_years([*row]))) for row in rows)


def folded(rows: Iterable[list[str]], *, is_large: bool) -> Iterator[tuple[int, Row]]:
    """Each row with its number, and its cells tidy."""
    rows, heads = iter(rows), Heads()
    number, was_even = 1, False
    batch = list(islice(rows, STRETCH))
    while batch:
        following = list(islice(rows, STRETCH))
        stretch = even_stretch(batch, heads) if following and is_large else []
        # A table that begins in one batch has its heads and first rows open in the next.
        if stretch and was_even:
            yield number, [*stretch]
        else:
            for place, row in enumerate(batch, number):
                tidy: Row = [" ".join(cell.split()) for cell in row]
                heads.note(tidy)
                yield place, tidy
        number, batch, was_even = number + len(batch), following, bool(stretch)


def even_stretch(batch: list[list[str]], heads: Heads) -> list[Folded]:
    """Empty unless each of its rows is plainly one more record of the table above."""
    widths = set(map(len, batch))
    if max(widths) > 2 * min(widths):
        return []
    stretch = [Folded(tidied(JOINT.join(column))) for column in zip_longest(*batch, fillvalue="")]
    used = [place for place, column in enumerate(stretch) if column]
    # A gap in the first column may be a group's or an empty row's, and an unused column may part two tables.
    if not used or "" in stretch[used[0]].cells() or not heads.used_columns.issuperset(range(used[0], used[-1])):
        return []
    return [] if heads.are_among(stretch) else stretch


def tidied(joined: str) -> str:
    return " ".join(joined.split()).replace(" " + JOINT, JOINT).replace(JOINT + " ", JOINT)
