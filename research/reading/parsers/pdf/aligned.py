"""Tables that only their alignment shows."""

from collections.abc import Callable
from itertools import pairwise

from research.reading.parsers.pdf.columns import (
    MARKER,
    NIL,
    PERIOD,
    YEAR,
    Span,
    find_columns,
    has_amounts,
    is_amount,
    is_justified,
    is_label,
    is_value,
    overlapped,
)
from research.reading.parsers.pdf.heads import head_lines, head_names, is_over_figures, unit_in, with_empty_columns
from research.reading.parsers.pdf.lines import Line
from research.reading.parsers.pdf.rows import body_rows
from research.reading.parsers.pdf.shapes import Rule
from research.reading.parsers.pdf.tables import PageTable

# Lines without figures between two rows: the names of sections, and long labels.
MAX_BETWEEN = 6
MAX_HEAD = 220
# A table, and the lines that it is made of.
Found = tuple[PageTable, list[Line]]


def find_aligned_tables(lines: list[Line], rules: list[Rule]) -> list[Line | PageTable]:
    """Figures show a table best, so those with figures are taken first."""
    items: list[Line | PageTable] = list(lines)
    finders: list[Callable[[list[Line], int, list[Rule]], Found | None]] = [table_of_figures, table_of_words]
    for find in finders:
        for line in [line for line in lines if len(line.cells) > 1]:
            if line in lines and (found := find(lines, lines.index(line), rules)):
                table, taken = found[0], set(found[1])
                items = [table if item is line else item for item in items if item is line or item not in taken]
                lines = [other for other in lines if other not in taken]
    return items


def table_of_figures(lines: list[Line], start: int, rules: list[Rule]) -> Found | None:
    if not has_amounts(first := lines[start]):
        return None
    body = lines[start : figures_end(lines, start)]
    rows = [line for line in body if len(line.cells) > 1]
    columns = find_columns(rows)
    if len(columns) < 2 or sum(len(line.cells) for line in rows) < 0.4 * len(rows) * len(columns):
        return None
    over = (line for line in lines if line.left < columns[-1][1] + line.size and line.right > columns[0][0])
    above = sorted((line for line in over if line.baseline < first.baseline - 1), key=lambda line: -line.baseline)
    above = [line for line in above if line not in body]
    upper = head_lines(above, first, columns)
    heads = upper[: heads_end(upper, columns, rules)]
    if pairs := [n for n, line in enumerate(heads) if is_pairs(line)]:
        heads = heads[pairs[-1] + 1 :]
        upper = upper[pairs[-1] + 1 if heads else pairs[0] :]
    if len(columns) == 2 and are_entries(heads, rows):
        heads, rows = [], heads + rows
    if len(rows) < 2 and not any(len(line.cells) >= max(2, len(columns) - 1) for line in heads):
        return None
    if not heads and is_prose(rows):
        return None
    columns, unit = with_empty_columns(columns, heads), unit_in(above, (upper + body)[0].baseline)
    names = head_names(heads, columns, rules, unit)
    if max(map(len, names)) > MAX_HEAD:
        upper, heads, names = [], [], [""] * len(columns)
    if len(set(names)) < len(names) and heads and upper == heads and len(rows) > 1 and first.is_bold > rows[1].is_bold:
        # The lowest heads are figures themselves, such as rates or sizes.
        upper = heads = [*heads, body.pop(0)]
        names = head_names(heads, columns, rules, unit)
    gutters = find_gutters(columns, [rule for rule in rules if first.baseline - 30 < rule.at < body[-1].baseline + 15])
    return PageTable(body_rows(upper[len(heads) :] + body, columns), first.order, names, gutters), upper + body


def find_gutters(columns: list[Span], rules: list[Rule]) -> tuple[int, ...]:
    """The columns before which the table's lines stop, or the gap is far wider than elsewhere."""
    gaps = {n: columns[n][0] - columns[n - 1][1] for n in range(1, len(columns))}
    ends = {max(overlapped((r.start, r.end), columns), default=0) + 1 for r in rules if r.covers(columns[0][0] + 9)}
    return tuple(n for n in gaps if ends == {n} or all(gaps[n] > 1.5 * gaps[other] for other in gaps if other != n))


def figures_end(lines: list[Line], start: int) -> int:
    end, rows, lowest = start + 1, [lines[start]], lines[start].baseline
    for index in range(start + 1, len(lines)):
        line, last = lines[index], rows[-1]
        if not last.baseline - 3 * line.size < line.baseline < lowest + 4.5 * line.size or index - end > MAX_BETWEEN:
            break
        lowest = max(lowest, line.baseline)
        if index == end and is_rest(line, lines[index - 1], last):
            end += 1
        elif is_label(line):
            if line.right > last.cells[1].left > last.cells[0].right > line.left and is_sentence(line):
                break
        elif (len(line.cells) > 1 and are_heads(line, lines[index - 1], last)) or not is_in_line(line, rows[-8:]):
            break
        else:
            end = index + 1
            rows += [line] if len(line.cells) > 1 else []
    return end


def is_sentence(line: Line) -> bool:
    return line.text.endswith(".") or (line.text.endswith(":") and "follow" in line.text)


