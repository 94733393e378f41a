"""Fold the long, even stretches of a large CSV, so that a million rows do not become millions of objects.

A stretch becomes one row of `Folded` cells. Titles, heads and notes stay as they are, so tables are found and
told apart as in a small file.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, pairwise
from typing import cast

from research.reading.tables.batches import Batch, batches_of
from research.reading.tables.grids import MAX_TITLE_ROWS, Folded, Row, filled, is_labels, is_years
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


def folded(text: str, separator: str, *, is_large: bool) -> Iterator[tuple[int, Row]]:
    """Each row with its number, and its cells tidy."""
    heads, number, was_even, follows_gap = Heads(), 1, False, False
    for batch, following in pairwise(chain(batches_of(text, separator, STRETCH), [None])):
        assert batch
        used, columns = used_rows(batch) if following and is_large else (range(batch.length), [])
        is_even = following and columns and goes_on(batch, used, follows_gap, not any(following.rows(1)[0]))
        stretch = even_stretch(columns, heads) if is_even else []
        # A table that begins in one batch has its heads and first rows open in the next.
        if stretch and was_even:
            rows = batch.rows() if len(used) < batch.length else []
            yield from opened(rows[: used[0]], number, heads)
            gaps = gaps_among(used)
            for column in stretch:
                column.gaps = gaps
            yield number + used[0], [*stretch]
            yield from opened(rows[used[-1] + 1 :], number + used[-1] + 1, heads)
        else:
            yield from opened(batch.rows(), number, heads)
        follows_gap = not used or used[-1] < batch.length - 1
        number, was_even = number + batch.length, bool(stretch)


def used_rows(batch: Batch) -> tuple[Sequence[int], list[str]]:
    """The places of the rows that are not empty, and their tidy columns."""
    columns = list(map(tidied, batch.columns()))
    if any(JOINT * 2 not in f"{JOINT}{column}{JOINT}" for column in columns):
        return range(batch.length), columns
    rows = batch.rows()
    used = list(compress(range(len(rows)), map(str.strip, map("".join, rows))))
    if len(used) < len(rows):
        columns = list(map(tidied, Batch([rows[place] for place in used]).columns())) if used else []
    return used, columns


def opened(rows: list[list[str]], first: int, heads: Heads) -> Iterator[tuple[int, Row]]:
    for number, row in enumerate(rows, first):
        tidy: Row = [" ".join(cell.split()) for cell in row]
        heads.note(tidy)
        yield number, tidy


def goes_on(batch: Batch, used: Sequence[int], follows_gap: bool, precedes_gap: bool) -> bool:
    """Whether no empty row here parts two tables. A table opens with a title, or with labels right above a row."""
    if len(used) == batch.length and not follows_gap:
        return True
    rows = batch.rows()
    places = zip([-1 - follows_gap, *used], used, [*used[1:], len(rows) + precedes_gap], strict=False)
    firsts = ((cast(Row, rows[place]), below > place + 1) for above, place, below in places if place > above + 1)
    return all(filled(row) > 1 and (is_alone or not is_labels(row)) for row, is_alone in firsts)


def gaps_among(used: Sequence[int]) -> list[int]:
    pairs = enumerate(pairwise(used), 1) if used[-1] - used[0] >= len(used) else ()
    return [rows for rows, (above, place) in pairs for _ in range(above + 1, place)]


def even_stretch(columns: list[str], heads: Heads) -> list[Folded]:
    """Empty unless each of its rows is plainly one more record of the table above."""
    stretch = list(map(Folded, columns))
    used = [place for place, column in enumerate(stretch) if column]
    # An unused column may part two tables.
    if not used or not heads.used_columns.issuperset(range(used[0], used[-1])):
        return []
    return [] if heads.are_among(stretch) else stretch


def tidied(joined: str) -> str:
    spaced = " ".join(joined.split())
    return spaced.replace(" " + JOINT, JOINT).replace(JOINT + " ", JOINT) if " " in spaced else spaced
