"""The rows of a table that has no lines between them, whose labels and cells may take several lines."""

from collections import Counter

from research.reading.parsers.pdf.columns import FIGURE, PERIOD, Span, cells_by_column, has_amounts, is_amount, is_label
from research.reading.parsers.pdf.lines import Line
from research.reading.tables.grids import Row, is_figure
from research.reading.text import join_wrapped


def body_rows(lines: list[Line], columns: list[Span]) -> list[Row]:
    rows: list[list[str]] = []
    # For each row, the name of the section that it is in.
    sections: list[str] = []
    # The baselines are those of the last row's label and of its figures.
    prefix, unused, section, level, figures = "", False, "", 0.0, 0.0
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        row, is_close = cells_by_column(line, columns), above and line.baseline - above.baseline < 1.45 * line.size
        is_alone = is_label(line)
        if len(line.cells) == 2 and not row[0] and is_amount(line.cells[1]) and is_total(row, rows):
            row = [line.cells[0].text, *("" if cell == line.cells[0].text else cell for cell in row[1:])]
        if rows and is_close and above and not any(map(is_amount, line.cells)) and is_wrapped(row, rows[-1], below):
            # Cells that are set at the bottom of their row have their first lines above it.
            halves = (row, rows[-1]) if line.baseline < level - line.size / 2 else (rows[-1], row)
            rows[-1] = [join_wrapped(list(parts)) for parts in zip(*halves, strict=True)]
            continue
        if is_alone and line.left > columns[0][0] + 4 * line.size and line.right > columns[0][1] + line.size:
            # A centred line names the rows below it, which would be ambiguous without it.
            prefix = f"{prefix.removesuffix(', ')} {line.text}, " if unused else f"{line.text}, "
            unused = True
            continue
        if is_alone and rows and any(rows[-1][1:]) and 0 < line.baseline - figures < 0.8 * line.size:
            # The figures stand half way up a label of two lines.
            rows[-1][0] = join_wrapped([rows[-1][0], line.text])
            continue
        if rows and above and not any(rows[-1][1:]) and (not row[0] or (is_close and runs_on(above, line, columns))):
            row[0] = join_wrapped([rows.pop()[0].removeprefix(prefix), row[0]])
            section = sections.pop()
        sections.append(section)
        level, figures, unused = line.baseline, line.cells[-1].baseline, False
        section = row[0].rstrip(":") if is_alone else section
        rows.append([(prefix + row[0]).removesuffix(", "), *row[1:]])
    labels = Counter(row[0] for row in rows)
    # A label that comes twice says nothing without its section.
    for row, section in zip(rows, sections, strict=True):
        if section and any(row[1:]) and row[0] and (labels[row[0]] > 1 or PERIOD.fullmatch(section)):
            row[0] = f"{section}, {row[0]}"
    rows += [[prefix.removesuffix(", "), *[""] * (len(columns) - 1)]] * unused
    return [list(row) for row in rows]


def is_total(row: list[str], above: list[list[str]]) -> bool:
    """An invoice names its sums beside them, in a column that has figures elsewhere."""
    column, name = next((column, cell) for column, cell in enumerate(row) if cell)
    return not FIGURE.fullmatch(name) and any(FIGURE.fullmatch(other[column]) for other in above)


def is_wrapped(row: list[str], above: list[str], below: Line | None) -> bool:
    """Whether a line without figures holds the rest of the cells above it."""
    if not any(above[1:]) or any(
        (cell and len(max(upper, cell, key=len)) < 12) or (cell and is_figure(upper))
        for cell, upper in zip(row, above, strict=True)
    ):
        return False
    goes_on = row[0][:1].islower() or above[0].endswith((",", " and", " of", "-"))
    return not row[0] or (goes_on and not all(row) and not (below and below.text[0].islower() and has_amounts(below)))


def runs_on(above: Line, line: Line, columns: list[Span]) -> bool:
    """Whether a label that stands alone goes on in the next line, or is a section's name."""
    if above.text.endswith(":") or above.is_bold != line.cells[0].is_bold:
        return False
    is_full = above.right + line.words[0].right - line.left + line.size > max(
        columns[0][1], columns[1][0] - 3 * line.size
    )
    return (
        line.text[0].islower() or above.text.endswith((",", " and", " of", "-")) or (is_full and len(above.words) > 3)
    )
