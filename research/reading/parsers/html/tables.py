"""Rewrite a page's data tables so that each row carries its column heads through extraction."""

from typing import Any

from lxml import etree

from research.reading.parsers.builder import Builder
from research.reading.parsers.html.lines import lines_of
from research.reading.tables.grids import Merged, Row, is_figure, is_labels, plain_line
from research.reading.tables.splitting import split_tables
from research.reading.text import one_line

MAX_SPAN = 50
MAX_CELLS = 200_000
FLAT = "data-flat"
LAYOUT = etree.XPath(
    "boolean(self::*[@role='presentation'] | .//h1 | self::*[not(tr/th | */tr/th)]//*[self::table or self::h2"
    " or self::form or self::pre])"
)
ROWS = etree.XPath("tr | *[not(self::table)]/tr")
STRAY_TEXT = etree.XPath(
    "boolean((. | */self::*[tr] | tr | */tr)/*[not(self::td or self::th or self::tr or self::caption or tr)]"
    "[normalize-space()])"
)
ROLES = {"table": "table", "grid": "table", "row": "tr", "columnheader": "th", "rowheader": "th"}
ROLES |= {"cell": "td", "gridcell": "td"}


def flatten_tables(tree: Any, builder: Builder | None) -> None:
    for element in tree.xpath("//@role/.."):
        element.tag = ROLES.get(element.get("role"), element.tag)
    found = []
    # From the inside out, so that a table in a cell becomes that cell's text.
    for table in reversed(list(tree.iter("table"))):
        if LAYOUT(table) or not is_data(table):
            continue
        rows = with_signs_joined(table_rows(table))
        found.append(rows)
        lines = [cell_text(caption) for caption in table.findall("caption")] + table_lines(table, rows)
        del table[:]
        table.set(FLAT, "")
        for line in filter(None, lines):
            etree.SubElement(etree.SubElement(table, "tr"), "td").text = line
    if builder:
        for rows in reversed(found):
            builder.add_table(rows)


def is_data(table: Any) -> bool:
    """Old pages lay out prose and menus in tables."""
    rows = [cells_of(row) for row in ROWS(table)]
    if not rows or max(map(len, rows)) < 2:
        return False
    sizes = [len(cell.text_content().strip()) for row in rows for cell in row]
    if STRAY_TEXT(table):
        return False
    linked = sum(len(link.text_content()) for link in table.iter("a"))
    has_heads = len(rows) > 1 and table.find(".//th") is not None
    return has_heads or (linked < 0.8 * sum(sizes) and max(sizes) < 500)


def table_lines(table: Any, rows: list[Row]) -> list[str]:
    wide = [cells for row in ROWS(table) if len(cells := cells_of(row)) > 1]
    if len(wide) < 2:
        return [plain_line(row) for row in rows]
    marked = all(cell.tag == "th" for cell in wide[0][1:]) or table.find("thead") is not None
    if not marked and all(len(cells) == 2 for cells in wide) and not has_figures_below_words(rows):
        # A fact box: each row is a name and its value.
        pairs = (list(dict.fromkeys(str(cell).rstrip(":") for cell in row if cell)) for row in rows)
        return [": ".join(pair) for pair in pairs]
    if not marked and not has_figures_below_words(rows) and not looks_like_heads(wide[0]):
        return [plain_line(row) for row in rows if row]
    grids = list(split_tables(rows))
    if marked and grids and not any(grids[0].heads) and len(grids[0].body) > 1:
        # Heads that are figures, such as sizes, are known only by their markup.
        grids[0].heads = [str(head) for head in grids[0].body.pop(0)]
    return [line for grid in grids for line in grid.lines()]


def looks_like_heads(cells: list[Any]) -> bool:
    """Bold throughout, or with an empty corner."""
    bold = ".//b | .//strong | descendant-or-self::*[contains(@style, 'bold') or contains(@style, ':700')]"
    return not cell_text(cells[0]) or all(cell.xpath(bold) for cell in cells if cell_text(cell))


def has_figures_below_words(rows: list[Row]) -> bool:
    head, *body = [row for row in rows if len(set(row)) > 1] or [[]]
    columns = zip(head, *body, strict=False)
    return bool(body) and any(not is_figure(top) and all(map(is_figure, rest)) for top, *rest in columns)


def table_rows(table: Any) -> list[Row]:
    # A foot is shown last, wherever it is written.
    elements = sorted(ROWS(table), key=lambda row: row.getparent().tag == "tfoot")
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


def with_signs_joined(rows: list[Row]) -> list[Row]:
    """Financial statements give "$", ")" and "%" cells of their own, and span the figures that have none."""
    if not any(cell in ("$", "€", "£", ")", ")%") for row in rows[1:] for cell in row[1:]):
        return rows
    for row in rows:
        for index in range(2, len(row)):
            left, cell = row[index - 1], row[index]
            if left in ("$", "€", "£") and is_figure(cell):
                row[index - 1 : index + 1] = "", f"{left}{cell}"
            elif cell in (")", "%", ")%") and is_figure(left):
                row[index - 1 : index + 1] = f"{left}{cell}", ""
            elif isinstance(cell, Merged) and cell == left and is_figure(cell) and not is_labels(row):
                row[index - 1 : index + 1] = "", cell if row[index + 1 : index + 2] == [cell] else str(cell)
    return rows


def cells_of(row: Any) -> list[Any]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "").strip()[:4]
    return min(max(int(value), 1), MAX_SPAN) if value.isdecimal() else 1


def cell_text(cell: Any) -> str:
    return " ".join(line.text for line in lines_of(cell)) if len(cell) else one_line(cell.text or "")
