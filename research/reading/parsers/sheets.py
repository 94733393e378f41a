"""XLSX, XLS and ODS."""

import io
from datetime import datetime, time

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from research.messages import msg
from research.reading.parsers.builder import Builder
from research.reading.tables.grids import Merged, Row, Value
from research.reading.text import one_line
from research.reading.types import Content, Unreadable


def read_sheets(data: bytes, name: str) -> Content:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise Unreadable(msg("The file is locked with a password. Save a copy without one.")) from error
    builder, sheets = Builder(name), {}
    for sheet in workbook.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            builder.warnings.append(
                msg('In %(name)s, the hidden sheet "%(sheet)s" was left out.', name=name, sheet=one_line(sheet.name))
            )
        elif sheet.typ == SheetTypeEnum.WorkSheet and (rows := sheet_rows(workbook.get_sheet_by_name(sheet.name))):
            sheets[one_line(sheet.name)] = rows
    for title, rows in sheets.items():
        builder.add(title, "# ")
        builder.add_table(rows, f"{name}, {title}" if len(sheets) > 1 else name)
    return builder.spreadsheet()


def sheet_rows(sheet: CalamineSheet) -> list[Row]:
    rows = [[cell_value(cell) for cell in row] for row in sheet.to_python()]
    first_row, first_column = sheet.start or (0, 0)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        top, bottom, left, right = top - first_row, bottom - first_row, left - first_column, right - first_column
        # A merged label belongs to each of its cells; a merged number must be counted once.
        if 0 <= top < len(rows) and 0 <= left < len(rows[top]) and isinstance(label := rows[top][left], str):
            is_title = top == bottom and rows[top].count("") == len(rows[top]) - 1 and left == 0
            for row in [] if is_title else rows[top : bottom + 1]:
                row[left : right + 1] = [Merged(label) if right > left else label] * len(row[left : right + 1])
    return rows


def cell_value(cell: object) -> Value:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # Spreadsheets show 15 digits; what follows is noise from binary fractions.
        return int(cell) if cell % 1 == 0 and abs(cell) < 1e18 else float(f"{cell:.15g}")
    if isinstance(cell, datetime):
        return (cell.date() if cell.time() == time() else cell).isoformat()
    return str(cell)
