"""Documents, slides and spreadsheets, told apart by what is inside."""

import io
import zipfile

import anydoc

from research.messages import msg
from research.reading.formats import COMPOUND_FILE, LOCKED, SUPPORTED, ZIP
from research.reading.types import Content, Unreadable

MAX_UNPACKED_BYTES = 200 * 1024 * 1024
TOO_LARGE = msg("Unpacked, the file is larger than the limit of %(limit)s MB.", limit=MAX_UNPACKED_BYTES // 2**20)
PACKAGE_PARTS = {"[Content_Types].xml", "mimetype", "META-INF/container.xml", "word/document.xml", "xl/workbook.xml"}


def read_office(data: bytes, name: str) -> Content:
    if is_locked(data):
        raise Unreadable(LOCKED)
    kind = anydoc.format_from_bytes(data)
    if kind in ("xlsx", "ods"):
        from research.reading.parsers.sheets.workbook import read_sheets

        return read_sheets(data, name)
    if kind is None:
        raise Unreadable(
            msg("The file is damaged, or of a kind that cannot be read. Save it as %(supported)s.", supported=SUPPORTED)
        )

    from research.reading.parsers.documents.document import read_document

    try:
        return read_document(data, name, kind)
    except anydoc.EncryptedError as error:
        raise Unreadable(LOCKED) from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(msg("It has too many parts, or they are nested too deeply to be read.")) from error


def is_archive(data: bytes) -> bool:
    """A ZIP of files, not of one document's parts."""
    return data.startswith(ZIP) and PACKAGE_PARTS.isdisjoint(zipfile.ZipFile(io.BytesIO(data)).namelist())


def is_locked(data: bytes) -> bool:
    if not data.startswith(ZIP):
        return data.startswith(COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data
    names, archive = part_names(data), zipfile.ZipFile(io.BytesIO(data))
    if "META-INF/rights.xml" in names and "META-INF/encryption.xml" in names:
        raise Unreadable(msg("The book is locked against copying (DRM). Use a copy without that lock."))
    return "META-INF/manifest.xml" in names and b":encryption-data" in archive.read("META-INF/manifest.xml")


def part_names(data: bytes) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(TOO_LARGE)
        return archive.namelist()
