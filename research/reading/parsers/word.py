"""DOCX."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from research.reading.parsers.builder import Builder
from research.reading.tables.grids import Merged, Row
from research.reading.types import Content

PARAGRAPH, TABLE, ROW, CELL, TEXT, VALUE = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t", "w:val"))
MARKS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-", PARAGRAPH: " "}
# Tracked changes count as accepted, and a text box is stored twice.
SKIPPED = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}


def read_word(data: bytes, name: str) -> Content:
    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    builder, title = Builder(name), ""
    for part in (document.element.body, *notes(document)):
        for block in nearest(part, PARAGRAPH, TABLE):
            if block.tag == TABLE:
                builder.add_table(table_rows(block))
                continue
            style, text = styles.get(block.style, ""), text_of(block)
            if not title and (style == "title" or (style == "heading 1" and not builder.lines)):
                title = text
            builder.add(text, "# " if style.startswith(("heading", "title")) else "")
    stated = document.core_properties.title
    return builder.content(title or ("" if stated == "Word Document" else stated))


def notes(document: Document) -> Iterator[Any]:
    for relation in document.part.rels.values():
        if relation.reltype.endswith(("/footnotes", "/endnotes")):
            yield parse_xml(relation.target_part.blob)


def nearest(element: Any, *tags: str) -> Iterator[Any]:
    """Word wraps content in controls, links and revisions; python-docx's own lists skip what is wrapped."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in SKIPPED:
            yield from nearest(child, *tags)


def text_of(element: Any) -> str:
    parts = []
    for found in nearest(element, TEXT, *MARKS):
        if found.tag != TEXT:
            parts.append(MARKS[found.tag] + text_of(found))
        elif parts and parts[-1][-1:].isdigit() and is_raised_number(found):
            parts.append(f"^{found.text}")
        else:
            parts.append(found.text or "")
    return "".join(parts)


def is_raised_number(text: Any) -> bool:
    raised = text.getparent().find(f"{qn('w:rPr')}/{qn('w:vertAlign')}[@{VALUE}='superscript']")
    return raised is not None and bool(re.match(r"[-−]?\d", text.text or ""))


def table_rows(table: Any) -> list[Row]:
    rows: list[Row] = []
    for element in nearest(table, ROW):
        row: Row = [""] * element.grid_before
        for cell in nearest(element, CELL):
            continues = cell.vMerge == "continue" and rows and len(row) < len(rows[-1])
            text = rows[-1][len(row)] if continues else text_of(cell)
            row += [Merged(text)] * cell.grid_span if cell.grid_span > 1 else [text]
        rows.append(row)
    return rows
