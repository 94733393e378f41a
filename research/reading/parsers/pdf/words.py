"""What is on a PDF page: words and straight lines, in points, with y growing downwards as the text is read."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

# PDFium's marks for a hyphen that ends a line.
HYPHENS = {0x02, 0xAD, 0xFFFE}
# Ligatures, and the radicals that some fonts give in place of Chinese characters.
GLYPH_FORMS = re.compile("[\ufb00-\ufdff\u2f00-\u2fd5]")
THIN = 3

Box = tuple[float, float, float, float]


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    after_space: bool
    turns: int
    order: int


@dataclass(slots=True)
class Rule:
    """A horizontal line at y = `at`, or a vertical one at x = `at`."""

    at: float
    start: float
    end: float

    def covers(self, point: float) -> bool:
        return self.start - THIN <= point <= self.end + THIN


@dataclass
class Page:
    words: list[Word]
    # Text that runs in another direction than most: margin stamps, axis labels.
    sideways: list[Word]
    horizontals: list[Rule]
    verticals: list[Rule]
    top: float
    bottom: float


def read_page(page: Any) -> Page:
    strokes = [box for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1) for box in strokes_of(shape)]
    text = page.get_textpage()
    words = list(read_words(text.raw, sorted({box[0] for box in strokes if box[2] - box[0] < THIN})))
    text.close()
    turns = max(Counter(word.turns for word in words).items(), key=lambda item: item[1], default=(0, 0))[0]
    boxes = [turned(box, turns) for box in strokes]
    _, top, _, bottom = turned(page.get_bbox(), turns)
    return Page(
        [word for word in words if word.turns == turns],
        [word for word in words if word.turns != turns],
        merged([Rule((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in boxes if y1 - y0 < THIN < x1 - x0]),
        merged([Rule((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in boxes if x1 - x0 < THIN < y1 - y0]),
        top,
        bottom,
    )


def turned(box: Box, turns: int) -> Box:
    """Left, top, right and bottom as a reader sees them, for text that is rotated by quarter turns."""
    x0, y0, x1, y1 = box
    return ((x0, -y1, x1, -y0), (y0, x0, y1, x1), (-x1, y0, -x0, y1), (-y1, -x1, -y0, -x0))[turns]


def read_words(text: Any, borders: list[float]) -> Iterator[Word]:
    """A word also ends at a cell's border and where the type changes height; `after_space` tells these apart."""
    rect, word, after_space = raw.FS_RECTF(), None, False
    first_bottom = border = 0.0
    for index in range(raw.FPDFText_CountChars(text)):
        code = raw.FPDFText_GetUnicode(text, index)
        character = "-" if code in HYPHENS else chr(min(code, 0x10FFFF))
        if character.isspace():
            after_space = after_space or character not in "\r\n"
            continue
        raw.FPDFText_GetLooseCharBox(text, index, rect)
        box = (rect.left, rect.bottom, rect.right, rect.top)
        if word and not after_space:
            left, _, right, bottom = turned(box, word.turns)
            near = left - word.right < word.size / 4 > word.left - right and abs(bottom - first_bottom) < word.size / 6
            if near and box[0] + box[2] < 2 * border:
                word.text += character
                word.left, word.right = min(left, word.left), max(right, word.right)
                continue
        if word:
            yield finished(word)
        word, after_space = start_word(text, index, character, box, after_space), False
        first_bottom = turned(box, word.turns)[3]
        following = bisect(borders, (box[0] + box[2]) / 2)
        border = borders[following] if following < len(borders) else math.inf
    if word:
        yield finished(word)


def start_word(text: Any, index: int, character: str, box: Box, after_space: bool) -> Word:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
    left, top, right, bottom = turned(box, turns)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    baseline = turned((x.value, y.value, x.value, y.value), turns)[1]
    # Bitmap fonts state a size that has nothing to do with their glyphs.
    return Word(character, left, right, baseline, max(size, (bottom - top) / 2, 1), after_space, turns, index)


def finished(word: Word) -> Word:
    if not word.text.isascii():
        paired = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        word.text = GLYPH_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), paired)
    return word


def strokes_of(shape: Any) -> Iterator[Box]:
    """Lines are drawn as thin filled boxes, or as the sides of an outline."""
    x0, y0, x1, y1 = shape.get_bounds()
    if min(x1 - x0, y1 - y0) < THIN:
        yield x0, y0, x1, y1
        return
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(shape, fill, stroke)
    if stroke.value:
        for (_, a), (kind, b) in pairwise(path_points(shape)):
            if kind == raw.FPDF_SEGMENT_LINETO:
                yield min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1])


def path_points(shape: Any) -> Iterator[tuple[int, tuple[float, float]]]:
    matrix, x, y = shape.get_matrix(), ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(shape)):
        segment = raw.FPDFPath_GetPathSegment(shape, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        yield raw.FPDFPathSegment_GetType(segment), matrix.on_point(x.value, y.value)


def merged(rules: list[Rule]) -> list[Rule]:
    """Tables draw their borders a cell at a time."""
    level = -math.inf
    for rule in sorted(rules, key=lambda rule: rule.at):
        level = rule.at = level if rule.at - level < THIN else rule.at
    joined: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (rule.at, rule.start)):
        if joined and joined[-1].at == rule.at and joined[-1].covers(rule.start):
            joined[-1].end = max(joined[-1].end, rule.end)
        else:
            joined.append(rule)
    return joined
