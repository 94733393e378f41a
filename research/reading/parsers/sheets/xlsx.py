"""How an XLSX file shows its cells."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from research.reading.parsers.documents.package import Element, Package, attribute, local
from research.reading.parsers.sheets.looks import PLAIN, Font, Looks, Spot

HEIGHTS = {"superscript": 1, "subscript": -1}
YES = ("1", "true")
REFERENCE = re.compile(r"\$?([A-Z]+)\$?(\d+)")
# What Excel writes before a thread of comments, for programs that do not know threads.
THREAD_NOTICE = re.compile(r"\[.*?\].*?go\.microsoft\.com\S+\s+[^\n]*\n", re.S)
MAX_COLUMNS = 16_384


def xlsx_looks(package: Package) -> dict[str, Looks]:
    """By sheet."""
    name = package.first("", "officeDocument")
    # The binary kind, XLSB, gives only its values.
    if not name.endswith(".xml"):
        return {}
    book, parts = Book(package, name), package.related(name, "worksheet")
    sheets = {sheet.get("name"): parts.get(attribute(sheet, "id")) for sheet in package.part(name).iter("{*}sheet")}
    return {title: book.looks(part) for title, part in sheets.items() if part and part in package.names}


class Book:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        styles = package.part(package.first(name, "styles"))
        # A built-in format has only its number.
        codes = {code.get("numFmtId"): code.get("formatCode") for code in styles.iterfind("{*}numFmts/*")}
        fonts = dict(enumerate(map(font_of, styles.iterfind("{*}fonts/*"))))
        self.formats: dict[str, str | int] = {}
        self.fonts: dict[str, Font] = {}
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            number = style.get("numFmtId", "0")
            self.formats[str(index)] = codes.get(number) or int(number)
            self.fonts[str(index)] = fonts.get(int(style.get("fontId", 0)), PLAIN)
        strings = self.elements(package.first(name, "sharedStrings"), "{*}si")
        self.rich = {str(index): runs for index, one in enumerate(strings) if (runs := runs_of(one))}
        self.is_to_calculate = attribute(package.part(name).find("{*}calcPr"), "fullCalcOnLoad") in YES

    def elements(self, part: str, *tags: str) -> Iterator[Element]:
        """One at a time, since a sheet may have millions of cells."""
        if part in self.package.names:
            for _, element in etree.iterparse(self.package.archive.open(part), tag=tags, resolve_entities=False):
                yield element
                element.clear()

    def looks(self, part: str) -> Looks:
        looks, row = Looks(), -1
        results: dict[Spot, str | None] = {}
        for element in self.elements(part, "{*}col", "{*}row"):
            is_hidden = element.get("hidden") in YES or "0" in (element.get("width"), element.get("ht"))
            if local(element.tag) == "row":
                row = int(element.get("r", row + 2)) - 1
                if is_hidden:
                    looks.hidden_rows.add(row)
                else:
                    self.read_row(element, row, looks, results)
            elif is_hidden:
                looks.hidden_columns.update(
                    range(int(element.get("min")) - 1, min(int(element.get("max")), MAX_COLUMNS))
                )
        # Programs that cannot calculate write no result, or 0 for each and leave the work to Excel.
        stand_ins = (None, "0") if self.is_to_calculate and set(results.values()) <= {None, "0"} else (None,)
        looks.unsaved = [spot for spot, result in results.items() if result in stand_ins]
        comments = self.package.part(self.package.first(part, "comments"))
        authors = {str(index): author.text or "" for index, author in enumerate(comments.iter("{*}author"))}
        for comment in comments.iter("{*}comment"):
            text, author = "".join(comment.itertext("{*}t")), authors.get(comment.get("authorId"), "")
            is_thread = author.startswith("tc=")
            looks.comments[spot_of(comment.get("ref"))] = (
                ("", THREAD_NOTICE.sub("", text)) if is_thread else (author, text)
            )
        return looks

    def read_row(self, cells: Element, row: int, looks: Looks, results: dict[Spot, str | None]) -> None:
        column = -1
        for cell in cells:
            column = column_of(name.rstrip("0123456789")) if (name := cell.get("r")) else column + 1
            if not len(cell):
                continue
            kind, style, value = cell.get("t"), cell.get("s", "0"), cell[-1]
            if code := self.formats.get(style):
                looks.formats[row][column] = code
            if cell[0].tag.endswith("}f"):
                result = cell.findtext("{*}v")
                results[row, column] = result if kind == "str" else result or None
            font = self.fonts.get(style, PLAIN)
            runs = self.rich.get(value.text) if kind == "s" else runs_of(value) if kind == "inlineStr" else None
            if runs:
                looks.show((row, column), [(text, own or font) for text, own in runs])
            elif font.is_struck or kind == "e":
                looks.show((row, column), [(value.text or "?", font)])


def runs_of(string: Element) -> list[tuple[str, Font | None]]:
    """Of a text that is formatted in parts. A part without a font has the cell's."""
    if len(string) == 1 and not len(string[0]):
        return []
    return [
        (run.findtext("{*}t", ""), None if (font := run.find("{*}rPr")) is None else font_of(font))
        for run in string.iterfind("{*}r")
    ]


def font_of(font: Element) -> Font:
    strike = font.find("{*}strike")
    height = HEIGHTS.get(attribute(font.find("{*}vertAlign"), "val"), 0)
    return Font(strike is not None and strike.get("val", "1") in YES, height)


def spot_of(reference: str) -> Spot:
    letters, digits = REFERENCE.findall(reference)[0]
    return int(digits) - 1, column_of(letters)


@cache
def column_of(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
