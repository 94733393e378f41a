"""A CSV's rows, some hundreds at a time, and their cells by column."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

from research.messages import msg
from research.reading.types import JOINT, MAX_FILE_BYTES, Unreadable

Rows = list[list[str]]

csv.field_size_limit(MAX_FILE_BYTES)


class Batch:
    def __init__(self, rows: Rows) -> None:
        self.read, self.length = rows, len(rows)

    def rows(self, most: int | None = None) -> Rows:
        return self.read[:most]

    def columns(self) -> list[str]:
        """Each one's cells, joined. There are none if the rows differ much in width."""
        widths = set(map(len, rows := self.rows()))
        return [] if max(widths) > 2 * min(widths) else list(map(JOINT.join, zip_longest(*rows, fillvalue="")))


class Unquoted(Batch):
    """Lines without quotation marks are cut into columns in half the time that making rows of them takes."""

    def __init__(self, lines: list[str], text: str, separator: str) -> None:
        self.lines, self.text, self.separator = lines, text, separator
        self.read, self.length = [], len(lines)

    def rows(self, most: int | None = None) -> Rows:
        self.read += rows_of(self.lines[len(self.read) : most], self.separator)
        return self.read[:most]

    def columns(self) -> list[str]:
        step = self.lines[0].count(self.separator) + 2
        if self.text.count(self.separator) == (step - 2) * self.length:
            # Each line break becomes a cell. If the rows are even, those make a column.
            cells = self.text.replace("\n", f"{self.separator}\n{self.separator}").split(self.separator)
            if cells[step - 1 :: step] == ["\n"] * self.length:
                return [JOINT.join(cells[place:-1:step]) for place in range(step - 1)]
        return super().columns()


def rows_of(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def batches_of(text: str, separator: str, size: int) -> Iterator[Batch]:
    blocks = (block[0].splitlines(keepends=True) for block in re.finditer(r"(?s).{1,100000}[^\n]*\n?", text))
    lines = chain.from_iterable(blocks)
    while some := list(islice(lines, size)):
        if '"' not in (joined := "".join(some)) and separator != " ":
            yield Unquoted(some, joined, separator)
            continue
        # A quotation mark that is never closed swallows all later rows, and this last one with them.
        rows = list(islice(rows_of(chain(some, lines, [JOINT]), separator), size))
        if rows[-1] == [JOINT]:
            rows.pop()
        elif JOINT in (last := "".join(rows[-1])):
            line = text.count("\n") - last.count("\n") + 1
            raise Unreadable(
                msg('A quotation mark (") in line %(line)s is never closed. Close or remove it.', line=line)
            )
        yield Batch(rows)
