"""Tell a file's format from its first bytes; only among kinds of text does the name decide. Cheap to import."""

import re
from importlib.util import find_spec
from pathlib import PurePath
from typing import Literal

from research.messages import counted, msg, series
from research.reading.text import listed
from research.reading.types import MAX_FILE_BYTES, Unreadable

Format = Literal["pdf", "picture", "office", "mail", "html", "csv", "markdown", "text"]

HEAD_BYTES = 1024
SUPPORTED = msg("PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, EML, ZIP, CSV, Markdown, HTML or text")
TOO_LARGE_FILE = msg(
    "The file is larger than the limit of %(limit)s MB. Split it into smaller files.", limit=MAX_FILE_BYTES // 2**20
)
LOCKED = msg("The file is locked with a password. Save a copy without one.")
# The environment that `make` builds has no pip.
ADD_OCR = msg(
    "To read scans and pictures, run `%(command)s` in Deertrail's folder and restart it.",
    command="pip install '.[ocr]'" if find_spec("pip") else "make install EXTRAS=ocr",
)
# How the names of hidden files and lock files begin.
HIDDEN = (".", "~$", "__MACOSX")
ENDINGS: dict[str, Format] = {
    ".pdf": "pdf",
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif"), "picture"),
    **dict.fromkeys((".docx", ".docm", ".dotx", ".doc", ".odt", ".rtf", ".epub", ".zip"), "office"),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx", ".ppt", ".pps", ".odp"), "office"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "office"),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), "mail"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
}
CONTENT_TYPES: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "message/rfc822": "mail",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "text/markdown": "markdown",
}
OTHER_DOCUMENTS = {".pages", ".key", ".numbers", ".msg", ".7z", ".rar"}
ZIP, COMPOUND_FILE, RTF = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0", b"{\\rtf"
OFFICE = (*ZIP, COMPOUND_FILE, RTF)
# Head lines, among them one that only programs write.
MAIL = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:MIME-Version: 1|Message-ID:\s+<|Received: (?:from|by) )", re.I)
PDF = re.compile(rb"(?:^|[\r\n])(?:\xef\xbb\xbf)?[ \t]*%PDF-\d")
PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}|GIF8[79]a", re.S)
HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml[^>]*>\s*+|<!--.*?-->\s*+)*+<(?:!doctype html|html)", re.I | re.S)
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


def can_recognise() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


def is_picture(name: str) -> bool:
    return ENDINGS.get(PurePath(name).suffix.lower()) == "picture"


def unrecognised(name: str, pictures: list[str]) -> str:
    """One line for all the pictures of a folder or an archive."""
    unread = counted(
        "In %(name)s, %(count)s picture was not read (%(which)s).",
        "In %(name)s, %(count)s pictures were not read (%(which)s).",
        len(pictures),
        name=name,
        which=listed(pictures),
    )
    return series([unread, ADD_OCR])


def is_document(head: bytes) -> bool:
    return head.startswith(OFFICE) or bool(PDF.search(head))


def detect_format(name: str, head: bytes, content_type: str = "") -> Format:
    ending, head = PurePath(name).suffix.lower(), head[:HEAD_BYTES]
    if not head:
        raise Unreadable(msg("The file is empty."))
    if ending in OTHER_DOCUMENTS and (head.startswith(OFFICE) or is_binary(head)):
        raise Unreadable(msg("This kind of document cannot be read. Save it as %(supported)s.", supported=SUPPORTED))
    if PICTURE.match(head):
        return "picture"
    if MAIL.match(head):
        return "mail"
    if is_document(head):
        return "office" if head.startswith(OFFICE) else "pdf"
    named = CONTENT_TYPES.get(content_type) or ENDINGS.get(ending, "text")
    if HTML.match(head):
        return "html"
    if named in ("pdf", "picture", "office", "mail") and is_binary(head):
        raise Unreadable(
            msg("The file is damaged, or is not what its ending %(ending)s says. Save it again.", ending=ending)
        )
    if is_binary(head):
        raise Unreadable(msg("The file is not a document. Use %(supported)s.", supported=SUPPORTED))
    # Many programs export tab-separated text under the name .xls.
    return "text" if named in ("pdf", "picture", "office") else named


def is_binary(head: bytes) -> bool:
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    # UTF-16 without a byte order mark has its zeros all at odd or all at even places.
    halves = [len(CONTROL.findall(head[start::2])) for start in (0, 1)]
    return min(halves) > len(head) / 100
