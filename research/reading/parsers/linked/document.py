"""A word processor's file, with its links and footnotes."""

import anydoc

from research.reading.parsers.documents.document import PREPARE
from research.reading.parsers.documents.package import Package
from research.reading.parsers.documents.writer import ASIDES, Writer
from research.reading.parsers.office import is_archive, read_office
from research.reading.types import Content


def document_as_markdown(data: bytes, name: str) -> Content | None:
    """None for a workbook, slides or an archive."""
    if is_archive(data):
        return None
    # It refuses what is locked or damaged, and knows the title and what is left out.
    content = read_office(data, name)
    kind = anydoc.format_from_bytes(data)
    if kind in ("docx", "odt"):
        PREPARE[kind](package := Package(data))
        data = package.saved()
    elif kind not in ("doc", "rtf"):
        return None
    # Headers and comments are not the report's own words.
    lines = ASIDES.sub("", anydoc.to_markdown_bytes(data, kind, ocr="reject")).split("\n")
    return Content(title=content.title, text="\n".join(map(Writer(name).resolved, lines)), warnings=content.warnings)
