"""How an ODS file shows its cells. It holds each cell's text as it was displayed."""

from collections.abc import Iterator
from itertools import product

from lxml import etree

from research.reading.parsers.documents.odf import Styles, height_of, is_struck, is_white, text_of
from research.reading.parsers.documents.package import Element, Package, attribute, attributes, local
from research.reading.parsers.sheets.looks import Font, Looks, Run

PARTS = ("{*}style", "{*}table", "{*}table-column", "{*}table-row", "{*}frame", "{*}custom-shape", "{*}rect")
FIELDS = ("{*}sheet-name", "{*}title", "{*}file-name", "{*}date", "{*}time")
# A sheet's last row is repeated a million times, and its last column thousands of times.
MAX_REPEATS = 16_384


def ods_looks(package: Package) -> dict[str, Looks]:
    """By sheet."""
    shared = package.part("styles.xml")
    styles, found, sheet = Styles(shared), {}, Sheet()
    pages = {attribute(page, "name"): page for page in shared.iter("{*}master-page")}
    for _, element in etree.iterparse(package.archive.open("content.xml"), tag=PARTS, resolve_entities=False):
        match local(element.tag):
            case "style":
                styles.styles[attribute(element, "name")] = element
                # A condition may give the cell a colour.
                if element.find("{*}map") is not None:
                    element.append(etree.Element("ground", fill="conditional"))
            case "table-column":
                sheet.add_columns(attributes(element))
            case "table-row":
                sheet.add_rows(element, styles)
                element.clear()
            case "frame" | "custom-shape" | "rect":
                sheet.looks.drawings += next(element.iter("{*}object", "{*}image"), None) is not None
                sheet.looks.add_aside("Text box", text_of(element))
            case "table":
                page = attribute(styles.styles.get(attribute(element, "style-name")), "master-page-name")
                for margin in pages.get(page, ()):
                    # Fields, such as the sheet's name, hold only stand-ins.
                    etree.strip_elements(margin, *FIELDS, with_tail=False)
                    if attribute(margin, "display") != "false":
                        sheet.looks.add_aside(local(margin.tag)[:6].title(), text_of(margin))
                found[attribute(element, "name")], sheet = sheet.looks, Sheet()
    return found


class Sheet:
    def __init__(self) -> None:
        self.looks = Looks()
        self.column_styles: list[str] = []
        self.height = 0

    def add_columns(self, own: dict[str, str]) -> None:
        columns = repeated(len(self.column_styles), own.get("number-columns-repeated"))
        self.column_styles += [own.get("default-cell-style-name", "")] * len(columns)
        if own.get("visibility", "visible") != "visible":
            self.looks.hidden_columns.update(columns)

    def add_rows(self, row: Element, styles: Styles) -> None:
        rows, width = repeated(self.height, count := attribute(row, "number-rows-repeated")), 0
        self.height += int(count or 1)
        if attribute(row, "visibility") not in ("", "visible"):
            self.looks.hidden_rows.update(rows)
            return
        for cell in row:
            own = attributes(cell)
            columns = repeated(width, own.get("number-columns-repeated"))
            width = columns.stop
            for spot in product(rows, columns) if len(cell) or "formula" in own else ():
                style = own.get("style-name") or "".join(self.column_styles[spot[1] : spot[1] + 1])
                lines = [child for child in cell if local(child.tag) == "p"]
                if lines:
                    self.looks.show(
                        spot, (run for one in lines for run in runs_of(one, styles, styles.properties(style)))
                    )
                elif "formula" in own and "value-type" not in own:
                    self.looks.unsaved.append(spot)
                if len(lines) < len(cell) and (note := cell.find("{*}annotation")) is not None:
                    self.looks.comments[spot] = note.findtext("{*}creator", ""), text_of(note)


def repeated(start: int, count: str | None) -> range:
    return range(start, start + min(int(count or 1), MAX_REPEATS))


def runs_of(element: Element, styles: Styles, inherited: dict[str, str]) -> Iterator[Run]:
    found = inherited | styles.of(element) if element.attrib else inherited
    font = Font(is_struck(found), height_of(found), is_white(found))
    yield (" " if local(element.tag) in ("p", "s", "tab", "line-break") else "") + (element.text or ""), font
    for child in element:
        yield from runs_of(child, styles, found)
        yield child.tail or "", font
