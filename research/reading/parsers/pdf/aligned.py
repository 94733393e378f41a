"""Tables that only their alignment shows."""

import re
from collections.abc import Iterator

from research.reading.parsers.pdf.lines import Line
from research.reading.parsers.pdf.ruled import PageTable
from research.reading.parsers.pdf.words import Rule
from research.reading.tables.grids import Row, is_labels

STARTS_WITH_FIGURE = re.compile(r"[-+−(<>~$€£¥ ]*\d[^a-zA-Z]*[a-zA-Z]{0,3}")
MAX_HEAD_LINES = 3

Span = tuple[float, float]


def find_aligned_tables(lines: list[Line], rules: list[Rule]) -> Iterator[Line | PageTable]:
    done = index = 0
    while index < len(lines):
        end = run_end(lines, index)
        rows = [line for line in lines[index:end] if len(line.cells) > 1]
        body = [line for line in rows if not is_labels([cell.text for cell in line.cells])] or rows[1:]
        if len(body) > 1 and len(columns := find_columns(body)) > 1 and is_table(body, columns):
            first = lines.index(body[0], index)
            start = heads_start(lines, first, done, columns)
            yield from lines[done:start]
            yield PageTable(table_rows(lines[start:first], lines[first:end], columns, rules), lines[start].order)
            done = end
        index = max(end, index + 1)
    yield from lines[done:]


def follows(line: Line, above: Line) -> bool:
    return 0 < line.baseline - above.baseline < 2.8 * line.size


def run_end(lines: list[Line], start: int) -> int:
    """The end of a run of lines with several cells, which single short lines may interrupt."""
    end = start
    for index in range(start, len(lines)):
        line = lines[index]
        if index > start and not follows(line, lines[index - 1]):
            break
        if len(line.cells) > 1:
            if index > end and are_words(line) and not are_words(lines[end - 1]):
                break
            end = index + 1
        elif index > end or end == start or line.right - line.left > 0.9 * (lines[end - 1].right - lines[end - 1].left):
            break
    return end


def are_words(line: Line) -> bool:
    return not any(STARTS_WITH_FIGURE.fullmatch(cell.text) for cell in line.cells[1:])


def find_columns(body: list[Line]) -> list[Span]:
    """From the fullest rows, since in others a long text may have run into its neighbour."""
    most = max(len(line.cells) for line in body)
    fullest = [line for line in body if len(line.cells) == most]
    columns = joined([(cell.left, cell.right) for line in fullest for cell in line.cells])
    others = [(cell.left, cell.right) for line in body for cell in line.cells]
    return joined(columns + [span for span in others if len(overlapped(span, columns)) < 2])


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


def is_table(body: list[Line], columns: list[Span]) -> bool:
    """Loosely justified prose has wide gaps too, but they do not line up."""
    is_regular = sum(len(line.cells) for line in body) >= 0.6 * len(body) * len(columns)
    return is_regular and (
        sum(not are_words(line) for line in body) > len(body) / 2 or min(len(body), len(columns)) > 2
    )


def heads_start(lines: list[Line], first: int, limit: int, columns: list[Span]) -> int:
    start = first
    while start > max(limit, first - MAX_HEAD_LINES - 1) and follows(lines[start], lines[start - 1]):
        line = lines[start - 1]
        is_section = start == first and start - 2 >= limit and len(lines[start - 2].cells) > 1
        if len(line.cells) == 1 and line.left < columns[0][1] and not is_section:
            break
        start -= 1
    return start if any(len(line.cells) > 1 for line in lines[start:first]) else first


def table_rows(heads: list[Line], body: list[Line], columns: list[Span], rules: list[Rule]) -> list[Row]:
    if heads and len(heads[-1].cells) == 1:
        heads, body = heads[:-1], [heads[-1], *body]
    rows: list[Row] = [head_row(heads, columns, rules)] if heads else []
    section = ""
    for line in body:
        if len(line.cells) == 1 and line.left > columns[0][0] + 2 * line.size and line.right > columns[0][1]:
            # A centred line names the rows below it, which would be ambiguous without it.
            section = f"{line.text}, "
            continue
        row = cells_by_column(line, columns)
        rows.append([section + row[0], *row[1:]])
    return rows


def cells_by_column(line: Line, columns: list[Span]) -> list[str]:
    row = [""] * len(columns)
    for cell in line.cells:
        is_shared = len(line.cells) > 1 and len(overlapped((cell.left, cell.right), columns)) > 1
        for part in [Line([word]) for word in cell.words] if is_shared else [cell]:
            row[nearest((part.left, part.right), columns) if len(line.cells) > 1 else 0] += f" {part.text}"
    return [text.strip() for text in row]


def head_row(heads: list[Line], columns: list[Span], rules: list[Rule]) -> Row:
    """An upper head belongs to every column that it, or the short rule below it, stands over."""
    names = [""] * len(columns)
    for line in heads[:-1]:
        below = [rule for rule in rules if 0 < rule.at - line.baseline < line.size and rule.start > columns[0][1]]
        for cell in line.cells:
            own = (rule for rule in below if [rule.covers(other.left) for other in line.cells].count(True) == 1)
            span = next(((rule.start, rule.end) for rule in own if rule.covers(cell.left)), (cell.left, cell.right))
            for index in overlapped(span, columns) or [nearest(span, columns)]:
                names[index] += f"{cell.text} "
    return [(upper + lower).strip() for upper, lower in zip(names, cells_by_column(heads[-1], columns), strict=True)]
