"""The title, authors and date that a document states about itself."""

import io
import re
from dataclasses import dataclass
from typing import Any

from olefile.olefile import VT_VECTOR, OleFileIO

from research.reading.parsers.charsets import decode
from research.reading.parsers.documents.package import Element, Package, attribute
from research.reading.parsers.documents.rtf import letters
from research.reading.tables.dates import sure_date
from research.reading.text import one_line
from research.reading.types import Content

# Left by programs and templates.
PLACEHOLDER_TITLE = re.compile(r"(word document|powerpoint.*|presentation\d*|untitled.*|slide \d+|.*\.\w{3,4})", re.I)
PLACEHOLDER_AUTHOR = re.compile(
    r"python-\w+|openpyxl|apache poi|.*\b(unknown|admin(istrator)?|user|owner|author)|.*用户", re.I
)
TEMPLATE_DATES = ("2013-12-23T23:15:00", "2013-01-27T09:1")


@dataclass(frozen=True)
class Details:
    title: str
    authors: list[str]
    # When it was last saved, since a document is often begun as a copy of an old one. Of a book, its publication.
    day: str

    def add_to(self, content: Content) -> None:
        title = one_line(self.title)
        content.title = content.title or ("" if PLACEHOLDER_TITLE.fullmatch(title) else title)
        if not self.day.startswith(TEMPLATE_DATES):
            names = (one_line(name)[:100] for stated in self.authors for name in stated.split(";"))
            content.authors = [name for name in names if name and not PLACEHOLDER_AUTHOR.fullmatch(name)][:20]
            day = sure_date(self.day[:10])
            content.published = day if day and day.year > 1601 else None


def package_details(package: Package) -> Details:
    book = attribute(package.part("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    part = package.part(book or package.first("", "core-properties") or "meta.xml")
    days = stated(part, "modified") + stated(part, "date") + stated(part, "created") + stated(part, "creation-date")
    return Details(
        "".join(stated(part, "title")[:1]),
        stated(part, "initial-creator") or stated(part, "creator"),
        "".join(days[:1]),
    )


def stated(part: Element, name: str) -> list[str]:
    return [element.text for element in part.iter(f"{{*}}{name}") if element.text]


class WithoutLists(OleFileIO):  # type: ignore[misc]
    """No detail that we use is a list, and olefile would fill a damaged one with billions of items."""

    def _parse_property(self, data: bytes, offset: int, name: int, kind: int, *how: Any) -> Any:
        return None if kind & VT_VECTOR else super()._parse_property(data, offset, name, kind, *how)


def compound_details(data: bytes) -> Details:
    found = WithoutLists(io.BytesIO(data)).get_metadata()
    charset = {-535: "utf-8", 65001: "utf-8", 936: "gbk", 932: "sjis", 950: "big5", 949: "euc-kr"}.get(found.codepage)
    title, author = (
        decode(text, charset or f"cp{found.codepage}") if isinstance(text, bytes) else text or ""
        for text in (found.title, found.author)
    )
    return Details(title, [author], str(found.last_saved_time or found.create_time or ""))


def rtf_details(data: bytes) -> Details:
    source = data.decode("latin-1")
    page = re.search(r"\\ansicpg(\d+)", source)

    def entry(name: str) -> str:
        found = re.search(rf"\{{\\{name} ((?:\\'..|[^\\{{}}])*)\}}", source)
        return decode(letters(found[1]).encode("latin-1"), f"cp{page[1] if page else 1252}") if found else ""

    days = re.findall(r"\\(?:creatim|revtim)\\yr(\d{4})\\mo(\d+)\\dy(\d+)", source)
    return Details(entry("title"), [entry("author")], "-".join(part.zfill(2) for part in days[-1]) if days else "")
