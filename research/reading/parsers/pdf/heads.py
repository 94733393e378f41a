"""The heads above a table's columns, in as many levels as they have, and the unit that its figures are in."""

import re
from itertools import pairwise

from research.reading.parsers.pdf.columns import YEAR, Span, has_amounts, nearest, overlapped
from research.reading.parsers.pdf.lines import Line
from research.reading.parsers.pdf.shapes import Rule, Word
from research.reading.text import join_wrapped

SCALE = r"(?:thousands|millions|billions|[’']?000s?|Tausend|Millionen|Mio\.|Tsd\.|miles|millones|milliers)"
UNIT = re.compile(
    rf"\([^()]{{0,40}}(?<![\d,.]){SCALE}[^()]{{0,100}}\)|^[\w$€£ ]{{0,20}}\bin {SCALE}[^.]{{0,60}}$|单位[:：] ?\S+",
    re.I,
)
REMARK = re.compile(r"\(.*\)|.*[.:]")
MAX_LINES = 30


def head_lines(above: list[Line], first: Line, columns: list[Span]) -> list[Line]:
    """`above` goes upwards from the first row. Heads end at prose, at a title or at a gap."""
    found: list[Line] = []
    stub_end, level = columns[0][1], first.baseline
    middle = (columns[0][0] + columns[-1][1]) / 2
    for line, higher in zip(above[:MAX_LINES], [*above[1:], None], strict=False):
        has_heads = any(is_over_figures(other, columns) for other in found)
        is_alone = len(line.cells) == 1 and not (higher and line.baseline - higher.baseline < line.size / 2)
        if level - line.baseline > (4.5 if not has_heads else 2.6 if is_alone else 3.2) * max(line.size, first.size):
            break
        if is_alone and has_heads and level - line.baseline > line.size / 2:
            is_title = abs(line.left + line.right - 2 * middle) < 4 * line.size and not YEAR.search(line.text)
            if higher and len(higher.cells) > 1 and line.baseline - higher.baseline < 2 * line.size:
                is_title = is_title and (has_amounts(higher) or higher.left < stub_end)
            if is_title or line.size > 1.25 * first.size or REMARK.fullmatch(line.text):
                break
        is_plainer = has_heads and found[-1].is_bold > line.is_bold and line.left < stub_end
        if is_plainer and level - line.baseline > 1.8 * line.size and not YEAR.search(line.text):
            break
        is_prose = any(cell.left < stub_end and cell.right > columns[1][0] + line.size for cell in line.cells)
        is_section = not found and higher and len(higher.cells) > 1 and not line.text.endswith(".")
        if (is_prose and len(line.cells) == 1 and not is_section) or (has_heads and has_amounts(line)):
            break
        found.append(line)
        level = line.baseline
    top = min((line.baseline for line in found if is_over_figures(line, columns)), default=first.baseline)
    return [line for line in reversed(found) if line.baseline > top - line.size / 2]


def is_over_figures(line: Line, columns: list[Span]) -> bool:
    return line.cells[-1].left > columns[0][0] + 2 * line.size and line.right > columns[1][0] - 2 * line.size


def unit_in(above: list[Line], top: float) -> str:
    near = [line for line in above if 0 < top - line.baseline < 7 * line.size][:3]
    return next((found[0] for line in near if (found := UNIT.search(line.text))), "")


def with_empty_columns(columns: list[Span], heads: list[Line]) -> list[Span]:
    """A head with nothing below it must not be taken for its neighbour's."""
    spans = [(cell.left, cell.right) for level in levels(heads)[:1] for cell in level]
    named = {index for span in spans for index in overlapped(span, columns)}
    spare = [span for span in spans if not overlapped(span, columns) and span[0] > columns[1][0]]
    return sorted(columns + [span for span in spare if nearest(span, columns) in named])


def head_names(lines: list[Line], columns: list[Span], rules: list[Rule], unit: str = "") -> list[str]:
    """From the lowest level up, since what stands below a head shows how far it reaches."""
    parts: list[list[str]] = [[] for _ in columns]
    # A unit that is centred over the figures is that of them all.
    for line in [line for line in lines if UNIT.fullmatch(line.text) and is_centred(line, columns[1:])][:1]:
        lines, unit = [other for other in lines if other is not line], line.text
    width = group_width(levels(lines), len(columns) - 1)
    for level in levels(lines):
        cells = [part for cell in level for part in apart(cell, columns, parts)]
        stubs = [cell for cell in cells if cell.left < columns[0][1] and not is_over_figures(cell, columns)]
        stubs = stubs or [cell for cell in cells[:1] if cell.left < columns[0][0] + 2 * cell.size]
        cells = [cell for cell in cells if cell not in stubs]
        reaches = [reach(cell, cells, columns, parts, rules) for cell in cells]
        if width * len(cells) == len(columns) - 1 and len({cell.text for cell in cells}) == len(cells):
            reaches = [list(range(start, start + width)) for start in range(1, len(columns), width)]
        for cell, under in reversed([*((stub, [0]) for stub in stubs), *zip(cells, reaches, strict=True)]):
            for index in under:
                parts[index].insert(0, cell.text)
    # "Year ended May 31" is said once in a row, and not before each year.
    while len(parts) > 2 and all(names[:1] == parts[1][:1] and YEAR.search(" ".join(names[1:])) for names in parts[1:]):
        if YEAR.search(parts[1][0]):
            break
        parts = [[*parts[0], parts[1][0].rstrip(",")], *(names[1:] for names in parts[1:])]
    if unit not in " ".join(parts[0]):
        parts[0].append(unit)
    return [join_wrapped(names).rstrip(",:") for names in parts]


