"""Word documents and spreadsheets, told apart by what is inside."""

import io
import zipfile

from research.messages import msg
from research.reading.formats import SUPPORTED, ZIP
from research.reading.types import Content, Unreadable

MAX_UNPACKED_BYTES = 200 * 1024 * 1024
OTHER_KIND = msg("This kind of file cannot be read. Save it as %(supported)s.", supported=SUPPORTED)


def read_office(data: bytes, name: str) -> Content:
    if data.startswith(ZIP):
        parts = part_names(data)
        if any(part.startswith("word/") for part in parts):
            from research.reading.parsers.word import read_word

            return read_word(data, name)
        if not any(part.startswith("xl/") for part in parts) and b"opendocument.spreadsheet" not in data[:200]:
            raise Unreadable(OTHER_KIND)
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable(msg("The file is locked with a password. Save a copy without one."))
    elif "Workbook".encode("utf-16-le") not in data and "Book".encode("utf-16-le") not in data:
        raise Unreadable(OTHER_KIND)

    from research.reading.parsers.sheets import read_sheets

    return read_sheets(data, name)


def part_names(data: bytes) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(
                msg("Unpacked, the file is larger than the limit of %(limit)s MB.", limit=MAX_UNPACKED_BYTES // 2**20)
            )
        return archive.namelist()
