"""The cells and columns of a table that has no lines between them."""

import re
from itertools import pairwise

from research.reading.parsers.pdf.lines import Line

FIGURE = re.compile(r"[-+−(<>~$€£¥ ]*+\.?\d[^a-zA-Z]*+[a-zA-Z]{0,3}\)?")
# What stands in place of a figure.
NIL = re.compile(r"[$€£¥ ]*([-–—*]+|n/?[am]|n\.[am]\.|nil)[ %]*", re.I)
YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d%]|[,.]\d)")
PERIOD = re.compile(
    r"((19|20)\d\d([-/–]\d{1,4}){0,2}|\d\d?[./]\d\d?[./](19|20)?\d\d) ?([AEF*]|\(\w\)|\^\w|[⁽⁾¹²³⁴-⁹]+)?|\d\d?[QH]\d\d"
)
MARKER = re.compile(r"\(?(\d{1,2}(\.\d+)*|[a-z]|[ivx]+)[.)]|[A-Z\d](\.\d)+|\[\d+\]|[^\w$€£¥(]|[⁽⁾¹²³⁴-⁹]+")

Span = tuple[float, float]


def is_amount(cell: Line) -> bool:
    return bool(FIGURE.fullmatch(cell.text) and not PERIOD.fullmatch(cell.text))


def is_value(cell: Line) -> bool:
    return bool(FIGURE.fullmatch(cell.text) or NIL.fullmatch(cell.text))


def is_label(line: Line) -> bool:
    """A line of one cell that is no figure. A year counts as a name."""
    return len(line.cells) == 1 and (not is_value(line) or bool(PERIOD.fullmatch(line.text)))


def has_amounts(line: Line) -> bool:
    return len(line.cells) > 1 and any(map(is_amount, line.cells[1:]))


def is_justified(line: Line) -> bool:
    gaps = [after.left - word.right for word, after in pairwise(line.words) if after.after_space]
    return len(gaps) > 2 and max(gaps) < 2.5 * line.size and max(gaps) < 1.3 * min(gaps)


def gathered(lines: list[Line]) -> list[Line]:
    """Programs write a cell of several lines whole, or a column whole, and then go back up for the rest of the row."""
    rows: list[Line] = []
    for line in lines:
        place = row_of(line, rows) if rows else None
        if place is None:
            rows.append(line)
        else:
            rows[place] = Line(rows[place].words + line.words)
    return rows


def row_of(line: Line, rows: list[Line]) -> int | None:
    starts_with_value = is_value(line.cells[0])
    if not (starts_with_value or len(line.cells) > 1) or (is_justified(line) and not all(map(is_value, line.cells))):
        return None
    is_column = starts_with_value and all(map(is_value, line.cells))
    for place in range(len(rows) - 1, max(len(rows) - (80 if is_column else 16), 0) - 1, -1):
        row, is_near = rows[place], len(rows) - place <= 4
        if row.right < line.left and abs(row.baseline - line.baseline) < (0.75 if is_near else 0.1) * line.size:
            is_beside_prose = len(row.cells) == 1 and len(row.words) > 6 and line.left - row.right < 4 * line.size
            return None if is_beside_prose and not is_near else place
        if len(row.cells) > 1 and not starts_with_value:
            break
    return None


def find_columns(body: list[Line]) -> list[Span]:
    """From the fullest rows, since in others a long text may have run into its neighbour."""
    most = max(len(line.cells) for line in body)
    fullest = [line.cells for line in body if len(line.cells) == most]
    spans = [(cell.left, cell.right) for cells in fullest for cell in cells[1:] if not NIL.fullmatch(cell.text)]
    columns = joined(spans or [(cell.left, cell.right) for cell in fullest[0][1:]])
    # A long label may reach over the start of the second column, in a row that leaves room there.
    edge = min(max(cells[0].right for cells in fullest), columns[0][0] - 1)
    columns.insert(0, (min(edge, *(line.left for line in body)), edge))
    cells = [cell for line in body for cell in line.cells if cell.left > edge]
    others = [(cell.left, cell.right) for cell in cells if not NIL.fullmatch(cell.text)]
    columns = joined(columns + [span for span in others if len(overlapped(span, columns)) < 2])
    # Dashes may be centred where figures are not, so they make a column only where a row needs one.
    for line in body:
        for before, cell in pairwise(line.cells):
            one, other = (before.left, before.right), (cell.left, cell.right)
            if nearest(one, columns) == nearest(other, columns):
                columns = joined(columns + [span for span in (one, other) if not overlapped(span, columns)])
    return columns


def joined(spans: list[Span]) -> list[Span]:
    columns: list[Span] = []
    for left, right in sorted(spans):
        if columns and left < columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    return columns


def overlapped(span: Span, columns: list[Span]) -> list[int]:
    return [index for index, (left, right) in enumerate(columns) if left < span[1] and span[0] < right]


def nearest(span: Span, columns: list[Span]) -> int:
    return min(range(len(columns)), key=lambda n: max(columns[n][0], span[0]) - min(columns[n][1], span[1]))


def cells_by_column(line: Line, columns: list[Span]) -> list[str]:
    row = [""] * len(columns)
    for cell in line.cells:
        under = overlapped((cell.left, cell.right), columns)
        if len(under) > 1 and len(line.cells) > 1 and (under[0] > 0 or FIGURE.fullmatch(cell.words[-1].text)):
            for word in cell.words:
                row[nearest((word.left, word.right), columns)] += f" {word.text}"
        else:
            row[under[0] if under else nearest((cell.left, cell.right), columns)] += f" {cell.text}"
    return [tidy(text.strip()) for text in row]


def tidy(cell: str) -> str:
    """Signs that were set apart only to keep a column straight."""
    return re.sub(r"(?<=[$€£¥(]) | (?=[%)])", "", cell) if FIGURE.fullmatch(cell) or NIL.fullmatch(cell) else cell
