"""Table rows: what a caption says of them, and which of their cells a question is about."""

import re
from collections.abc import Collection, Iterator, Sequence

from research.evidence.passages import is_row
from research.evidence.sources import Passage
from research.text.words import terms

_JOINT = " | "
_LONGEST_CAPTION = 160
# A row with more cells than this is hard to read as a line.
_READABLE_CELLS = 8
_OVER_ROWS = re.compile(
    r"\b(?:most|least|fewest|(?:high|low|larg|small|bigg|heavi|long)est|average|median|meisten|höchste\w?"
    r"|durchschnitt\w*|mayor|menor|promedio)\b|最[多少高低大小]|平均",
    re.IGNORECASE,
)


def captions(passages: Sequence[Passage]) -> Iterator[str]:
    """For each passage, the line above the table that it holds or continues. That line is true of every row."""
    caption, section = "", ("", "")
    for passage in passages:
        if section != (passage.source, passage.title):
            caption, section = "", (passage.source, passage.title)
        above, joint, _ = passage.text.partition(_JOINT)
        if not joint or "\n" in above:
            line = (above.rpartition("\n")[0] if joint else above).rpartition("\n")[2]
            caption = line if len(line) <= _LONGEST_CAPTION else ""
        yield caption if joint else ""


def compares_rows(question: str) -> bool:
    """Whether, of a table, it asks for what no one row says: the most, the least, the average."""
    return bool(_OVER_ROWS.search(question))


def named_cells(text: str, asked: Collection[str], language: str) -> set[str]:
    """The terms of each cell that is asked for in full: "Virginia" names one row, and not West Virginia's too."""
    cells = (cell for line in text.split("\n") if is_row(line) for cell in line.split(_JOINT))
    values = (terms(cell.partition(": ")[2] or cell, language) for cell in cells)
    return {term for value in values if all(word in asked for word in value) for term in value if not term.isdigit()}


def shortened(row: str, asked: Collection[str], language: str) -> str:
    """A wide row as far as the last cell asked about. All of it, when no column was asked for."""
    cells = row.split(_JOINT)
    # For each set of the question's terms, the cell that has them with the fewest other words in its head.
    closest: dict[frozenset[str], tuple[int, int]] = {}
    has_column = False
    for place, cell in enumerate(cells):
        head, _, value = (terms(part, language) for part in cell.partition(": "))
        if matched := frozenset(term for term in head + value if term in asked):
            has_column = has_column or matched.isdisjoint(value)
            closest[matched] = max(closest.get(matched, (-len(head), place)), (-len(head), place))
    if len(cells) <= _READABLE_CELLS or not has_column:
        return row
    return _JOINT.join(cells[: max(2, *(place for _, place in closest.values())) + 1])
