"""Lines into paragraphs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from research.reading.parsers.pdf.lines import Line
from research.reading.text import UNSPACED

SENTENCE_END = re.compile(r"[.!?:。！？：；][\"”’)）]*$")
LIST_ITEM = re.compile(
    r"[•◦▪■□●√☐☒☑✓✗➢\uf0a7\uf0b7¹²³⁴-⁹]|[-–*] |\*\*?\w|\(?\d{1,2}[.)] [A-Z]|\[\d+\] [A-Z]|[\d一二三四五六七八九十]+、"
)
CLAUSE = re.compile(r"\(?([a-z]|[ivx]{2,4})[.)] ")
SUBCLAUSE = re.compile(r"\d+(\.\d+)+\.? [A-Z]")
NUMBERED_HEADING = re.compile(r"(\d+|[A-Z])(\.\d+)+\.? [A-Z][^.]{2,60}")
# Filings and contracts set these in ordinary type. Capitals tell "Note 8 - Fair Value" from "Note 1: Prices are net".
NAMED_HEADING = re.compile(
    r"(?i:item|note|part|article) (?:\d{1,2}[A-C]?|[IVX]{1,5})[.:]?(?: ?[-–—])? ?[A-Z][^\s\d.]+"
    r"(?: (?:[A-Z(&][^\s\d.]*|and|of|on|in|for|to|the|with|about|from|per|or)){0,17}\.?"
)
ADDRESS_CUT = re.compile(r"https?:\S*$")
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


@dataclass(eq=False)
class Paragraph:
    text: str
    # An aside, such as a comment or a footer, has none.
    size: float = 0
    # Its last line is full and ends no sentence, so it may go on in the next column or on the next page.
    is_open: bool = False
    top: float = 0
    bottom: float = 0

    def is_label(self) -> bool:
        return len(self.text) < 60 and (self.text.endswith(":") or "continued" in self.text.lower())

    def is_heading(self, body_size: float) -> bool:
        is_large = self.size > 1.08 * body_size and len(self.text) < 150 and bool(WORD.search(self.text))
        # Among many small tables, ordinary type is larger than most of the text.
        is_prose = SENTENCE_END.search(self.text) or self.text.startswith("•")
        is_numbered = NUMBERED_HEADING.fullmatch(self.text) or NAMED_HEADING.fullmatch(self.text)
        return bool(is_numbered or (is_large and not is_prose))


class Joiner:
    """Joins lines. The document's own spelling decides whether a hyphen at a line's end belongs to the word."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.known: set[str] = set()
        for above, line in pairwise(["", *(line.text.lower() for line in lines)]):
            self.known.update(WORD.findall(line)[above.endswith("-") : -1 if line.endswith("-") else None])

    def join(self, text: str, line: str) -> str:
        if ADDRESS_CUT.search(text[-100:]) and line[0].islower() and "/" in line.partition(" ")[0]:
            return text + line
        if text[-1] in "-–" and text[-2:-1].isalnum():
            return (text[:-1] if self.is_split_word(text[-40:], line) else text) + line
        is_unspaced = UNSPACED.match(text[-1]) or UNSPACED.match(line)
        return text + line if is_unspaced else f"{text} {line}"

    def is_split_word(self, text: str, line: str) -> bool:
        if not (text[-1] == "-" and text[-2].isalpha() and (found := WORD.match(line))):
            return False
        start, end = WORD.findall(text)[-1].lower(), found[0].lower()
        if start + end in self.known or f"{start}-{end}" in self.known:
            return start + end in self.known
        is_compound = len(start) > 3 < len(end) and {start, end} <= self.known
        return line[0].isupper() == text[-2].isupper() and not is_compound


def paragraphs_of(lines: list[Line], joiner: Joiner) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for block in blocks_of(lines):
        right = max(line.right for line in block)
        leading = median_low([b.baseline - a.baseline for a, b in pairwise(block)] or [0])
        for above, line in zip([None, *block], block, strict=False):
            is_wide = line.right - line.left > 12 * line.size and line.right > right - 4 * line.size
            is_open = is_wide and len(block) > 1 and not SENTENCE_END.search(line.text)
            if above and goes_on(above, line, right, leading):
                paragraphs[-1].text = joiner.join(paragraphs[-1].text, line.text)
            else:
                paragraphs.append(Paragraph(line.text, line.size, top=line.baseline))
            paragraphs[-1].is_open, paragraphs[-1].bottom = is_open, line.baseline
    return paragraphs


def blocks_of(lines: list[Line]) -> list[list[Line]]:
    """Lines of one type size, one below the other."""
    blocks: list[list[Line]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        is_below = above and 0 < line.baseline - above.baseline < 2.8 * line.size and line.left < above.right
        if not (above and is_below and (is_same_size(above.size, line.size) or is_mid_sentence(above, line))):
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def is_same_size(one: float, other: float) -> bool:
    return abs(one - other) < 0.05 * one


def is_mid_sentence(above: Line, line: Line) -> bool:
    return (line.text[:1].islower() or above.text.endswith("-")) and line.baseline - above.baseline < 1.5 * above.size


def is_entry(line: Line) -> bool:
    """A label and its value."""
    return line.text.endswith("]") or any(b.left - a.right > 2 * line.size for a, b in pairwise(line.cells))


def goes_on(above: Line, line: Line, right: float, leading: float) -> bool:
    step = line.baseline - above.baseline
    if LIST_ITEM.match(line.text) or step > 1.3 * leading or NUMBERED_HEADING.fullmatch(above.text):
        return False
    if is_entry(above) and is_entry(line):
        return False
    # Inside a sentence, "(b)" comes to the start of a line only after a full one.
    if CLAUSE.match(line.text) and (above.right - above.left < 15 * above.size or above.text.endswith((";", ":"))):
        return False
    first = line.text.partition(" ")[0]
    needed = 2 * line.size if UNSPACED.search(first) else (len(first) * 0.6 + 1) * line.size
    is_full = above.right + needed > right and above.right - above.left > 10 * above.size
    if not SENTENCE_END.search(above.text):
        # The block may also hold lines that run across two columns.
        is_long = above.right - above.left > min(0.6 * (right - above.left), 18 * above.size)
        return is_full or (line.text[0].islower() and is_long)
    if SUBCLAUSE.match(line.text):
        return False
    is_indented = line.left > above.left + line.size / 2 and not LIST_ITEM.match(above.text)
    return is_full and not is_indented and step < 1.12 * leading
