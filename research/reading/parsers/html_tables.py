"""Rewrite a page's data tables so that each row carries its column heads through extraction."""

from typing import Any

from lxml import etree

from research.reading.parsers.builder import Builder
from research.reading.tables.grids import Merged, Row, is_figure, plain_line, split_tables
from research.reading.text import one_line

MAX_SPAN = 50
MAX_CELLS = 200_000
LAYOUT = etree.XPath("boolean(.//table | .//h1 | .//h2 | .//form | .//pre | self::*[@role='presentation'])")
ROWS = etree.XPath("tr | thead/tr | tbody/tr | tfoot/tr")


def flatten_tables(tree: Any, builder: Builder | None) -> None:
    for table in list(tree.iter("table")):
        if LAYOUT(table) or not is_data(table):
            continue
        rows = table_rows(table)
        if builder:
            builder.add_table(rows)
        lines = [cell_text(caption) for caption in table.findall("caption")] + table_lines(table, rows)
        del table[:]
        for line in filter(None, lines):
            etree.SubElement(etree.SubElement(table, "tr"), "td").text = line


def is_data(table: Any) -> bool:
    """Old pages lay out prose and menus in tables."""
    rows = [cells_of(row) for row in ROWS(table)]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    sizes = [len(cell.text_content().strip()) for row in rows for cell in row]
    linked = sum(len(link.text_content()) for link in table.iter("a"))
    return linked < 0.8 * sum(sizes) and (max(sizes) < 500 or table.find(".//th") is not None)


def table_lines(table: Any, rows: list[Row]) -> list[str]:
    wide = [cells for row in ROWS(table) if len(cells := cells_of(row)) > 1]
    marked = all(cell.tag == "th" for cell in wide[0][1:]) or table.find("thead") is not None
    if not marked and all(len(cells) == 2 for cells in wide) and not has_figures_below_words(rows):
        # A fact box: each row is a name and its value.
        pairs = (list(dict.fromkeys(str(cell).rstrip(":") for cell in row if cell)) for row in rows)
        return [": ".join(pair) for pair in pairs]
    if not marked and not has_figures_below_words(rows):
        return [plain_line(row) for row in rows if row]
    return [line for grid in split_tables(rows) for line in grid.lines()]


def has_figures_below_words(rows: list[Row]) -> bool:
    head, *body = [row for row in rows if len(set(row)) > 1] or [[]]
    columns = zip(head, *body, strict=False)
    return bool(body) and any(not is_figure(top) and all(map(is_figure, rest)) for top, *rest in columns)


def table_rows(table: Any) -> list[Row]:
    elements = ROWS(table)
    grid: list[dict[int, str]] = [{} for _ in elements]
    spare = MAX_CELLS
    for index, element in enumerate(elements):
        column = 0
        for cell in cells_of(element):
            while column in grid[index]:
                column += 1
            text, wide, high = cell_text(cell), span(cell, "colspan"), span(cell, "rowspan")
            if (spare := spare - (wide * high - 1)) < 0:
                wide = high = 1
            for row in grid[index : index + high]:
                row.update(dict.fromkeys(range(column, column + wide), Merged(text) if wide > 1 else text))
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]


def cells_of(row: Any) -> list[Any]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "").strip()[:4]
    return min(max(int(value), 1), MAX_SPAN) if value.isdecimal() else 1


def cell_text(cell: Any) -> str:
    for inner in list(cell.iterdescendants()):
        if inner.tag in ("script", "style") or "display:none" in inner.get("style", "").replace(" ", ""):
            inner.drop_tree()
        elif inner.tag in ("br", "p", "div", "li"):
            inner.text, inner.tail = " " + one_line(inner.text or ""), " " + one_line(inner.tail or "")
    return one_line(cell.text_content())
