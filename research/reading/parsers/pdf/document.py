"""A PDF as paragraphs and table rows, with the place where each page begins."""

import re
from itertools import groupby
from typing import Any

import pypdfium2

from research.messages import msg
from research.reading.parsers.builder import Builder
from research.reading.parsers.pdf.aligned import find_aligned_tables
from research.reading.parsers.pdf.breaks import Block, mend_breaks
from research.reading.parsers.pdf.lines import Line, body_size, lines_of, untangle_columns, without_running_heads
from research.reading.parsers.pdf.paragraphs import Joiner, Paragraph, paragraphs_of
from research.reading.parsers.pdf.ruled import PageTable, are_new_heads, take_ruled_tables
from research.reading.parsers.pdf.words import Page, read_page
from research.reading.tables.grids import Grid, find_heads, is_banner
from research.reading.text import UNSPACED, one_line
from research.reading.types import Content, Unreadable

MAX_PAGES = 2000
PLACEHOLDER_TITLE = re.compile(r"^(untitled|microsoft |powerpoint|slide \d|document\d*$|\W*$)|\.\w{2,4}$", re.I)
UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read_pdf(data: bytes, name: str) -> Content:
    document = open_pdf(data)
    pages, scanned = read_pages(document)
    ruled = [take_ruled_tables(page) for page in pages]
    lines = without_running_heads(pages, [[line for line in lines_of(page.words) if line.text] for page in pages])
    joiner, size = Joiner(line for page in lines for line in page), body_size(lines)
    blocks = [page_blocks(*parts, joiner) for parts in zip(pages, lines, ruled, strict=True)]
    title = find_title(document, blocks[0], size)
    builder = Builder(name)
    carried = mend_breaks(blocks, joiner)
    starts = write_pages(builder, blocks, size)
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + (" and more" if len(scanned) > 10 else "")
        builder.warnings.append(f"In {name}, pages that are only pictures were not read: {listed}.")
    content = builder.content(title)
    content.page_starts = [start - moved for start, moved in zip(starts, carried, strict=True)]
    return content


def open_pdf(data: bytes) -> Any:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable(msg("The file is locked with a password. Save a copy without one.")) from error
        raise Unreadable("The PDF is damaged or incomplete. Download or save it again.") from error
    if len(document) > MAX_PAGES:
        raise Unreadable(f"The PDF has {len(document):,} pages; the limit is {MAX_PAGES:,}. Split it.")
    return document


def read_pages(document: Any) -> tuple[list[Page], list[int]]:
    pages, scanned = [], []
    for number, source in enumerate(document, 1):
        pages.append(page := read_page(source))
        if len(page.words) < 3 and any(source.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
            scanned.append(number)
        source.close()
    text = "".join(word.text for page in pages for word in page.words)
    if not text:
        raise Unreadable("The PDF has no text, only scanned pages or pictures. Run text recognition (OCR) on it.")
    if len(UNMAPPED.findall(text)) > len(text) / 3:
        raise Unreadable("The PDF's fonts do not say which letters they show. Run text recognition (OCR) on it.")
    return pages, scanned


def page_blocks(page: Page, lines: list[Line], ruled: list[PageTable], joiner: Joiner) -> list[Block]:
    items = list(find_aligned_tables(untangle_columns(lines), page.horizontals))
    for table in ruled:
        items.insert(next((n for n, item in enumerate(items) if item.order > table.order), len(items)), table)
    blocks: list[Block] = []
    for _, group in groupby(items, key=type):
        run = list(group)
        blocks += paragraphs_of([item for item in run if isinstance(item, Line) and item.text], joiner)
        blocks += [item for item in run if isinstance(item, PageTable)]
    return blocks + [Paragraph(line.text, 0) for line in lines_of(page.sideways) if line.text]


def find_title(document: Any, first_page: list[Block], size: float) -> str:
    stated = one_line(document.get_metadata_value("Title"))
    if not PLACEHOLDER_TITLE.search(stated):
        return stated
    if first_page and isinstance(table := first_page[0], PageTable) and is_banner(table.rows[0]):
        return str(table.rows[0][0])
    paragraphs = [block for block in first_page[:6] if isinstance(block, Paragraph)]
    largest = max((paragraph.size for paragraph in paragraphs), default=0)
    parts = [paragraph.text for paragraph in paragraphs if paragraph.size > max(0.85 * largest, 1.2 * size)]
    title = " ".join(parts[:2] if UNSPACED.search("".join(parts)) else parts[:1])
    return title if len(title) < 200 else ""


def write_pages(builder: Builder, pages: list[list[Block]], size: float) -> list[int]:
    grids: list[Grid] = []
    starts, length, ends_in_table = [], 0, False
    for blocks in pages:
        starts.append(length)
        for index, block in enumerate(blocks):
            if isinstance(block, Paragraph):
                lines = [f"# {block.text}" if block.is_heading(size) else block.text]
            else:
                lines = table_lines(block, grids, may_continue=ends_in_table and index == 0)
            builder.lines += lines
            length += sum(len(line) + 1 for line in lines)
        ends_in_table = bool(blocks) and isinstance(blocks[-1], PageTable)
    for grid in grids:
        builder.keep_table(grid)
    return starts


def table_lines(table: PageTable, grids: list[Grid], *, may_continue: bool) -> list[str]:
    """A table that goes on from the page before takes that one's heads."""
    grid = find_heads(table.rows)
    if may_continue and len(grids[-1].heads) == len(table.rows[0]) and grids[-1].body:
        last = grids[-1]
        is_repeated = grid.heads == last.heads
        if is_repeated or not are_new_heads(table.rows[0], last.body[-1]):
            rows = grid.body if is_repeated else table.rows
            last.body += rows
            return Grid([], last.heads, rows).lines() if rows else []
    grids.append(grid)
    return grid.lines()
