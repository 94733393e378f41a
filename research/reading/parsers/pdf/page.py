"""One page of a PDF as a reader sees it."""

import ctypes
import re
import zlib
from typing import Any

from pypdfium2 import raw

from research.reading.parsers.pdf import calls
from research.reading.parsers.pdf.annotations import Annotations
from research.reading.parsers.pdf.drawing import Drawing
from research.reading.parsers.pdf.fractions import with_fractions
from research.reading.parsers.pdf.shapes import Box, Page, Rule, Word, area, around, merged, overlap, turned
from research.reading.parsers.pdf.sight import Rows, hidden_words, unstruck
from research.reading.parsers.pdf.words import Characters

UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Shares of a page: pictures that may hold a table or a clause, and pictures that are the page.
LARGE, WHOLE = 0.12, 0.6
# As many as a scanner, a fax machine or a court stamps on a page.
STAMP_WORDS = 60
# So many shapes of a letter's size, on a page without text, are letters.
OUTLINES = 60


def read_page(source: Any) -> Page:
    text_page = source.get_textpage()
    characters = Characters(text_page)
    turns = characters.turns if characters.text.strip() else source.get_rotation() // 90
    drawing, words = Drawing(source, turns), characters.words()
    annotations = Annotations(source, drawing)
    page = Page(turned(source.get_bbox(), turns), turns=turns)
    page.horizontals, page.verticals = merged(drawing.horizontals), merged(drawing.verticals)
    characters.restore_doubled(words, drawing)
    pictures = [(box, p.picture) for p in drawing.patches if p.picture and area(box := overlap(p.box, page.box))]
    share = sum(area(box) for box, _ in pictures) / (area(page.box) or 1)
    hidden = hidden_words(source, characters, words, drawing, page.box)
    if share > WHOLE and len(words) - len(hidden) < min(STAMP_WORDS, len(hidden)):
        # A scan that was made searchable has its text unseen, on or under the picture.
        page.is_recognised, hidden = True, blacked_out(words, drawing)
    words = [word for word in words if word not in hidden]
    if is_garbled := len(UNMAPPED.findall(characters.text)) > len(characters.text) / 3:
        words = []
    page.sideways = [word for word in words if word.turns != turns]
    words = at_borders(characters, [word for word in words if word.turns == turns], page.verticals)
    page.comments = annotations.comments(words)
    words = unstruck(characters, words, drawing.horizontals + annotations.strikes)
    page.words = annotations.filled(with_fractions(words, page.horizontals), hidden)
    if not page.is_recognised:
        is_drawn = bool(pictures) or len(drawing.small) > OUTLINES
        page.is_scan = is_garbled or (is_drawn and len(words) < 3) or (share > WHOLE and len(words) < STAMP_WORDS)
        page.pictures = bare_pictures(pictures, page) if share > LARGE else None
    text_page.close()
    return page


def render(source: Any, page: Page, pixels: int, *, with_forms: bool = True) -> tuple[Any, float]:
    """The page with its text upright and `pixels` along its longer side, and how many of them make a point."""
    scale = pixels / max(page.box[2] - page.box[0], page.box[3] - page.box[1])
    turn = (90 * page.turns - source.get_rotation()) % 360
    return source.render(scale=scale, rotation=turn, may_draw_forms=with_forms).to_pil(), scale


def blacked_out(words: list[Word], drawing: Drawing) -> set[Word]:
    rows = Rows(words)
    scan = max((patch for patch in drawing.patches if patch.picture), key=lambda patch: area(patch.box))
    covers = [patch for patch in drawing.patches if not patch.picture and scan.layer < patch.layer]
    return {word for patch in covers if not 60 < patch.brightness < 250 for word in rows.inside(patch.box)}


def at_borders(characters: Characters, words: list[Word], borders: list[Rule]) -> list[Word]:
    """The texts of two cells may touch. A line that runs through many words is taken out of `borders`."""
    rows = Rows(words if borders else [])
    cuts: dict[Word, list[float]] = {}
    for border in list(borders):
        beside = rows.between(border.start + 2, border.end + 2)
        crossed = [word for word in beside if word.left + 1 < border.at < word.right - 1]
        if len(crossed) > max(2, len({word.baseline for word in beside}) / 3):
            borders.remove(border)
            continue
        for word in crossed:
            cuts.setdefault(word, []).append(border.at)
    return [part for word in words for part in (characters.split(word, cuts[word]) if word in cuts else [word])]


def bare_pictures(pictures: list[tuple[Box, int]], page: Page) -> tuple[Box, int] | None:
    """A picture with much text on it is a background. Scanners may cut a page into strips, which count as one."""
    rows, width = Rows(page.words), page.box[2] - page.box[0]
    bare = [
        (box, item) for box, item in pictures if box[2] - box[0] > width / 4 and len(rows.inside(box)) < STAMP_WORDS
    ]
    if sum(area(box) for box, _ in bare) <= LARGE * area(page.box):
        return None
    return around([box for box, _ in bare]), sum(checksum(item) for _, item in bare)


def checksum(picture: int) -> int:
    data = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(calls.typed(picture), None, 0))
    raw.FPDFImageObj_GetImageDataRaw(calls.typed(picture), data, len(data))
    return zlib.crc32(data)
