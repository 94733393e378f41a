"""Words into lines, in the order in which the page is read."""

import re
from collections import Counter
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter

from research.reading.parsers.notation import RAISED, SLASHES, lowered, raised
from research.reading.parsers.pdf.shapes import Word
from research.reading.text import UNSPACED, one_line

CURRENCIES = frozenset("$€£¥")
AMOUNT = re.compile(r"[-−(]?[$€£¥]?[-−(]?\d[\d,.]*\)?%?\)?|[-–—]")
CLOSERS = frozenset(["%", ")", ")%", "%)"])
LEADER = re.compile(r"\.{4,}|…{2,}")
LEFT, RIGHT, SIZE = attrgetter("left"), attrgetter("right"), attrgetter("size")


class Line:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left: float = min(map(LEFT, words))
        self.right: float = max(map(RIGHT, words))
        # Small capitals, indices and code are smaller than the line's type, so the larger sizes count.
        typical = sorted(words, key=SIZE)[len(words) * 3 // 4]
        self.size, self.baseline, self.order = typical.size, typical.baseline, words[0].order

    @cached_property
    def text(self) -> str:
        first = base = self.words[0]
        parts = [first.text.translate(RAISED) if shift(first, self.size, self.baseline) > 0 else first.text]
        # The words that are raised above, or lowered below, the last one of full size.
        index: list[Word] = []
        for before, word in pairwise(self.words):
            if word.size < 0.85 * base.size and is_index(word, before, base):
                index.append(word)
                continue
            if index:
                parts.append(index_text(index, base, word.text))
                index = []
            base = word
            is_plain = word.after_space and word.text.isascii() and before.text.isascii()
            parts.append(" " + word.text if is_plain or is_spaced(before, word) else word.text)
        return one_line("".join(parts) + (index_text(index, base) if index else ""))

    @cached_property
    def cells(self) -> list["Line"]:
        """The parts of the line that gaps wider than any space set apart."""
        groups, space = [[self.words[0]]], 0.3 * self.size
        for before, word in pairwise(self.words):
            is_apart = word.left - before.right > space or before.left > word.right or word.text in CURRENCIES
            if is_apart and self.parts(before, word):
                groups.append([])
            groups[-1].append(word)
        return [Line(group) for group in groups] if len(groups) > 1 else [self]

    def parts(self, before: Word, word: Word) -> bool:
        """Accountants set a currency's sign far from its amount, and close to the amount before."""
        width = gap(before, word) / self.size
        if word.text in CLOSERS and width < 3:
            return False
        if self.words[-1].text not in CURRENCIES:
            if before.text in CURRENCIES:
                return word.text in CURRENCIES
            if word.text in CURRENCIES:
                is_far = gap(word, self.words[self.words.index(word) + 1]) > 0.8 * self.size
                return is_far or width > 0.8 or bool(AMOUNT.fullmatch(before.text)) or before.text in CLOSERS
        are_amounts = width > 0.5 and AMOUNT.fullmatch(before.text) and AMOUNT.fullmatch(word.text)
        return before.text != "•" and (width > 0.8 or bool(are_amounts))

    @property
    def is_bold(self) -> bool:
        return 2 * sum(word.is_bold for word in self.words) > len(self.words)


def gap(before: Word, word: Word) -> float:
    return max(word.left - before.right, before.left - word.right)


def is_spaced(before: Word, word: Word) -> bool:
    if UNSPACED.match(before.text[-1:]) or UNSPACED.match(word.text):
        return gap(before, word) > 0.4 * word.size
    return word.after_space or gap(before, word) > 0.15 * word.size


def shift(word: Word, size: float, baseline: float) -> int:
    """1 if the word is a superscript to type of that size and baseline, -1 if it is a subscript, or else 0."""
    height = (baseline - word.baseline) / size
    return (height > 0.2) - (height < -0.06) if word.size < 0.85 * size else 0


def is_index(word: Word, before: Word, base: Word) -> bool:
    return bool(shift(word, base.size, base.baseline)) and gap(before, word) < 0.8 * base.size


def index_text(words: list[Word], base: Word, after: str = "") -> str:
    """An exponent must not run into its base, nor a footnote's mark into a figure or a sentence's end."""
    written = ""
    for way, group in groupby(words, lambda word: shift(word, base.size, base.baseline)):
        text = "".join(word.text for word in group)
        is_note = base.text.endswith(tuple(".,;:”’")) and text.replace(",", "").isdigit() and after not in SLASHES
        if way < 0:
            written += lowered(base.text, text)
        elif not is_note:
            written += raised(base.text, text, after)
    return written


def lines_of(words: list[Word]) -> list[Line]:
    """The order in the file is kept: programs write one column after the other."""
    groups: list[list[Word]] = [words[:1]] if words else []
    for last, word in pairwise(words):
        if word.baseline != last.baseline and abs(word.baseline - last.baseline) > 0.6 * max(word.size, last.size):
            groups.append([])
        groups[-1].append(word)
    return [Line(group) for group in groups]


def without_leaders(words: list[Word]) -> list[Word]:
    """The dots that lead the eye from a label to its figure would join the two."""
    kept: list[Word] = []
    for are_dots, group in groupby(words, lambda word: word.text == "."):
        run = list(group)
        kept += [] if are_dots and len(run) > 4 else run
    for word in kept:
        if word.text.endswith(("..", "……")) and (found := LEADER.search(word.text)):
            word.right = min(word.right, word.left + found.start() * word.size / 2)
            word.text = LEADER.sub(" ", word.text).strip()
    return [word for word in kept if word.text]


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
    starts_apart = all(after.left - cell.left > 14 * line.size for cell, after in pairwise(line.cells))
    return len(line.cells) if starts_apart and min(len(cell.words) for cell in line.cells) > 2 else 1


def body_size(pages: list[list[Line]]) -> float:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=lambda size: sizes[size], default=10)
