"""A PDF as paragraphs and table rows, with the place where each page begins."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import pypdfium2

from research.messages import msg, series
from research.reading.formats import ADD_OCR, LOCKED, can_recognise
from research.reading.parsers.builder import Builder
from research.reading.parsers.pdf.aligned import find_aligned_tables
from research.reading.parsers.pdf.breaks import Block, mend_breaks
from research.reading.parsers.pdf.columns import gathered
from research.reading.parsers.pdf.details import find_authors, find_date, find_title
from research.reading.parsers.pdf.lines import Line, body_size, lines_of, untangle_columns, without_leaders
from research.reading.parsers.pdf.margins import Margins, take_margins
from research.reading.parsers.pdf.page import read_page
from research.reading.parsers.pdf.paragraphs import Joiner, Paragraph, paragraphs_of
from research.reading.parsers.pdf.pictures import as_pdf
from research.reading.parsers.pdf.ruled import take_ruled_tables
from research.reading.parsers.pdf.scans import MAX_SCANS, MAX_SCANS_ON_WEB, account_for, read_scans
from research.reading.parsers.pdf.shapes import Page
from research.reading.parsers.pdf.tables import PageTable, table_lines
from research.reading.parsers.pdf.words import SLANTED
from research.reading.tables.grids import Grid
from research.reading.text import one_line
from research.reading.types import Content, Unreadable

MAX_PAGES = 2000
# Slanted type that is smaller than this, in points, is more likely a chart's label.
WATERMARK = 20
RECOGNISED = "[Recognised from a picture]"


def read_pdf(
    data: bytes, name: str, *, is_from_web: bool = False, annotate: Callable[[Any, list[Page]], None] | None = None
) -> Content:
    """`annotate` may change the pages' words before they are laid out."""
    document, limit = open_pdf(data), MAX_SCANS_ON_WEB if is_from_web else MAX_SCANS
    pages, damaged = read_pages(document)
    read_scans(document, pages, limit)
    if annotate:
        annotate(document, pages)
    if any(page.is_scan for page in pages) and not any(page.words for page in pages) and not can_recognise():
        raise Unreadable(series([msg("The PDF has no text, only scanned pages or pictures."), ADD_OCR]))
    ruled = [take_ruled_tables(page) for page in pages]
    lines = [[line for line in lines_of(without_leaders(page.words)) if line.text] for page in pages]
    margins = take_margins(pages, lines)
    joiner, size = Joiner(line for page in lines for line in page), body_size(lines)
    blocks = [page_blocks(*parts, joiner) for parts in zip(pages, lines, ruled, strict=True)]
    stated = document.get_metadata_dict()
    title = find_title(stated, blocks[0], size)
    add_asides(blocks, pages, margins)
    carried = mend_breaks(blocks, joiner)
    builder = Builder(name)
    starts = write_pages(builder, blocks, size)
    content = builder.content(title)
    content.page_starts = [start - moved for start, moved in zip(starts, carried, strict=True)]
    content.page_labels = page_labels(document, margins)
    first_page = content.text[: starts[1] if len(starts) > 1 else None]
    content.authors, content.published = find_authors(stated, first_page), find_date(stated, first_page)
    account_for(content, pages, damaged, name, limit)
    return content


def read_picture(data: bytes, name: str) -> Content:
    if not can_recognise():
        raise Unreadable(series([msg("The file is a picture."), ADD_OCR]))
    content = read_pdf(as_pdf(data), name)
    if not content.text:
        raise Unreadable(msg("No text was found in the picture."))
    return content


def open_pdf(data: bytes) -> Any:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable(LOCKED) from error
        raise Unreadable(msg("The PDF is damaged or incomplete. Download or save it again.")) from error
    if len(document) > MAX_PAGES:
        sizes = {"pages": f"{len(document):,}", "limit": f"{MAX_PAGES:,}"}
        raise Unreadable(msg("The PDF has %(pages)s pages; the limit is %(limit)s. Split it.", **sizes))
    if document.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL:
        raise Unreadable(msg("The PDF is a form that only Adobe's programs show. Print it to a new PDF there."))
    document.init_forms()
    return document


def read_pages(document: Any) -> tuple[list[Page], list[int]]:
    """With the numbers of those that are damaged, each of which is left empty."""
    pages, damaged = [], []
    for index in range(len(document)):
        try:
            source = document[index]
        except pypdfium2.PdfiumError:
            pages.append(Page((0, 0, 1, 1)))
            damaged.append(index + 1)
            continue
        pages.append(read_page(source))
        source.close()
    if len(damaged) == len(pages):
        raise Unreadable(msg("The PDF is damaged or incomplete. Download or save it again."))
    return pages, damaged


def page_labels(document: Any, margins: list[Margins]) -> list[str]:
    labels = [page.number or one_line(document.get_page_label(index))[:20] for index, page in enumerate(margins)]
    return labels if any(label not in ("", str(number)) for number, label in enumerate(labels, 1)) else []


def page_blocks(page: Page, lines: list[Line], ruled: list[PageTable], joiner: Joiner) -> list[Block]:
    items = find_aligned_tables(gathered(untangle_columns(lines)), page.horizontals)
    for table in ruled:
        items.insert(next((n for n, item in enumerate(items) if item.order > table.order), len(items)), table)
    blocks: list[Block] = []
    for _, group in groupby(items, key=type):
        run = list(group)
        blocks += paragraphs_of([item for item in run if isinstance(item, Line) and item.text], joiner)
        blocks += [item for item in run if isinstance(item, PageTable)]
    return blocks


def add_asides(blocks: list[list[Block]], pages: list[Page], margins: list[Margins]) -> None:
    """What is on a page but not in the flow of its text. A running head is given where it begins or changes."""
    for index, (page, own) in enumerate(zip(pages, margins, strict=True)):
        before = margins[max(index - 2, 0) : index]
        above = [RECOGNISED] * page.is_recognised
        below = [*(sideways(line) for line in lines_of(page.sideways) if line.text), *page.comments]
        if own.header and own.header not in (other.header for other in before):
            above.append(f"[Header] {own.header}")
        if own.footer and own.footer not in (other.footer for other in before):
            below.append(f"[Footer] {own.footer}")
        blocks[index] = [*(Paragraph(text) for text in above), *blocks[index], *(Paragraph(text) for text in below)]


def sideways(line: Line) -> str:
    return f"[Watermark] {line.text}" if line.words[0].turns == SLANTED and line.size > WATERMARK else line.text


def write_pages(builder: Builder, pages: list[list[Block]], size: float) -> list[int]:
    grids: list[Grid] = []
    starts, length, is_in_table = [], 0, False
    for blocks in pages:
        starts.append(length)
        flow = [block for block in blocks if isinstance(block, PageTable) or block.size]
        # A section's name or "continued" may stand above the rest of a table.
        opening = next((block for block in flow[:4] if isinstance(block, PageTable) or not block.is_label()), None)
        for block in blocks:
            if isinstance(block, Paragraph):
                lines = [f"# {block.text}" if block.size and block.is_heading(size) else block.text]
            else:
                lines = table_lines(block, grids, may_continue=is_in_table and block is opening)
            builder.lines += lines
            length += sum(len(line) + 1 for line in lines)
        is_in_table = bool(flow) and isinstance(flow[-1], PageTable)
    for grid in grids:
        builder.keep_table(grid)
    return starts
