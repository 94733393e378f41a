"""Plain text and CSV."""

import io
import re
from collections import Counter
from functools import partial
from itertools import islice

from research.reading.parsers.builder import Builder
from research.reading.parsers.sheet_builder import SheetBuilder
from research.reading.tables.batches import rows_of
from research.reading.tables.folding import folded
from research.reading.text import UNSPACED, clean, join_wrapped, one_line
from research.reading.types import MAX_CELLS, Content

SEPARATORS = "\t;|,"
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
# A line that is left over when a table is copied from a chat. With "^" first, it would be tried at every character.
FENCE = re.compile(r"```(?<!.```)\w*$", re.M)
LIST_ITEM = re.compile(r"\s*([-*•+]|\d{1,3}[.)])\s")
UNDERLINE = re.compile(r"\s*([=~*_-])\1{2,}\s*")
NARROWEST_WRAP = 40


def read_csv(text: str, name: str) -> Content:
    text = FENCE.sub("", clean(text))
    if hint := SEPARATOR_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(SEPARATORS, key=partial(regularity, text))
        # One column of numbers with decimal commas, below a head without a comma.
        if regularity(text, separator) == 0 or re.fullmatch(r"[^,\n]+(\n+-?[\d.]+(,\d+)?)+\n*", text):
            separator = "\t"
    builder = SheetBuilder(name)
    rows = folded(text, separator, is_large=has_many_cells(text, separator))
    # Its memory is free once the rows are read.
    del text
    builder.add_sheet(rows, comma_separated=separator == ",")
    return builder.content()


def has_many_cells(text: str, separator: str) -> bool:
    return text.count(separator) + text.count("\n") > MAX_CELLS


def regularity(text: str, separator: str) -> float:
    """The share of the first rows that this separator cuts into the same number of cells."""
    reader = rows_of(io.StringIO(text[:100_000]), separator)
    widths = [len(row) for row in islice(reader, 200) if any(map(str.strip, row))]
    common = Counter(width for width in widths if width > 1).most_common(1)
    return common[0][1] / len(widths) if common else 0


def read_text(text: str, name: str) -> Content:
    text = clean(text)
    if is_table(text):
        return read_csv(text, name)
    builder = Builder(name)
    for block in re.split(r"\n\s*\n", text):
        builder.lines += filter(None, unwrap([line.rstrip() for line in block.split("\n") if line.strip()]))
    return builder.content()


def is_table(text: str) -> bool:
    """Spreadsheets save tables as .txt too. Prose puts a space after its commas, and tabs at the start of lines."""
    sample = text[:20_000]
    tight = [mark for mark in "\t;," if len(re.findall(rf"\S{mark}\S", sample)) >= max(3, sample.count("\n") * 0.8)]
    return sample.strip().count("\n") >= 2 and any(regularity(sample, mark) >= 0.8 for mark in tight)


def unwrap(lines: list[str]) -> list[str]:
    """A line goes on in the next one if that one's first word would not have fitted."""
    width = max(map(display_width, lines), default=0)
    paragraphs: list[list[str]] = []
    for previous, line in zip(["", *lines], lines, strict=False):
        if UNDERLINE.fullmatch(line):
            if paragraphs and len(paragraphs[-1]) == 1:
                paragraphs[-1].insert(0, "#")
        elif paragraphs and is_wrapped(previous, line, width):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [
        one_line(" ".join(part)) if part[0] == "#" and len(part) == 2 else join_wrapped(part) for part in paragraphs
    ]


def is_wrapped(previous: str, line: str, width: int) -> bool:
    if LIST_ITEM.match(line) or UNDERLINE.fullmatch(previous) or not NARROWEST_WRAP <= width <= 130:
        return False
    word = line.split()[0]
    if word[0].islower() and previous[-1] not in ".!?" and len(previous) > width * 0.6:
        return True
    return display_width(previous) + (2 if UNSPACED.match(word) else len(word)) + 1 > width - 3


def display_width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(UNSPACED.findall(line))
