"""A grid as a workbook or as CSV, with each cell's quote, place and verdict. No text ever becomes a formula."""

import io
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from research.publishing.appendices import quote_text
from research.publishing.text import one_line, printable
from research.report.columns import Column
from research.report.coverage import coverage_lines
from research.report.grids import status_of, value_of
from research.report.inline import plain
from research.report.phrases import phrase
from research.report.places import place_of
from research.report.report import Bullets, Grid, Report, Sentence, sentences_in
from research.text.languages import is_rtl

BASE = {"valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": "#E0D9C7"}
STYLES: dict[str, dict[str, object]] = {
    "head": {"bold": True, "bg_color": "#27523D", "font_color": "#FFFFFF"},
    "name": {"bold": True},
    "found": {},
    "absent": {"font_color": "#58625A", "italic": True},
    "unread": {"font_color": "#8A4F16", "bg_color": "#F7E9CD", "italic": True},
    "closest": {"font_color": "#2D587A", "italic": True},
    "unsupported": {"font_color": "#A12F2A", "bg_color": "#F9E5DF"},
}
# In characters, and in points. A row of the grid is cut to this many lines, so that it can be scrolled through.
WIDTH, LINE, MOST_LINES = 38, 15, 7
LONGEST_NOTE = 1000


class Evidence(NamedTuple):
    """Each field has a phrase, grid_NAME, for its head."""

    answer: str
    status: str
    verdict: str
    quote: str
    place: str
    remarks: str


def evidence_of(cell: Sentence, language: str) -> Evidence:
    quotes = "\n".join(map(quote_text, cell.citations))
    # Plain text may have neither pages nor numbered clauses.
    offsets = (phrase(language, "grid_character", number=citation.start + 1) for citation in cell.citations)
    marks = [phrase(language, f"mark_{mark}") for mark in ("edited", "reviewed") if getattr(cell, mark)]
    return Evidence(
        answer=one_line(cell.text if cell.quoted else plain(cell.text)),
        status=status_of(cell),
        verdict="" if cell.label else cell.verdict,
        quote=quotes,
        place=place_of(cell.citations, language) or ", ".join(offsets),
        remarks="; ".join(filter(None, [*marks, one_line(cell.reason)])),
    )


def evidence_heads(language: str) -> list[str]:
    return [phrase(language, f"grid_{name}") for name in Evidence._fields]


def csv_rows(grid: Grid, language: str) -> Iterator[list[str]]:
    """A row for each file: its answers, and then the evidence for each."""
    yield [*grid.head, *(f"{question} ({head})" for question in grid.head[1:] for head in evidence_heads(language)[1:])]
    for name, *cells in grid.rows:
        found = [evidence_of(cell, language) for cell in cells]
        yield [name.text, *(one.answer for one in found), *(field for one in found for field in one[1:])]


def workbook_file(report: Report, grid: Grid) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": one_line(report.title)})
        writer = Writer(workbook, report.language)
        writer.grid(grid)
        writer.evidence(grid)
        writer.summary(report)
    return file.getvalue()


class Writer:
    """Text goes in only by `write_string`, which no spreadsheet evaluates."""

    def __init__(self, workbook: Any, language: str) -> None:
        self.workbook, self.language = workbook, language
        self.styles = {name: workbook.add_format(BASE | style) for name, style in STYLES.items()}
        self.day = workbook.add_format(BASE | {"num_format": "yyyy-mm-dd", "align": "left"})

    def sheet(self, key: str, heads: Sequence[str], widths: Sequence[int], rows: int) -> Any:
        sheet = self.workbook.add_worksheet(phrase(self.language, key))
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width)
        self.row(sheet, 0, heads, "head")
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        if rows:
            sheet.autofilter(0, 0, rows, len(heads) - 1)
        if is_rtl(self.language):
            sheet.right_to_left()
        return sheet

    def row(self, sheet: Any, number: int, texts: Sequence[str], style: str = "found") -> None:
        for place, text in enumerate(texts):
            sheet.write_string(number, place, printable(text), self.styles[style])

    def grid(self, grid: Grid) -> None:
        sheet = self.sheet("grid", grid.head, [28, *[WIDTH] * len(grid.columns)], len(grid.rows))
        for number, (name, *cells) in enumerate(grid.rows, 1):
            self.row(sheet, number, [name.text], "name")
            lines = max(len(cell.text) // WIDTH + 1 for cell in (name, *cells))
            sheet.set_row(number, LINE * min(lines + 1, MOST_LINES))
            for place, (column, cell) in enumerate(zip(grid.columns, cells, strict=True), 1):
                self.cell(sheet, xl_rowcol_to_cell(number, place), column, cell)

    def cell(self, sheet: Any, address: str, column: Column, cell: Sentence) -> None:
        found, value = evidence_of(cell, self.language), value_of(column, cell, self.language)
        style = "unsupported" if found.verdict == "unsupported" else found.status
        if style == "found" and isinstance(value, date) and value.year >= 1900 and str(value) == found.answer:
            sheet.write_datetime(address, value, self.day)
        elif style == "found" and isinstance(value, float | int) and (shown := number_format(found.answer, value)):
            sheet.write_number(address, value, self.workbook.add_format(BASE | {"num_format": shown}))
        else:
            sheet.write_string(address, found.answer, self.styles[style])
        if note := "\n".join(filter(None, [found.quote[:LONGEST_NOTE], found.place, found.remarks])):
            sheet.write_comment(address, note, {"x_scale": 3, "y_scale": 2.5})

    def evidence(self, grid: Grid) -> None:
        heads = [grid.head[0], phrase(self.language, "grid_question"), *evidence_heads(self.language)]
        lines = [
            [name.text, column.question, *evidence_of(cell, self.language)]
            for name, *cells in grid.rows
            for column, cell in zip(grid.columns, cells, strict=True)
        ]
        sheet = self.sheet("passages", heads, [28, WIDTH, WIDTH, 11, 13, 80, 18, WIDTH], len(lines))
        for number, line in enumerate(lines, 1):
            self.row(sheet, number, line)

    def summary(self, report: Report) -> None:
        sheet = self.sheet("summary", [one_line(report.title), str(report.written or "")], [60, 90], 0)
        lines = [[line] for line in (*coverage_lines(report), *report.shortfalls, *report.unread)]
        for block in report.summary:
            items = block.items if isinstance(block, Bullets) else [list(sentences_in([block]))]
            lines += [[one.text if one.quoted else plain(one.text) for one in item] for item in items]
        for number, line in enumerate(lines, 1):
            self.row(sheet, number, line)


def number_format(text: str, value: float) -> str:
    """One that shows the figure as it was written, with its unit. Empty where none would, as for "2 to 3 million"."""
    for pattern, digits in (("0", f"{value:.0f}"), ("#,##0", f"{value:,.0f}"), ("#,##0.00", f"{value:,.2f}")):
        before, found, after = text.partition(digits)
        rest = before + after
        if found and value >= 0 and len(rest) < 40 and not any(letter.isdigit() or letter in '"\\' for letter in rest):
            return "".join([before and f'"{before}"', pattern, after and f'"{after}"'])
    return "General" if text == f"{value:g}" else ""
