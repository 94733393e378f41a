"""Pages that are pictures, or hold some: read them if the `ocr` extra is there, or say that they were not read."""

import re
from collections import defaultdict
from itertools import groupby, repeat
from typing import Any

from pypdfium2 import raw

from research.messages import counted, msg, series
from research.reading.formats import ADD_OCR, can_recognise
from research.reading.parsers.pdf import calls
from research.reading.parsers.pdf.page import render
from research.reading.parsers.pdf.recognition import PIXELS, recognise
from research.reading.parsers.pdf.scanned_rules import rules_in
from research.reading.parsers.pdf.shapes import Page, Rule, merged
from research.reading.text import listed
from research.reading.types import Content

# A dense page takes about ten seconds. A run does not wait long for one page of the web among many.
MAX_SCANS, MAX_SCANS_ON_WEB = 100, 3
MAX_LISTED = 20


def read_scans(document: Any, pages: list[Page], limit: int) -> None:
    forget_backgrounds(pages)
    waiting = [index for index, page in enumerate(pages) if page.is_scan or page.pictures]
    for index in sorted(waiting, key=lambda index: not pages[index].is_scan)[: limit * can_recognise()]:
        source = document[index]
        read_scan(source, pages[index])
        source.close()


def forget_backgrounds(pages: list[Page]) -> None:
    """The same picture under different texts is a slide's or a letter's design."""
    texts: dict[int, set[str]] = defaultdict(set)
    for page in pages:
        if page.pictures and page.words:
            texts[page.pictures[1]].add(re.sub(r"\d", "", "".join(word.text for word in page.words)))
    for page in pages:
        if page.pictures and page.words and len(texts[page.pictures[1]]) > 1:
            page.is_scan, page.pictures = False, None


def read_scan(source: Any, page: Page) -> None:
    if page.words:
        switch_off_text(source)
    left, top, *_ = box = page.pictures[0] if page.pictures and not page.is_scan else page.box
    whole, scale = render(source, page, PIXELS, with_forms=False)
    words, straight = recognise(whole.crop(page.in_pixels(box, scale)), scale)
    across, down = rules_in(straight, scale)
    page.horizontals = merged(page.horizontals + [Rule(r.at + top, r.start + left, r.end + left) for r in across])
    page.verticals = merged(page.verticals + [Rule(r.at + left, r.start + top, r.end + top) for r in down])
    place = max((n + 1 for n, word in enumerate(page.words) if word.baseline < top + 40), default=0)
    for word in words:
        word.left, word.right, word.baseline = word.left + left, word.right + left, word.baseline + top
    page.words[place:place] = words
    for order, word in enumerate(page.words):
        word.order = order
    page.is_recognised, page.is_scan, page.pictures = bool(words), False, None


def switch_off_text(source: Any) -> None:
    """What the file has as text is known already, and exactly."""
    text = source.get_textpage()
    for item in set(map(calls.character_object, repeat(calls.address(text.raw)), range(text.count_chars()))) - {None}:
        raw.FPDFPageObj_SetIsActive(calls.typed(item), False)
    text.close()


def account_for(content: Content, pages: list[Page], damaged: list[int], name: str, limit: int) -> None:
    numbered = list(enumerate(pages, 1))
    content.recognised_pages = [number for number, page in numbered if page.is_recognised]
    content.unread_pages = [number for number, page in numbered if page.is_scan]
    content.unread_pictures = [number for number, page in numbered if page.pictures and not page.is_scan]
    notes = []
    if scans := content.unread_pages:
        notes += [
            counted(
                "In %(name)s, page %(pages)s is a scan or a picture, and was not read.",
                "In %(name)s, pages %(pages)s are scans or pictures, and were not read.",
                len(scans),
                name=name,
                pages=page_ranges(scans),
            )
        ]
    if pictures := content.unread_pictures:
        notes += [
            counted(
                "In %(name)s, the pictures on page %(pages)s were not read.",
                "In %(name)s, the pictures on pages %(pages)s were not read.",
                len(pictures),
                name=name,
                pages=page_ranges(pictures),
            )
        ]
    if notes:
        too_many = msg("Text is recognised on at most %(limit)s pages of a file. Split it.", limit=limit)
        content.warnings.append(series([*notes, too_many if can_recognise() else ADD_OCR]))
    if damaged:
        content.unread_pages = sorted(scans + damaged)
        content.warnings.append(
            msg(
                "In %(name)s, these pages are damaged and were not read: %(pages)s.",
                name=name,
                pages=page_ranges(damaged),
            )
        )
    if recognised := content.recognised_pages:
        content.warnings.append(
            counted(
                "In %(name)s, text on page %(pages)s was recognised from a picture, and may hold misread characters.",
                "In %(name)s, text on pages %(pages)s was recognised from pictures, and may hold misread characters.",
                len(recognised),
                name=name,
                pages=page_ranges(recognised),
            )
        )


def page_ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    names = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return listed(names, MAX_LISTED)
