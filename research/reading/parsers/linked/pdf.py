"""A PDF, with each link's target after the words that it lies on."""

import ctypes
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from research.reading.parsers.pdf.document import read_pdf
from research.reading.parsers.pdf.lines import shift
from research.reading.parsers.pdf.shapes import Box, Page, Word, turned
from research.reading.parsers.pdf.sight import Rows
from research.reading.types import Content

# An address is long enough to upset the rules of layout, so its number stands in for it meanwhile.
MARK = re.compile(r"⟦(\d+)⟧")
AROUND = re.compile(r"([(<]*)(.*?)([).,;:!?>”\"。，]*)$", re.S)
STOPS, NOTE = tuple(".,;:”’"), re.compile(r"\d{1,3}(?:[,–-]\d{1,3})*")
ADDRESS = re.compile(r"https?://|\b10\.\d{4,9}/")
ASIDE = re.compile(r"\[(?:Header|Watermark|Recognised from a picture|Comment[^]]*)\].*|\[Footer\] ")


def pdf_as_markdown(data: bytes, name: str) -> Content:
    targets: dict[str, int] = {}
    content = read_pdf(data, name, annotate=partial(mark_citations, targets))
    written = {str(number): f"[](<{target}>)" for target, number in targets.items()}
    text = MARK.sub(lambda mark: written.get(mark[1], mark[0]), ASIDE.sub("", content.text))
    return Content(title=content.title, text=text.replace("\n", "\n\n"), warnings=content.warnings)


def mark_citations(targets: dict[str, int], document: Any, pages: list[Page]) -> None:
    for index, page in enumerate(pages):
        bracket_notes(page.words)
        rows = Rows(page.words)
        for box, target in links_on(document, index) if page.words else ():
            if words := sorted(rows.inside(turned(box, page.turns)), key=lambda word: word.order):
                mark_link(words, target, f"⟦{targets.setdefault(target, len(targets))}⟧")
        page.words = with_whole_addresses(page.words)


def bracket_notes(words: list[Word]) -> None:
    """A raised number after a stop would be left out, lest it pass for a figure."""
    for before, word in pairwise(words):
        if before.text.endswith(STOPS) and NOTE.fullmatch(word.text) and shift(word, before.size, before.baseline) > 0:
            word.text = f"[{word.text}]"


def mark_link(words: list[Word], target: str, mark: str) -> None:
    opening, text, closing = AROUND.findall(words[-1].text)[0]
    # A printed address may be broken over lines, and only the link has it whole.
    is_address = text in target and (re.search(r"[/.]\w", text) or target.endswith((f"-{text}", f"/{text}")))
    if re.fullmatch(r"\[\d+\]", text):
        words[-1].text = f"{opening}[{mark}]{closing}"
    else:
        words[-1].text = f"{opening}{'' if is_address and len(words) == 1 else text}{mark}{closing}"


def with_whole_addresses(words: list[Word]) -> list[Word]:
    """One that is no link and runs over a line's end would be cut there, or lose its hyphen."""
    kept = words[:1]
    for before, word in pairwise(words):
        start, rest = kept[-1].text, word.text
        is_wrapped = word.left < before.left and word.baseline > before.baseline + before.size / 2
        goes_on = start.endswith(("-", "_", "=")) or re.match(r"(?!https?:)[\w%.]*[/_=]|[a-z\d][\w.]*-", rest)
        if is_wrapped and ADDRESS.search(start) and (goes_on or (start[-1] == "/" and re.match(r"[a-z]|\d\w", rest))):
            kept[-1].text += rest
        else:
            kept.append(word)
    return kept


def links_on(document: Any, index: int) -> Iterator[tuple[Box, str]]:
    page, place, link, rect = document[index], ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, place, link):
        action = raw.FPDFLink_GetAction(link)
        if action and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI and raw.FPDFLink_GetAnnotRect(link, rect):
            target = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0))
            raw.FPDFAction_GetURIPath(document, action, target, len(target))
            box = rect.left, min(rect.bottom, rect.top), rect.right, max(rect.bottom, rect.top)
            yield box, target.value.decode(errors="replace")
    page.close()
