"""Tables whose cells are drawn."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from research.reading.parsers.pdf.lines import LEFT, lines_of
from research.reading.parsers.pdf.shapes import THIN, Page, Rule, Word
from research.reading.parsers.pdf.tables import PageTable, are_new_heads
from research.reading.tables.grids import Merged, Row, is_figure
from research.reading.text import join_wrapped

# More lines than these are a drawing.
MAX_RULES = 600


@dataclass(eq=False)
class Cell:
    span: tuple[int, int]
    words: list[Word]

    def text(self) -> str:
        return join_wrapped([line.text for line in lines_of(self.words)])


def take_ruled_tables(page: Page) -> list[PageTable]:
    """The tables' words are taken off the page."""
    tables = []
    for horizontals, verticals in frames(page):
        bands = draw_cells(horizontals, verticals, page.words)
        if is_frame(cells := {cell for band in bands for cell in band}):
            put_in_rows(page, [word for cell in cells for word in cell.words])
            continue
        rows = [row for band in bands for row in split_band(band) if any(cell.words for cell in row)]
        if sum(len({cell for cell in row if cell.words}) > 1 for row in rows) > (len(rows) > 3):
            taken = {word for row in rows for cell in set(row) for word in cell.words}
            if not has_labels_outside(taken, page):
                page.words = [word for word in page.words if word not in taken]
                order, heads = min(word.order for word in taken), ["", ""] if are_pairs(rows) else None
                tables += [PageTable(section, order, heads) for section in sections(rows)]
    return tables


def are_pairs(rows: list[list[Cell]]) -> bool:
    """Labels and their values have no heads: nothing sets the first value apart from those below it."""
    if any(len(row) != 2 or row[0] is row[1] for row in rows):
        return False
    first, *others = ((any(word.is_bold for word in value.words), is_figure(value.text())) for _, value in rows)
    return first in others


def has_labels_outside(words: set[Word], page: Page) -> bool:
    """Lines may frame only the figures of a table."""
    lines = [line for line in lines_of(page.words) if not words.isdisjoint(line.words)]
    return 2 * sum(line.words[0] not in words and is_figure(line.cells[-1].text) for line in lines) > len(lines)


def is_frame(cells: set[Cell]) -> bool:
    """Lines round a form, or between only some of a table's columns, leave columns inside their cells."""
    lines = [line for cell in cells for line in lines_of(cell.words)]
    rows = [line for line in lines if any(b.left - a.right > 2 * line.size for a, b in pairwise(line.cells))]
    return len(rows) > max(2, len(lines) / 6)


def put_in_rows(page: Page, words: list[Word]) -> None:
    """A spreadsheet prints its merged cells last."""
    inside = set(words)
    lines = lines_of([word for word in page.words if word in inside])
    if sum(len(line.cells[0].words) > 6 for line in lines) < len(lines) / 3:
        cells = sorted((cell for line in lines for cell in line.cells), key=lambda cell: cell.baseline)
        rows = lines_of([word for cell in cells for word in cell.words])
        ordered = (word for row in rows for cell in sorted(row.cells, key=LEFT) for word in cell.words)
        page.words = [next(ordered) if word in inside else word for word in page.words]


def frames(page: Page) -> list[tuple[list[Rule], list[Rule]]]:
    """Groups of lines that cross each other."""
    groups: list[tuple[set[int], list[Rule]]] = []
    for vertical in page.verticals if len(page.verticals) + len(page.horizontals) < MAX_RULES else []:
        crossed = {
            n for n, rule in enumerate(page.horizontals) if rule.covers(vertical.at) and vertical.covers(rule.at)
        }
        touching = [group for group in groups if group[0] & crossed]
        groups = [group for group in groups if not group[0] & crossed]
        verticals = [vertical, *(rule for group in touching for rule in group[1])]
        groups.append((crossed.union(*(group[0] for group in touching)), verticals))
    return [([page.horizontals[n] for n in crossed], verticals) for crossed, verticals in groups if len(crossed) > 1]


def edges(across: list[Rule], along: list[Rule]) -> list[float]:
    found = sorted({rule.at for rule in across})
    for end in (end for rule in along for end in (rule.start, rule.end)):
        if all(abs(end - edge) > THIN for edge in found):
            found.append(end)
    return sorted(found)


def draw_cells(horizontals: list[Rule], verticals: list[Rule], words: list[Word]) -> list[list[Cell]]:
    """A band for each stretch between two heights; a merged cell is the same object in each of its places."""
    xs, ys = edges(verticals, horizontals), edges(horizontals, verticals)
    bands: list[list[Cell]] = []
    for top, bottom in pairwise(ys):
        walls = {rule.at for rule in verticals if rule.start < (top + bottom) / 2 < rule.end}
        roofs = [rule for rule in horizontals if rule.at == top]
        band: list[Cell] = []
        for span in pairwise(sorted({0, len(xs) - 1, *(n for n, x in enumerate(xs) if x in walls)})):
            middle = (xs[span[0]] + xs[span[1]]) / 2
            is_open = bands and bands[-1][span[0]].span == span and not any(rule.covers(middle) for rule in roofs)
            band += [bands[-1][span[0]] if is_open else Cell(span, [])] * (span[1] - span[0])
        bands.append(band)
    for word in words:
        column, row = bisect(xs, (word.left + word.right) / 2), bisect(ys, word.baseline - word.size / 3)
        if 0 < column < len(xs) and 0 < row < len(ys):
            bands[row - 1][column - 1].words.append(word)
    return bands


def split_band(band: list[Cell]) -> list[list[Cell]]:
    """Many tables rule only every few rows. Figures one below the other in a cell show where the rows are."""
    cells = list(dict.fromkeys(band))
    stacks = [[line for line in lines_of(cell.words) if is_figure(line.text)] for cell in cells]
    tallest = max(stacks, key=len, default=[])
    names = lines_of(cells[0].words) if cells else []
    if len(tallest) < 2 or len(names) < len(tallest) or sum(bool(cell.words) for cell in cells) < 2:
        return [band]
    levels = sorted(line.baseline for line in tallest)
    # Heads may share the band with the figures.
    above = [line for cell in cells[1:] for line in lines_of(cell.words) if line.baseline < levels[0] - line.size]
    levels = [max(line.baseline for line in above), *levels] if above else levels
    cuts = [(upper + lower) / 2 for upper, lower in pairwise(levels)]
    parts: dict[Cell, dict[int, Cell]] = {cell: defaultdict(lambda: Cell((0, 0), [])) for cell in cells}
    for cell in cells:
        for word in cell.words:
            parts[cell][bisect(cuts, word.baseline)].words.append(word)
    return [[parts[cell][level] for cell in band] for level in range(len(levels))]


def sections(rows: list[list[Cell]]) -> list[list[Row]]:
    """One frame may hold several tables, each with its own heads and columns."""
    texts = {cell: cell.text() for cell in {cell for row in rows for cell in row}}
    groups: list[list[list[Cell]]] = [[]]
    above: Row = []
    for row in rows:
        values: Row = [texts[cell] for cell in row]
        if len(set(row)) > 1:
            if are_new_heads(values, above):
                groups.append([])
            above = values
        if not groups[-1] or row != groups[-1][-1]:
            groups[-1].append(row)
    distinct = [dict.fromkeys(zip(*group, strict=True)) for group in groups]
    return [[row_texts(row, texts) for row in zip(*columns, strict=True)] for columns in distinct]


def row_texts(row: tuple[Cell, ...], texts: dict[Cell, str]) -> Row:
    return [Merged(texts[cell]) if row.count(cell) > 1 else texts[cell] for cell in row]
