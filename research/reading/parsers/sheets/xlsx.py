"""How an XLSX file shows its cells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, pairwise

from lxml import etree

from research.reading.parsers.documents.package import Element, Package, attribute, attributes, local
from research.reading.parsers.documents.pptx import show_runs, text_of
from research.reading.parsers.documents.writer import unmarked
from research.reading.parsers.sheets.looks import PLAIN, Font, Looks, Spot

HEIGHTS = {"superscript": 1, "subscript": -1}
YES = ("1", "true")
REFERENCE = re.compile(r"\$?([A-Z]+)\$?(\d+)")
# What Excel writes before a thread of comments, for programs that do not know threads.
THREAD_NOTICE = re.compile(r"\[.*?\].*?go\.microsoft\.com\S+\s+[^\n]*\n", re.S)
# A formula, a text in parts, an error, a hidden row, or markup that these patterns may not fit.
TELLING = r"""<f\b|<r>|t="e"|hidden="[1t]|ht="0"|='"""
# What gives cells a colour that their own style does not name.
COLOURING = (b"conditionalFormatting", b"tablePart ", b"picture ")
MAX_COLUMNS = 16_384
BLOCK_BYTES = 2**20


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
        fills = dict(enumerate(map(is_coloured, styles.iterfind("{*}fills/*"))))
        self.formats: dict[str, str | int] = {}
        self.fonts: dict[str, Font] = {}
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            number, font = style.get("numFmtId", "0"), fonts.get(int(style.get("fontId", 0)), PLAIN)
            self.formats[str(index)] = code if (code := codes.get(number) or int(number)) != "General" else 0
            self.fonts[str(index)] = replace(font, is_white=False) if fills.get(int(style.get("fillId", 0))) else font
        strings = elements(self.blocks(package.first(name, "sharedStrings")), "{*}si")
        self.rich = {str(index): runs for index, one in enumerate(strings) if (runs := runs_of(one))}
        self.is_to_calculate = attribute(package.part(name).find("{*}calcPr"), "fullCalcOnLoad") in YES

    def blocks(self, part: str) -> Iterator[bytes]:
        """Unpacked, a part may be a thousand times the file's size."""
        if part in self.package.names:
            with self.package.archive.open(part) as file:
                yield from iter(partial(file.read, BLOCK_BYTES), b"")
        else:
            yield b"<missing/>"

    def telling_rows(self, block: bytes, looks: Looks) -> bytes:
        """Without the rows whose values and number formats say all, which saves parsing most of them."""
        styles = [style for style, font in self.fonts.items() if font != PLAIN]
        if "0" in styles or self.formats.get("0") or len(rows := block.split(b"</row>")) < 4:
            return block
        # The first and last may be cut off, and a row without a number follows the one before it.
        whole = b"".join(rows[1:-2])
        rows_have_places = whole.count(b"<row r=") == whole.count(b"<row")
        if not rows_have_places or whole.count(b"<c r=") != whole.count(b"<c ") + whole.count(b"<c>"):
            return block
        formatted = "|".join(style for style, code in self.formats.items() if code)
        for cell in re.finditer(rf'<c r="([A-Z]+)(\d+)"[^>]*?\ss="({formatted})"[^>]*(?<!/)>'.encode(), block):
            looks.formats[int(cell[2]) - 1][column_of(cell[1].decode())] = self.formats.get(cell[3].decode(), 0)
        signs = [TELLING, *['t="s"'] * bool(self.rich), f's="(?:{"|".join(styles)})"']
        rows[1:-2] = filter(re.compile("|".join(signs).encode()).search, rows[1:-2])
        return b"</row>".join(rows)

    def is_on_paper(self, part: str) -> bool:
        """Whether a cell has no colour but that of its style."""
        pairs = (before[-50:] + block for before, block in pairwise(chain([b""], self.blocks(part))))
        return not self.package.related(part, "pivotTable") and not any(s in text for text in pairs for s in COLOURING)

    def looks(self, part: str) -> Looks:
        looks, row = Looks(), -1
        is_on_paper = any(font.is_white for font in self.fonts.values()) and self.is_on_paper(part)
        sheet = (self.telling_rows(block, looks) for block in self.blocks(part))
        results: dict[Spot, str | None] = {}
        for element in elements(sheet, "{*}col", "{*}row", "{*}headerFooter"):
            is_hidden = element.get("hidden") in YES or "0" in (element.get("width"), element.get("ht"))
            if local(element.tag) == "row":
                row = int(element.get("r", row + 2)) - 1
                if is_hidden:
                    looks.hidden_rows.add(row)
                else:
                    self.read_row(element, row, looks, results, is_on_paper)
            elif local(element.tag) == "headerFooter":
                for margin in element:
                    looks.add_margin(local(margin.tag)[-6:], margin.text or "")
            elif is_hidden:
                looks.hidden_columns.update(
                    range(int(element.get("min")) - 1, min(int(element.get("max")), MAX_COLUMNS))
                )
        # Programs that cannot calculate write no result, or 0 for each and leave the work to Excel.
        stand_ins = (None, "0") if self.is_to_calculate and set(results.values()) <= {None, "0"} else (None,)
        looks.unsaved = [spot for spot, result in results.items() if result in stand_ins]
        self.add_drawings(part, looks)
        self.add_comments(part, looks)
        return looks

    def add_drawings(self, part: str, looks: Looks) -> None:
        drawing = self.package.part(self.package.first(part, "drawing"))
        etree.strip_elements(drawing, "{*}Fallback")
        show_runs(drawing)
        looks.drawings = len(list(drawing.iter("{*}graphicFrame", "{*}pic")))
        for shape in drawing.iter("{*}sp"):
            if attribute(shape.find("*/{*}cNvPr"), "hidden") not in YES:
                looks.add_aside("Text box", unmarked(text_of(shape)))

    def add_comments(self, part: str, looks: Looks) -> None:
        comments = self.package.part(self.package.first(part, "comments"))
        authors = {str(index): author.text or "" for index, author in enumerate(comments.iter("{*}author"))}
        for comment in comments.iter("{*}comment"):
            text, author = "".join(comment.itertext("{*}t")), authors.get(comment.get("authorId"), "")
            is_thread = author.startswith("tc=")
            looks.comments[spot_of(comment.get("ref"))] = (
                ("", THREAD_NOTICE.sub("", text)) if is_thread else (author, text)
            )

    def read_row(
        self, cells: Element, row: int, looks: Looks, results: dict[Spot, str | None], is_on_paper: bool
    ) -> None:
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
            if (font := self.fonts.get(style, PLAIN)).is_white and not is_on_paper:
                font = replace(font, is_white=False)
            runs = self.rich.get(value.text) if kind == "s" else runs_of(value) if kind == "inlineStr" else None
            if runs:
                looks.show((row, column), [(text, own or font) for text, own in runs])
            elif font.is_struck or font.is_white or kind == "e":
                looks.show((row, column), [(value.text or "?", font)])


