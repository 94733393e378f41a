"""Which words a reader does not see, or sees struck out."""

import ctypes
import math
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from PIL import ImageChops
from pypdfium2 import raw

from research.reading.parsers.pdf import calls
from research.reading.parsers.pdf.drawing import WHITE, Drawing, brightness, clip_box
from research.reading.parsers.pdf.shapes import Box, Rule, Word, area, overlap, turned
from research.reading.parsers.pdf.words import Characters

# Type smaller than this, in points, is a speck.
LEGIBLE = 1.5
# Of 255 levels of grey. Text that differs less from its ground may not show, and the page is drawn to find out.
DOUBTFUL, SEEN = 50, 12
MAX_PIXELS = 1200
UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class Rows:
    """Finds words by their height on the page."""

    def __init__(self, words: list[Word]) -> None:
        self.words = sorted(words, key=lambda word: word.baseline)
        self.baselines = [word.baseline for word in self.words]

    def between(self, top: float, bottom: float) -> list[Word]:
        return self.words[bisect(self.baselines, top) : bisect(self.baselines, bottom)]

    def inside(self, box: Box) -> list[Word]:
        return [word for word in self.between(box[1], box[3] + 12) if word.is_in(box)]


def hidden_words(page: Any, characters: Characters, words: list[Word], drawing: Drawing, box: Box) -> set[Word]:
    """Text can hide in many ways. Any sign of one makes a word doubtful, and then its pixels decide."""
    objects, rows = [characters.objects[word] for word in words], Rows([w for w in words if w.turns == drawing.turns])
    hidden = set(rows.words).difference(rows.inside(box))
    doubtful: set[Word] = set()
    grounds: dict[Word, float] = {}
    for patch in drawing.patches:
        for word in rows.inside(patch.box):
            grounds[word] = patch.brightness
            if patch.layer > drawing.layers.get(characters.objects[word], 0):
                doubtful.add(word)
    distinct = list(set(objects))
    colours = list(zip(*calls.outputs(calls.object_colour, "I", [1] * 4, len(distinct), distinct), strict=True))
    greys = {colour: brightness(*colour[:3]) if colour[3] > DOUBTFUL else math.nan for colour in set(colours)}
    inks = dict(zip(distinct, map(greys.__getitem__, colours), strict=True))
    unpainted = {item for item, mode in zip(distinct, map(calls.text_mode, distinct), strict=True) if mode in UNPAINTED}
    # PDFium forgets a clipping path that cuts nothing off.
    clips = map(calls.clip_length, map(calls.object_clip, distinct))
    windows = {item: turned(clip_box(item), drawing.turns) for item, n in zip(distinct, clips, strict=True) if n > 0}
    marks = zip(distinct, map(calls.object_marks, distinct), strict=True)
    odd = {item for item, count in marks if item not in drawing.layers or (count and is_optional(item, count))}
    for word, item in zip(words, objects, strict=True):
        if item in unpainted or word.size < LEGIBLE:
            hidden.add(word)
        elif (
            item in odd
            or not abs(inks[item] - grounds.get(word, WHITE)) > DOUBTFUL
            or (item in windows and not word.is_in(windows[item]))
        ):
            doubtful.add(word)
    doubtful = {word for word in doubtful - hidden if can_be_drawn(word, characters.objects[word])}
    return hidden | set(without_trace(page, characters, doubtful)) if doubtful else hidden


def can_be_drawn(word: Word, item: int) -> bool:
    """A letter leaves no trace either if neither the file nor this machine has a font for it."""
    font = raw.FPDFTextObj_GetFont(calls.typed(item))
    return bool(max(word.text, default="") < "\u2100" or raw.FPDFFont_GetIsEmbedded(font) == 1)


def is_optional(item: int, marks: int) -> bool:
    """Whether it is on a layer that can be switched off."""
    name, length = (raw.FPDF_WCHAR * 3)(), ctypes.c_ulong()
    for index in range(marks):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(calls.typed(item), index), name, 6, length)
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False


def without_trace(page: Any, characters: Characters, words: set[Word]) -> Iterator[Word]:
    """The words whose place looks the same when the page is drawn without them."""
    scale = MAX_PIXELS / max(page.get_size())
    drawn = page.render(scale=scale, grayscale=True)
    places = (place for word in words for place in range(word.order, word.order + characters.lengths[word]))
    objects = [calls.typed(item) for item in {calls.character_object(characters.handle, n) for n in places} if item]
    for item in objects:
        raw.FPDFPageObj_SetIsActive(item, False)
    change = ImageChops.difference(drawn.to_pil(), page.render(scale=scale, grayscale=True).to_pil())
    for item in objects:
        raw.FPDFPageObj_SetIsActive(item, True)
    to_pixels = drawn.get_posconv(page).to_bitmap
    for word in words:
        x0, y0, x1, y1 = characters.box_of(word)
        # The box's rim is left out: a neighbour may reach into it, and a cover may be a little too small.
        dx, dy = (x1 - x0) / 5 * (len(word.text) > 2), (y1 - y0) / 5 * any(map(str.isalnum, word.text))
        xs, ys = zip(to_pixels(x0 + dx, y0 + dy), to_pixels(x1 - dx, y1 - dy), strict=True)
        pixels = overlap((min(xs), min(ys), max(xs) + 1, max(ys) + 1), (0, 0, *change.size))
        if not area(pixels) or not any(change.crop(pixels).histogram()[SEEN:]):
            yield word


def strikes(rows: Rows, lines: list[Rule]) -> Iterator[tuple[Rule, list[Word]]]:
    """Lines through the middle of words, which begin and end with them. A chart's or a table's line runs on."""
    for line in lines:
        near = rows.between(line.at + 0.5, line.at + 20)
        crossed = [word for word in near if is_crossed(word, line)]
        if crossed:
            leeway = 1.5 * crossed[0].size
            if min(w.left for w in crossed) - line.start < leeway > line.end - max(w.right for w in crossed):
                yield line, crossed


def is_crossed(word: Word, line: Rule) -> bool:
    if not 0.15 < (word.baseline - line.at) / word.size < 0.5:
        return False
    return min(word.right, line.end) - max(word.left, line.start) > min(word.size / 3, (word.right - word.left) / 2)


def unstruck(characters: Characters, words: list[Word], lines: list[Rule]) -> list[Word]:
    """A correction often follows the struck text without a space, so a word may be struck in part."""
    through: dict[Word, list[Rule]] = {}
    for line, crossed in strikes(Rows(words), joined(lines)):
        for word in crossed:
            through.setdefault(word, []).append(line)
    kept = []
    for word in words:
        if word not in through:
            kept.append(word)
            continue
        parts = characters.split(word, [end for line in through[word] for end in (line.start, line.end)])
        kept += [p for p in parts if not any(line.start < (p.left + p.right) / 2 < line.end for line in through[word])]
    return kept


def joined(lines: list[Rule]) -> list[Rule]:
    """The pieces of a dashed or pieced line as one. Unlike `merged`, it keeps their exact height."""
    whole: list[Rule] = []
    for _, level in groupby(sorted(lines, key=lambda line: (round(line.at), line.start)), lambda line: round(line.at)):
        first = len(whole)
        for line in level:
            if len(whole) > first and line.start - whole[-1].end < 1:
                whole[-1].end = max(whole[-1].end, line.end)
            else:
                whole.append(Rule(line.at, line.start, line.end))
    return whole