def group_width(found: list[list[Line]], count: int) -> int:
    """After how many of the `count` columns their heads begin to repeat, if they do."""
    for names in ([cell.text for cell in level[-count:]] for level in found if len(level) >= count):
        for width in range(2, count // 2 + 1):
            if len(set(names)) > 1 and names == names[:width] * (count // width):
                return width
    return 0


def levels(lines: list[Line]) -> list[list[Line]]:
    found: list[list[Line]] = []
    for cell in sorted((cell for line in lines for cell in line.cells), key=lambda cell: -cell.baseline):
        if not found or found[-1][0].baseline - cell.baseline > 0.4 * cell.size:
            found.append([])
        found[-1].append(cell)
    return [sorted(level, key=lambda cell: cell.left) for level in found]


def apart(cell: Line, columns: list[Span], below: list[list[str]]) -> list[Line]:
    """The heads of narrow columns may be no further apart than their words."""
    under = overlapped((cell.left, cell.right), columns)
    if len(under) < 2:
        return [cell]
    spaces = [after.left - word.right for word, after in pairwise(cell.words) if after.after_space]
    wide = max(0.42 * cell.size, 1.6 * min(spaces, default=0) * (len(spaces) > 1))
    cuts = [n for n, (word, after) in enumerate(pairwise(cell.words), 1) if after.left - word.right > wide]
    if cuts:
        return [Line(cell.words[start:end]) for start, end in pairwise([0, *cuts, len(cell.words)])]
    groups: dict[int, list[Word]] = {}
    for word in cell.words:
        groups.setdefault(nearest((word.left, word.right), columns), []).append(word)
    pieces = [Line(words) for words in groups.values()]
    are_alike = len({re.sub(r"\d+", "", piece.text) for piece in pieces}) == 1
    is_lowest = not any(below[index] for index in under)
    return pieces if are_alike or (is_lowest and len(YEAR.findall(cell.text)) == len(pieces)) else [cell]


def reach(cell: Line, level: list[Line], columns: list[Span], below: list[list[str]], rules: list[Rule]) -> list[int]:
    """The columns that a head stands for."""
    own = [n for n in overlapped((cell.left, cell.right), columns) if n > 0]
    nearest_own = own or [nearest((cell.left, cell.right), columns[1:]) + 1]
    middle, middles = (cell.left + cell.right) / 2, [(other.left + other.right) / 2 for other in level]
    for rule in rules:
        underlines = 0 < rule.at - cell.baseline < 1.1 * cell.size and rule.covers(middle)
        if underlines and rule.start > columns[0][0] + 9 and sum(map(rule.covers, middles)) == 1:
            under = [n for n, span in enumerate(columns) if n and rule.covers(sum(span) / 2)]
            if len(under) > 1 or (under and rule.end - rule.start > cell.right - cell.left + cell.size):
                return under
    names = [" ".join(parts) for parts in below[1:]]
    # The same word over several columns is the first line of each one's own head.
    is_repeated = sum(other.text == cell.text for other in level) > 1
    if is_repeated and len(own) < 2 and not YEAR.search(names[nearest_own[0] - 1]):
        return nearest_own
    if all(names):
        width, rest = divmod(len(names), len(level))
        groups = [names[start : start + width] for start in range(0, len(names), width or 1)]
        are_repeated = len(level) > 1 and all(group == groups[0] for group in groups)
        are_years = len(level) == 1 and all(map(YEAR.search, names)) and not YEAR.search(cell.text)
        if width and not rest and (are_repeated or (are_years and (len(own) > 1 or is_centred(cell, columns[1:])))):
            return list(range(1 + level.index(cell) * width, 1 + (level.index(cell) + 1) * width))
    if len(own) == 1 and not (below[own[0]] and YEAR.search(cell.text) and not YEAR.search(names[own[0] - 1])):
        return own
    # The widest run of columns that it is centred over, short of its neighbours' own.
    taken = {n for other in level if other is not cell for n in overlapped((other.left, other.right), columns)}
    runs = [
        range(first, last + 1)
        for first in range(1, nearest_own[0] + 1)
        for last in range(nearest_own[-1], len(columns))
        if all(below[n] and n not in taken for n in range(first, last + 1))
        and is_centred(cell, columns[first : last + 1])
    ]
    fair = [run for run in runs if all(nearest_head(columns[n], level) is cell for n in run)]
    return list(max(fair, key=len, default=nearest_own))


def is_centred(cell: Line, columns: list[Span]) -> bool:
    """Figures are set to the right of their columns, so a centred head stands somewhat to their left."""
    shift = (columns[0][0] + columns[-1][1] - cell.left - cell.right) / 2
    pitch = (columns[-1][1] - columns[0][1]) / (len(columns) - 1) if len(columns) > 1 else 4 * cell.size
    return -0.2 * pitch < shift < 0.35 * pitch


def nearest_head(column: Span, level: list[Line]) -> Line:
    return min(level, key=lambda cell: abs(cell.left + cell.right - sum(column)))