def elements(blocks: Iterable[bytes], *tags: str) -> Iterator[Element]:
    """One at a time, since a sheet may have millions of cells."""
    parser = etree.XMLPullParser(tag=tags, resolve_entities=False)
    for block in blocks:
        parser.feed(block)
        for _, element in parser.read_events():
            yield element
            element.clear()
    parser.close()


def runs_of(string: Element) -> list[tuple[str, Font | None]]:
    """Of a text that is formatted in parts. A part without a font has the cell's."""
    if len(string) == 1 and not len(string[0]):
        return []
    runs = [(run.findtext("{*}t", ""), run.find("{*}rPr")) for run in string.iterfind("{*}r")]
    # The cell's colour is not known here.
    return [(text, None if font is None else replace(font_of(font), is_white=False)) for text, font in runs]


def font_of(font: Element) -> Font:
    strike = font.find("{*}strike")
    height = HEIGHTS.get(attribute(font.find("{*}vertAlign"), "val"), 0)
    colour = attributes(font.find("{*}color"))
    is_white = colour.get("rgb", "").upper().endswith("FFFFFF") or colour == {"theme": "0"}
    return Font(strike is not None and strike.get("val", "1") in YES, height, is_white)


def is_coloured(fill: Element) -> bool:
    pattern = fill.find("{*}patternFill")
    return pattern is None or pattern.get("patternType", "none") != "none"


def spot_of(reference: str) -> Spot:
    letters, digits = REFERENCE.findall(reference)[0]
    return int(digits) - 1, column_of(letters)


@cache
def column_of(letters: str) -> int:
    if len(letters) > len("XFD"):
        raise ValueError("No sheet has this column, and working it out could take minutes.")
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
