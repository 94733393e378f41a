"""A page of a PDF as a picture, with a passage highlighted."""

import io
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from PIL import Image, ImageChops, ImageDraw

from research.reading.formats import can_recognise, detect_format
from research.reading.parsers.pdf.document import open_pdf
from research.reading.parsers.pdf.page import read_page, render
from research.reading.parsers.pdf.pictures import as_pdf
from research.reading.parsers.pdf.recognition import PIXELS, upright
from research.reading.parsers.pdf.shapes import Box, around
from research.reading.text import UNSPACED

YELLOW = (255, 232, 130)
TOKEN = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\W_])+")
# Our text repeats a table's heads in each of its rows, and the page does not.
HEAD = re.compile(r"(?:^(?=.* \| )|(?<= \| ))[^|\n]*?: ", re.M)
# Our text may have the page's parts in another order, and one comparison finds only those that keep theirs.
ROUNDS = 4

# A word, and where it is in the picture.
Placed = tuple[str, Box]


def draw_page(data: bytes, number: int, text: str, start: int, end: int, is_recognised: bool) -> bytes:
    """`text` is ours of that page, and the passage goes from `start` to `end` in it."""
    document = open_pdf(as_pdf(data) if detect_format("", data) == "picture" else data)
    source = document[number - 1]
    page = read_page(source)
    picture, scale = render(source, page, PIXELS)
    if is_recognised and not page.is_recognised and can_recognise():
        picture, lines = upright(picture)
        words = [(word, around([(*p, *p) for p in corners])) for *_, parts in lines for word, _, corners in parts or []]
    else:
        words = [(word.text, page.in_pixels(word.box, scale)) for word in page.words]
    saved = io.BytesIO()
    highlighted(picture.convert("RGB"), passage_boxes(words, text, range(start, end))).save(saved, "WEBP", method=1)
    return saved.getvalue()


def passage_boxes(words: list[Placed], text: str, passage: range) -> list[Box]:
    """The whole page is compared, since a passage's words and figures may stand on it several times."""
    ours = list(TOKEN.finditer(HEAD.sub(lambda head: " " * len(head[0]), text)))
    printed = [token for word in words for token in tokens_of(*word)]
    pairs = matches([token[0] for token in ours], [token for token, _ in printed])
    chosen = sorted(place for n, place in pairs if ours[n].start() in passage)
    # A word that a line's end cut in two has no match.
    own = {token[0] for token in ours if token.start() in passage}
    gaps = [(a + 1, a + 2) for a, b in pairwise(chosen) if b - a == 3]
    cut = [place for gap in gaps if "".join(printed[n][0] for n in gap) in own for place in gap]
    return [printed[place][1] for place in sorted(chosen + cut)]


def tokens_of(word: str, box: Box) -> Iterator[Placed]:
    """Chinese has no spaces, so a passage may begin in the middle of what is a word here."""
    left, top, right, bottom = box
    for token in TOKEN.finditer(word):
        start, end = (n / len(word) for n in token.span()) if UNSPACED.search(word) else (0, 1)
        yield token[0], (left + start * (right - left), top, left + end * (right - left), bottom)


def matches(ours: list[str], printed: list[str]) -> list[tuple[int, int]]:
    found: dict[int, int] = {}
    for _ in range(ROUNDS):
        taken = set(found.values())
        a, b = [n for n in range(len(ours)) if n not in found], [n for n in range(len(printed)) if n not in taken]
        matcher = SequenceMatcher(None, [ours[n] for n in a], [printed[n] for n in b], autojunk=False)
        for i, j, size in matcher.get_matching_blocks():
            # Once the first round has taken its part, a lone word would match by chance.
            if size > 1 or not taken:
                found |= zip(a[i : i + size], b[j : j + size], strict=True)
    return list(found.items())


def highlighted(picture: Any, boxes: list[Box]) -> Any:
    marker = Image.new("RGB", picture.size, "white")
    for before, box in pairwise(boxes[:1] + boxes):
        height = box[3] - box[1]
        is_next = abs(before[3] - box[3]) < height / 2 and box[0] - before[0] > 0 and box[0] - before[2] < 2 * height
        left, top, right, bottom = around([before, box] if is_next else [box])
        ImageDraw.Draw(marker).rectangle((left - 3, top - 3, right + 3, bottom + 3), YELLOW)
    return ImageChops.multiply(picture, marker)