def is_rest(line: Line, above: Line, row: Line) -> bool:
    """A further line of a row's cells."""
    if line.baseline - above.baseline > 1.45 * line.size or abs(line.size - row.size) > line.size / 5:
        return False
    spans = [(cell.left, cell.right) for cell in row.cells]
    under = [overlapped((cell.left, cell.right), spans) for cell in line.cells]
    if any(len(own) != 1 or is_value(row.cells[own[0]]) for own in under):
        return False
    return under[0][0] > 0 or line.text[0].islower() or row.cells[0].text.endswith((",", " and", " of", "-"))


def is_in_line(line: Line, rows: list[Line]) -> bool:
    values = [cell for cell in line.cells if is_value(cell)] or line.cells[1:]
    spans = [(cell.left - cell.size, cell.right + cell.size) for row in rows for cell in row.cells[1:]]
    fitting = sum(bool(overlapped((cell.left, cell.right), spans)) for cell in values)
    return fitting > 0 and not (MARKER.fullmatch(line.cells[0].text) and len(line.cells) == 2 and not has_amounts(line))


def are_heads(line: Line, above: Line, row: Line) -> bool:
    """Words where the rows above have figures are a new table's heads, or values such as "Yes"."""
    if has_amounts(line) or all(NIL.fullmatch(cell.text) for cell in line.cells[1:]):
        return False
    periods = [cell for cell in line.cells[1:] if YEAR.search(cell.text) or PERIOD.fullmatch(cell.text)]
    is_set_off = above is not row or line.baseline - row.baseline > 2 * line.size
    return len(periods) > 1 or is_set_off or (line.is_bold and not row.is_bold)


def heads_end(upper: list[Line], columns: list[Span], rules: list[Rule]) -> int:
    """Between the heads and the first figures there may be a section's name, or rows of words."""
    end = len(upper)
    while end:
        line = upper[end - 1]
        is_beside = any(is_over_figures(o, columns) and o.baseline > line.baseline - line.size / 2 for o in upper[:end])
        is_full = len(line.cells) == len(columns) and not YEAR.search(line.text)
        has_heads = any(len(o.cells) >= len(columns) - 1 and o.is_bold > line.is_bold for o in upper[: end - 1])
        is_nil = len(line.cells) > 1 and all(NIL.fullmatch(cell.text) for cell in line.cells[1:])
        is_section = end > 1 and is_label(line) and is_below_heads(line, upper[: end - 1], columns, rules)
        if is_beside and not (is_nil or is_section or (is_full and has_heads)):
            break
        end -= 1
    return end


def is_below_heads(line: Line, heads: list[Line], columns: list[Span], rules: list[Rule]) -> bool:
    """A line that a gap, or a rule across the table, parts from the heads is not the end of one of them."""
    level = max(head.baseline for head in heads)
    if not any(len(head.cells) > 1 and head.baseline > level - line.size for head in heads):
        return False
    is_ruled = any(level < rule.at < line.baseline - line.size / 2 and rule.covers(columns[0][1]) for rule in rules)
    return is_ruled or line.baseline - level > 1.45 * line.size or line.left < columns[0][1] < line.right


def is_pairs(line: Line) -> bool:
    """Labels with their values, as at the top of a form, are no heads."""
    labels, values = line.cells[::2], line.cells[1::2]
    if len(labels) != len(values) or all(YEAR.search(value.text) for value in values):
        return "[Filled" in line.text
    pairs = zip(labels, values, strict=True)
    return all(
        (a.text.endswith(":") and a.is_bold >= b.is_bold) or a.is_bold > b.is_bold or "[Filled" in b.text
        for a, b in pairs
    )


def are_entries(upper: list[Line], rows: list[Line]) -> bool:
    """Of labels and their values, the first figure may come far down. What stands above it is then no head."""
    are_alike = all(len(line.cells) == 2 and line.is_bold <= rows[0].is_bold for line in upper)
    return bool(upper) and are_alike and (len(upper) > 1 or len(rows) == 1) and not YEAR.search(upper[-1].text)


def is_prose(rows: list[Line]) -> bool:
    """Loosely justified prose has wide gaps too."""
    return sum(is_amount(line.cells[-1]) or len(line.words) < 3 * len(line.cells) for line in rows) <= len(rows) / 2


def table_of_words(lines: list[Line], start: int, rules: list[Rule]) -> Found | None:
    end, rows = start + 1, [lines[start]]
    if len(rows[0].cells) < 3 and not rows[0].is_bold:
        return None
    spans = [(cell.left, cell.right) for cell in rows[0].cells]
    for above, line in pairwise(lines[start:]):
        is_rest = (
            line.baseline - above.baseline < 1.45 * line.size and len(overlapped((line.left, line.right), spans)) < 2
        )
        if not 0 < line.baseline - above.baseline < 3.2 * line.size or not (len(line.cells) > 1 or is_rest):
            break
        end += 1
        rows += [line] if len(line.cells) > 1 else []
    if len(rows) < 3 or len(columns := find_columns(rows[1:])) < 2 or MARKER.fullmatch(rows[0].cells[0].text):
        return None
    is_regular = sum(len(line.cells) for line in rows) >= 0.6 * len(rows) * len(columns)
    if (
        not is_regular
        or any(map(is_justified, rows))
        or (len(columns) < 3 and (rows[1].is_bold or not rows[0].is_bold))
    ):
        return None
    body, heads = lines[start:end], [] if is_pairs(rows[0]) else rows[:1]
    return PageTable(body_rows(body[len(heads) :], columns), body[0].order, head_names(heads, columns, rules)), body
