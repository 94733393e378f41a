"""XLSX, XLS and ODS. calamine gives the values, and each format's own module how they are shown."""

import io
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from research.messages import msg
from research.reading.formats import LOCKED, ZIP
from research.reading.parsers.documents.details import Details, compound_details, package_details
from research.reading.parsers.documents.package import Package
from research.reading.parsers.sheet_builder import SheetBuilder
from research.reading.parsers.sheets.date_formats import shown_date
from research.reading.parsers.sheets.looks import Looks
from research.reading.parsers.sheets.number_formats import shown_numbers
from research.reading.parsers.sheets.ods import ods_looks
from research.reading.parsers.sheets.omissions import omissions
from research.reading.parsers.sheets.xls import xls_looks
from research.reading.parsers.sheets.xlsx import xlsx_looks
from research.reading.tables.dates import read_date
from research.reading.tables.grids import YEAR, Merged, Row, Shown, Value, filled
from research.reading.text import one_line
from research.reading.types import Content, Unreadable

ROWS_AT_ONCE = 5_000


def read_sheets(data: bytes, name: str) -> Content:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise Unreadable(LOCKED) from error
    builder, sheets = SheetBuilder(name), {}
    all_looks, details = looks_and_details(data)
    for about in workbook.sheets_metadata:
        title, looks = one_line(about.name), all_looks.get(about.name, Looks())
        if about.visible != SheetVisibleEnum.Visible:
            builder.warnings.append(
                msg('In %(name)s, the hidden sheet "%(sheet)s" was left out.', name=name, sheet=title)
            )
        elif about.typ == SheetTypeEnum.ChartSheet:
            builder.warnings += omissions([], Looks(drawings=1), name, title)
        elif about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name)
            rows = shown_rows(sheet.to_python(skip_empty_area=False), looks)
            comments = comments_on(rows, looks)
            builder.warnings += omissions(rows, looks, name, title)
            if comments or looks.asides or any(map(filled, rows)):
                sheets[title] = visible(merged(rows, sheet), looks), comments, looks.asides
    for title, (numbered, comments, asides) in sheets.items():
        builder.add_sheet(numbered, title, f"{name}, {title}" if len(sheets) > 1 else name, comments)
        builder.add_asides(asides, title)
    details.add_to(content := builder.content())
    return content


def looks_and_details(data: bytes) -> tuple[dict[str, Looks], Details]:
    if not data.startswith(ZIP):
        return xls_looks(data), compound_details(data)
    package = Package(data)
    return (ods_looks if "content.xml" in package.names else xlsx_looks)(package), package_details(package)


def shown_rows(values: list[list[Any]], looks: Looks) -> list[Row]:
    """In place and a part at a time, since a sheet may have millions of cells."""
    for start in range(0, len(values), ROWS_AT_ONCE):
        part = list(enumerate(values[start : start + ROWS_AT_ONCE], start))
        formatted = {
            (row[column], code)
            for number, row in part
            for column, code in looks.formats.get(number, {}).items()
            if column < len(row) and type(row[column]) in (int, float)
        }
        numbers = dict(shown_numbers(formatted))
        for number, row in part:
            codes, texts = looks.formats.pop(number, {}), looks.texts.pop(number, {})
            values[number] = cells = list(map(true_value, row))
            for column in (column for column in codes | texts if column < len(row)):
                cell, code = row[column], codes.get(column, 0)
                text = texts.get(column, None if isinstance(cell, bool) else numbers.get((cell, code)))
                cells[column] = shown(cell, code, text)
    for number, column in looks.unsaved:
        if number < len(values) and column < len(values[number]):
            values[number][column] = ""
    return values


@lru_cache(20_000, typed=True)
def shown(cell: object, code: str | int, text: str | None) -> Value:
    value = true_value(cell)
    if isinstance(cell, str | bool):
        return value if text is None else text
    if isinstance(cell, date | time | timedelta):
        text = unmistakable(shown_date(cell, code) or str(value) if text is None else text, cell)
    return value if text is None or text == str(value) else Shown(text, value) if text else ""


@lru_cache(20_000, typed=True)
def true_value(cell: object) -> Value:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # Spreadsheets show 15 digits; what follows is noise from binary fractions.
        return int(cell) if cell % 1 == 0 and abs(cell) < 1e18 else float(f"{cell:.15g}")
    if isinstance(cell, datetime):
        return (cell.date() if cell.time() == time() else cell).isoformat()
    return shown_date(cell, "[h]:mm:ss") if isinstance(cell, timedelta) else one_line(str(cell))


def unmistakable(text: str, cell: object) -> str:
    """Whoever reads 04/03/2024 in a quote cannot ask the sheet which is the month."""
    first, second = read_date(text)
    return f"{text} ({cell:%Y-%m-%d})" if isinstance(cell, date) and first and second and first != second else text


def comments_on(rows: list[Row], looks: Looks) -> dict[int, str]:
    """By the number of their row."""
    found: dict[int, list[str]] = {}
    for (row, column), (author, text) in sorted(looks.comments.items()):
        if looks.is_visible((row, column)) and (words := one_line(text.removeprefix(f"{author}:"))):
            cell = str(rows[row][column])[:60] if row < len(rows) and column < len(rows[row]) else ""
            label = " ".join(
                filter(None, ["Comment", author.strip() and f"by {one_line(author)}", cell and f"on “{cell}”"])
            )
            found.setdefault(row + 1, []).append(f"[{label}] {words}")
    return {number: " | ".join(comments) for number, comments in found.items()}


def merged(rows: list[Row], sheet: CalamineSheet) -> list[Row]:
    """A merged label or date belongs to each of its cells; a merged amount must be counted once."""
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if top < len(rows) and left < len(rows[top]):
            label = rows[top][left]
            is_title = top == bottom and filled(rows[top]) == 1 and left <= (sheet.start or (0, 0))[1]
            is_label = isinstance(label.value if isinstance(label, Shown) else label, str) or YEAR.fullmatch(str(label))
            for row in rows[top : bottom + 1] if is_label and not is_title else []:
                row[left : right + 1] = [Merged(label) if right > left else label] * len(row[left : right + 1])
    return rows


def visible(rows: list[Row], looks: Looks) -> list[tuple[int, Row]]:
    """With their numbers."""
    if looks.hidden_columns:
        rows = [[cell for column, cell in enumerate(row) if column not in looks.hidden_columns] for row in rows]
    return [(index + 1, row) for index, row in enumerate(rows) if index not in looks.hidden_rows]
