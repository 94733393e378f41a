"""How an XLS file shows its cells."""

import io
from itertools import pairwise
from typing import Any

import xlrd

from research.reading.parsers.sheets.looks import Font, Looks

HEIGHTS = {1: 1, 2: -1}
# Built in, and written as the reader's own country does.
LOCAL_DATES = (14, 22)


def xls_looks(data: bytes) -> dict[str, Looks]:
    """By sheet."""
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    fonts = [Font(bool(font.struck_out), HEIGHTS.get(font.escapement, 0)) for font in book.font_list]
    return {sheet.name: sheet_looks(book, sheet, fonts) for sheet in book.sheets()}


def sheet_looks(book: Any, sheet: Any, fonts: list[Font]) -> Looks:
    looks = Looks(
        hidden_rows={number for number, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={number for number, column in sheet.colinfo_map.items() if column.hidden},
        comments={spot: (note.author, note.text) for spot, note in sheet.cell_note_map.items()},
    )
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.value == "":
                continue
            style = book.xf_list[cell.xf_index]
            if (key := style.format_key) and key not in LOCAL_DATES and key in book.format_map:
                looks.formats[row][column] = book.format_map[key].format_str or key
            is_error = cell.ctype == xlrd.XL_CELL_ERROR
            text = xlrd.error_text_from_code.get(cell.value, "#N/A") if is_error else str(cell.value)
            changes = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), []), (None, 0)]
            if is_error or len(changes) > 2 or fonts[style.font_index].is_struck:
                runs = [(text[start:end], fonts[font]) for (start, font), (end, _) in pairwise(changes)]
                looks.show((row, column), runs)
    return looks
