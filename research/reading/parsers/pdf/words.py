"""A page's characters into words."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise, repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

from research.reading.parsers.pdf import calls
from research.reading.parsers.pdf.drawing import Drawing
from research.reading.parsers.pdf.shapes import Word, turned
from research.reading.parsers.symbols import shown, symbol_font

# PDFium's marks for a hyphen that ends a line.
HYPHENS = re.compile("[\x02\xad\ufffe]")
# Ligatures, and the radicals that some fonts give in place of Chinese characters.
GLYPH_FORMS = re.compile("[\ufb00-\ufdff\u2f00-\u2fd5]")
PIECE = re.compile(r"[\uf020-\uf0ff]|[^\s\uf020-\uf0ff]+")
RIGHT_TO_LEFT = re.compile("[\u05d0-\u065f\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]+")
BOLD = re.compile("bold|black|heavy|demi|-medi$|cmbx", re.I)
# Text at a slant, such as a watermark, belongs to no line of the page.
SLANTED = 4


class Style(NamedTuple):
    size: float
    is_bold: bool
    turns: int
    # Which font of symbols it is, if any.
    symbols: str
    # From the bottom of a letter's box up to its baseline.
    lift: float


class Characters:
    """Their boxes are as a reader sees them, who holds the page so that most of its text is upright."""

    def __init__(self, text_page: Any) -> None:
        self.handle, count = calls.address(text_page.raw), max(text_page.count_chars(), 0)
        # PDFium's own string is far quicker to get, but it skips some characters, and then places no longer agree.
        if len(text := text_page.get_text_range()) != count:
            codes = map(calls.character_code, repeat(self.handle), range(count))
            text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self.text = HYPHENS.sub("-", text)
        a, b, *_ = self.matrices([n for n in range(0, count, count // 50 + 1) if not self.text[n].isspace()])
        self.turns = max(range(4), key=Counter(map(turns_of, a, b)).__getitem__)
        x0, y1, x1, y0 = calls.outputs(calls.character_box, "f", [4], count, repeat(self.handle), range(count))
        sides = ((x0, x1, y1, y0), (y0, y1, x0, x1), (x1, x0, y0, y1), (y1, y0, x1, x0))[self.turns]
        self.lefts, self.rights = sides[:2] if self.turns < 2 else ([-x for x in side] for side in sides[:2])
        # These two keep the file's own sign, which `down` turns into ours.
        self.tops, self.bottoms = sides[2:]
        self.down = 1 if self.turns in (1, 2) else -1
        self.reverse_mirrored()
        # The text object of each word.
        self.objects: dict[Word, int] = {}
        self.lengths: dict[Word, int] = {}

    def reverse_mirrored(self) -> None:
        """PDFium gives some Arabic and Hebrew words from left to right."""
        for start, end in map(re.Match.span, RIGHT_TO_LEFT.finditer(self.text)):
            if self.lefts[start] < self.lefts[end - 1]:
                self.text = self.text[:start] + self.text[start:end][::-1] + self.text[end:]
                for side in (self.lefts, self.rights, self.tops, self.bottoms):
                    side[start:end] = side[start:end][::-1]

    def matrices(self, places: list[int]) -> list[list[float]]:
        return calls.outputs(calls.character_matrix, "f", [6], len(places), repeat(self.handle), places)

    def spans(self) -> list[tuple[int, int]]:
        """A word also ends at a gap and where the type changes height; `after_space` tells these from spaces."""
        sides = self.lefts, self.rights, self.tops, self.bottoms
        neighbours = zip(*sides, *(side[1:] for side in sides), strict=False)
        jumps = bytes(
            [
                next_left - right > (leeway := abs(top - bottom) / 4.5)
                or left - next_right > leeway
                or (bottom != next_bottom and abs(bottom - next_bottom) > leeway / 1.5)
                or (top != next_top and abs(top - next_top) > 1.2 * leeway)
                for left, right, top, bottom, next_left, next_right, next_top, next_bottom in neighbours
            ]
        )
        spans = []
        for start, end in map(re.Match.span, PIECE.finditer(self.text)):
            while (jump := jumps.find(1, start, end - 1)) >= 0:
                spans.append((start, jump + 1))
                start = jump + 1
            spans.append((start, end))
        return spans

    def words(self) -> list[Word]:
        spans, text = self.spans(), self.text
        objects = list(map(calls.character_object, repeat(self.handle), [start for start, _ in spans]))
        # Letters of one font and height have one style, which saves asking for each word's.
        styles: dict[tuple[int, float], Style] = {}
        words, last = [], 0
        for (start, end), font in zip(spans, map(calls.text_font, objects), strict=True):
            bottom, letters = self.bottoms[start], text[start:end]
            if (key := (font, (self.tops[start] - bottom) // 0.011)) not in styles:
                styles[key] = self.style_at(start, font)
            size, is_bold, turns, symbols, lift = styles[key]
            left, right = self.lefts[start], self.rights[end - 1]
            if right <= left or not letters.isascii():
                left, right = min(self.lefts[start:end]), max(self.rights[start:end])
                letters = whole(letters)
            # Of the Symbol font PDFium knows the letters, unless the file gives them as private codes.
            if symbols and (symbols != "symbol" or letters >= "\uf020"):
                fonts = (calls.text_font(calls.character_object(self.handle, n)) for n in range(start, end))
                letters = "".join(
                    shown(c, symbols) if own == font else c for c, own in zip(letters, fonts, strict=False)
                )
            after_space = text[last:start] not in ("", "\r\n")
            word = Word(letters, left, right, self.down * bottom - lift, size, after_space, start, is_bold, turns)
            if turns != self.turns:
                self.place_sideways(word)
            words.append(word)
            last = end
        self.objects = dict(zip(words, objects, strict=True))
        self.lengths = dict(zip(words, [end - start for start, end in spans], strict=True))
        return words

    def style_at(self, place: int, font: int) -> Style:
        (x, y), (a, b, c, d) = self.origin(place), (values[0] for values in self.matrices([place])[:4])
        name = font_name(font)
        # Bitmap fonts state a size that has nothing to do with their glyphs.
        least = abs(self.tops[place] - self.bottoms[place]) / 2
        size = max(abs(calls.character_size(self.handle, place)) * math.hypot(c, d), least)
        lift = self.down * self.bottoms[place] - (-y, x, y, -x)[self.turns]
        return Style(size, bool(BOLD.search(name)), turns_of(a, b), symbol_font(name), lift)

    def origin(self, place: int) -> tuple[float, float]:
        [x], [y] = calls.outputs(calls.character_origin, "d", [1, 1], 1, [self.handle], [place])
        return x, y

    def place_sideways(self, word: Word) -> None:
        """Along its own direction. Only spaces part its words, since the boxes of slanted letters overlap."""
        (x, y), ([a], [b], *_) = self.origin(word.order), self.matrices([word.order])
        length = math.hypot(a, b) or 1
        word.left, word.baseline = (x * a + y * b) / length, (x * b - y * a) / length
        word.right = word.left + len(word.text) * word.size

    def box_of(self, word: Word) -> tuple[float, float, float, float]:
        """In the file's own axes."""
        places = range(word.order, word.order + self.lengths[word])
        x0, y1, x1, y0 = calls.outputs(calls.character_box, "f", [4], len(places), repeat(self.handle), places)
        return min(x0), min(y0), max(x1), max(y1)

    def split(self, word: Word, cuts: list[float]) -> list[Word]:
        """The word in parts, where a cell's border or the end of a stroke runs through it."""
        places = range(word.order, word.order + self.lengths[word])
        if len(places) != len(word.text):
            return [word]
        parts: list[Word] = []
        for _, group in groupby(places, lambda n: sum(self.lefts[n] + self.rights[n] > 2 * cut for cut in cuts)):
            start, *rest = group
            end = start + len(rest) + 1
            text, left, right = (
                word.text[start - word.order : end - word.order],
                self.lefts[start],
                self.rights[end - 1],
            )
            part = replace(word, text=text, left=left, right=right, order=start)
            part.after_space = word.after_space and not parts
            self.objects[part], self.lengths[part] = self.objects[word], end - start
            parts.append(part)
        return parts

    def restore_doubled(self, words: list[Word], drawing: Drawing) -> None:
        """Where each letter is an object, PDFium takes the second of two italic f's for the first one's shadow."""
        for word, following in pairwise(words if len(drawing.objects) > 2 * len(words) else []):
            if "f" not in word.text or "ff" in word.text or len(word.text) != self.lengths[word]:
                continue
            place = word.text.index("f")
            layer = drawing.layers.get(calls.character_object(self.handle, word.order + place), len(drawing.objects))
            if len(pair := drawing.objects[layer : layer + 2]) < 2:
                continue
            boxes = zip(*calls.outputs(calls.object_bounds, "f", [1] * 4, 2, pair), strict=True)
            one, other = (turned(box, self.turns) for box in boxes)
            shift = other[0] - one[0]
            if 0.15 < shift / word.size < 0.6 and abs(other[2] - one[2] - shift) + abs(other[3] - one[3]) < 0.01:
                word.text, word.right = f"{word.text[:place]}f{word.text[place:]}", max(word.right, other[2])
                if word.text.endswith("f") and following.left < word.right - word.size / 10:
                    following.after_space = False


def turns_of(a: float, b: float) -> int:
    quarters = math.atan2(b, a) / (math.pi / 2)
    return round(quarters) % 4 if abs(quarters - round(quarters)) < 0.15 else SLANTED


def font_name(font: int) -> str:
    buffer = ctypes.create_string_buffer(200)
    raw.FPDFFont_GetBaseFontName(ctypes.cast(font, raw.FPDF_FONT), buffer, len(buffer))
    return buffer.value.decode("latin-1")


def whole(text: str) -> str:
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return GLYPH_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), paired)
