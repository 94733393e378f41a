"""A PDF, with each link's target after the words that it lies on."""

import ctypes
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from pypdfium2 import raw

from research.reading.parsers.pdf.document import read_pdf
from research.reading.parsers.pdf.shapes import Box, Page, turned
from research.reading.parsers.pdf.sight import Rows
from research.reading.types import Content

# An address is long enough to upset the rules of layout, so its number stands in for it meanwhile.
MARK = re.compile(r"⟦(\d+)⟧")
AROUND = re.compile(r"([(<]*)(.*?)([).,;:!?>”\"。，]*)$", re.S)
ASIDE = re.compile(r"\[(?:Header|Watermark|Recognised from a picture|Comment[^]]*)\].*|\[Footer\] ")


def pdf_as_markdown(data: bytes, name: str) -> Content:
    targets: dict[str, int] = {}
    content = read_pdf(data, name, annotate=partial(mark_links, targets))
    written = {str(number): f"[](<{target}>)" for target, number in targets.items()}
    text = MARK.sub(lambda mark: written.get(mark[1], mark[0]), ASIDE.sub("", content.text))
    return Content(title=content.title, text=text.replace("\n", "\n\n"), warnings=content.warnings)


def mark_links(targets: dict[str, int], document: Any, pages: list[Page]) -> None:
    for index, page in enumerate(pages):
        rows = Rows(page.words)
        for box, target in links_on(document, index) if page.words else ():
            if not (words := sorted(rows.inside(turned(box, page.turns)), key=lambda word: word.order)):
                continue
            opening, text, closing = AROUND.findall(words[-1].text)[0]
            # A printed address may be broken over lines, and only the link has it whole.
            is_address = len(words) == 1 and text in target and (not text.isalpha() or target.endswith(f"-{text}"))
            number = targets.setdefault(target, len(targets))
            words[-1].text = f"{opening}{'' if is_address else text}⟦{number}⟧{closing}"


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
