"""A report as a file to hand on. Cheap to import: each format's library is loaded when it is asked for."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from research.errors import SettingsError
from research.messages import msg
from research.publishing.text import cell_text, printable
from research.reading.types import Cell
from research.refusals import WrongState
from research.report.grids import grid_of
from research.report.report import Artifact, Report

MAX_NAME_BYTES = 120
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
# A spreadsheet runs a cell that starts so. Where it splits on semicolons or tabs, a cell also starts after one.
FORMULA_START = re.compile(r"(?:^|(?<=[;\t\n]))(?=[ \"]*[=+\-@＝＋－＠])")


# With their content types.
FORMATS = {
    "md": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "bib": "application/x-bibtex; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}


def export(report: Report, format: str, images: Mapping[str, bytes]) -> bytes:
    """`images` holds the JPEGs by `Image.name`. One that is missing keeps its caption. Blocks for up to seconds."""
    match format:
        case "md":
            from research.publishing.formats.markdown import markdown_file

            return markdown_file(report, images).encode()
        case "html":
            from research.publishing.formats.page import html_file

            return html_file(report, images).encode()
        case "pdf":
            from research.publishing.formats.pdf import pdf_file

            return pdf_file(report, images)
        case "docx":
            from research.publishing.formats.word import word_file

            return word_file(report, images)
        case "bib":
            from research.publishing.formats.bibtex import bibtex_file

            return bibtex_file(report).encode()
        case "xlsx" | "csv":
            from research.publishing.formats.spreadsheet import csv_rows, workbook_file

            if (grid := grid_of(report)) is None:
                raise WrongState(msg("Only a grid can be saved as a spreadsheet, and this report has none."))
            return workbook_file(report, grid) if format == "xlsx" else csv_file(csv_rows(grid, report.language))
    raise SettingsError(
        msg(
            "There is no export format %(format)s. Choose one of: %(known)s.",
            format=repr(format),
            known=", ".join(FORMATS),
        )
    )


def artifact_csv(artifact: Artifact) -> bytes:
    return csv_file([artifact.columns, *artifact.rows])


def csv_file(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Excel reads UTF-8 only after a byte order mark."""
    file = io.StringIO()
    csv.writer(file).writerows(map(inert, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")


def inert(cell: Cell) -> str:
    if not isinstance(cell, str):
        return cell_text(cell)
    text = printable(cell)
    return text if re.fullmatch(r"[-+]?\d+([.,]\d+)*%?|-", text) else FORMULA_START.sub("'", text)


def download_name(title: str, extension: str) -> str:
    """Letters and digits of any script, joined by hyphens: safe in a header and on every file system."""
    letters = unicodedata.normalize("NFKC", title).lower()
    words = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters).split()
    stem = "-".join(words).encode()[:MAX_NAME_BYTES].decode(errors="ignore").rstrip("-")
    if not stem or WINDOWS_DEVICES.fullmatch(stem):
        stem = f"report-{stem}".rstrip("-")
    return f"{stem}.{extension}"
