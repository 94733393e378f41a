"""Words into lines, in the order in which the page is read."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from itertools import groupby, pairwise

from research.reading.parsers.pdf.words import Page, Word
from research.reading.text import UNSPACED, one_line

RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
PAGE_NUMBER = re.compile(r"\W*(page |seite |página |第)? ?(0|[ivx]+) ?((of|von|de|/) ?0|页.*)?\W*", re.I)
MARGIN = 0.12


class Line:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = min(word.left for word in words), max(word.right for word in words)
        # Small capitals, indices and code are smaller than the line's type, so the larger sizes count.
        typical = sorted(words, key=lambda word: word.size)[len(words) * 3 // 4]
        self.size, self.baseline, self.order = typical.size, typical.baseline, words[0].order

    @cached_property
    def text(self) -> str:
        first = self.words[0]
        is_mark = first.size < 0.85 * self.size and self.baseline - first.baseline > self.size / 5
        parts = [first.text.translate(RAISED_DIGITS) if is_mark else first.text]
        for before, word in pairwise(self.words):
            if word.size < 0.85 * before.size and before.baseline - word.baseline > before.size / 5:
                parts.append(raised(before.text, word.text))
            else:
                parts.append(" " + word.text if is_spaced(before, word) else word.text)
        return one_line("".join(parts))

    @cached_property
    def cells(self) -> list["Line"]:
        """The parts of the line that gaps wider than any space set apart."""
        groups = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if gap(before, word) > 0.8 * self.size and before.text not in ("$", "€", "£", "•"):
                groups.append([])
            groups[-1].append(word)
        return [Line(group) for group in groups] if len(groups) > 1 else [self]


def gap(before: Word, word: Word) -> float:
    return max(word.left - before.right, before.left - word.right)


def is_spaced(before: Word, word: Word) -> bool:
    if UNSPACED.match(before.text[-1:]) or UNSPACED.match(word.text):
        return gap(before, word) > 0.4 * word.size
    return word.after_space or gap(before, word) > 0.15 * word.size


def raised(before: str, text: str) -> str:
    """An exponent must not run into its base, nor a footnote's mark into a figure or a sentence's end."""
    if before[-1:].isdigit() and re.match(r"[-−]?\d", text):
        return f"^{text}"
    if before[-1:] in ".,;:”’" and text.replace(",", "").isdigit():
        return ""
    return text.translate(RAISED_DIGITS)


def lines_of(words: list[Word]) -> list[Line]:
    """The order in the file is kept: programs write one column after the other."""
    groups: list[list[Word]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        if last is None or abs(word.baseline - last.baseline) > 0.6 * max(word.size, last.size):
            groups.append([])
        groups[-1].append(word)
    return [Line(group) for group in groups]


def untangle_columns(lines: list[Line]) -> list[Line]:
    """A few programs write straight across the columns."""
    ordered: list[Line] = []
    for count, group in groupby(lines, key=prose_columns):
        run = list(group)
        if count > 1 and len(run) > 3:
            run = [line.cells[column] for column in range(count) for line in run]
        ordered += run
    return ordered


def prose_columns(line: Line) -> int:
    widths = [cell.right - cell.left for cell in line.cells]
    starts_apart = all(after.left - cell.left > 14 * line.size for cell, after in pairwise(line.cells))
    return len(widths) if starts_apart and min(len(cell.words) for cell in line.cells) > 2 else 1


def body_size(pages: list[list[Line]]) -> float:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=lambda size: sizes[size], default=10)


def without_running_heads(pages: list[Page], lines: list[list[Line]]) -> list[list[Line]]:
    largest = 1.25 * body_size(lines)
    places: dict[str, list[Line]] = defaultdict(list)
    for page, page_lines in zip(pages, lines, strict=True):
        for line in margin_lines(page, page_lines):
            if line.size < largest:
                places[re.sub(r"\d+", "0", line.text)].append(line)
    often = max(2, min(len(pages) / 3, 5))
    drop = {
        line for text, found in places.items() if len(found) >= often or PAGE_NUMBER.fullmatch(text) for line in found
    }
    return [[line for line in page_lines if line not in drop] for page_lines in lines]


def margin_lines(page: Page, lines: list[Line]) -> list[Line]:
    """The few lines at the top and the bottom that stand apart from the rest of the page."""
    found: list[Line] = []
    for edge in (page.top, page.bottom):
        inwards = sorted(lines, key=lambda line: abs(line.baseline - edge))
        for count, line in enumerate(inwards[:3], 1):
            if abs(line.baseline - edge) > MARGIN * (page.bottom - page.top):
                break
            if count == len(inwards):
                found += inwards if page.horizontals else []
            elif abs(inwards[count].baseline - line.baseline) > 1.8 * line.size:
                found += inwards[:count]
                break
    return found
