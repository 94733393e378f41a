"""How an XLS file shows its cells."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from research.reading.parsers.sheets.looks import Font, Looks

HEIGHTS = {1: 1, 2: -1}
# Built in, and written as the reader's own country does.
LOCAL_DATES = (14, 22)
WHITE, EXCEL_97 = (255, 255, 255), 80
# The records and the kinds of objects of [MS-XLS].
BEGIN, END, OBJECT, TEXT, MORE, CONDITION = 0x809, 0x0A, 0x5D, 0x1B6, 0x3C, 0x1B0
MARGINS = {0x14: "Header", 0x15: "Footer"}
CHART_OR_PICTURE, TEXT_SHAPES = (5, 8), (2, 3, 6, 9, 30)


def xls_looks(data: bytes) -> dict[str, Looks]:
    """By sheet."""
    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ragged_rows=True,
        # Keeps the file's records at hand.
        on_demand=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    fonts = [Font(bool(font.struck_out), HEIGHTS.get(font.escapement, 0)) for font in book.font_list]
    return {sheet.name: sheet_looks(book, sheet, fonts) for sheet in map(book.get_sheet, range(book.nsheets))}


def sheet_looks(book: Any, sheet: Any, fonts: list[Font]) -> Looks:
    looks = Looks(
        hidden_rows={number for number, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={number for number, column in sheet.colinfo_map.items() if column.hidden},
        comments={spot: (note.author, note.text) for spot, note in sheet.cell_note_map.items()},
    )
    own = list(records(book.mem, book._sh_abs_posn[sheet.number])) if book.biff_version >= EXCEL_97 else []
    add_asides(looks, own)
    is_on_paper = all(kind != CONDITION for kind, _ in own)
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
            ink = book.colour_map.get(book.font_list[style.font_index].colour_index)
            if ink == WHITE and is_on_paper and not style.background.fill_pattern and len(changes) == 2:
                looks.show((row, column), [(text, Font(is_white=True))])
            elif is_error or len(changes) > 2 or fonts[style.font_index].is_struck:
                runs = [(text[start:end], fonts[font]) for (start, font), (end, _) in pairwise(changes)]
                looks.show((row, column), runs)
    return looks


def records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of a sheet that xlrd passes over, without those of its charts."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if not (depth := depth + (kind == BEGIN) - (kind == END)):
            return
        if depth == 1 and kind in (*MARGINS, OBJECT, TEXT, MORE, CONDITION):
            yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def add_asides(looks: Looks, own: list[tuple[int, bytes]]) -> None:
    shape = 0
    for (kind, body), (_, following) in pairwise([*own, (0, b"")]):
        if kind in MARGINS:
            looks.add_margin(MARGINS[kind], letters(body[2:]))
        elif kind == OBJECT:
            shape = int.from_bytes(body[4:6], "little")
            looks.drawings += shape in CHART_OR_PICTURE
        elif kind == TEXT and shape in TEXT_SHAPES and any(body[10:12]):
            looks.add_aside("Text box", letters(following))


def letters(data: bytes) -> str:
    return data[1:].decode("utf-16-le" if data[:1] == b"\x01" else "latin-1", "replace")
