from datetime import date
from functools import cache

import pytest
import typst

from research.publishing.exports import export
from research.publishing.formats import fonts
from research.report.report import Report
from research.runs.results import result_of
from tests.publishing.test_exports import squeezed, text_of


@pytest.mark.parametrize("format", ["md", "html", "pdf", "docx"])
def test_every_document_opens_with_its_date_and_what_was_not_read(format):
    report = Report(title="Rates", written=date(2026, 3, 4), unread=["terms.pdf: It is locked."], gaps=["The fee"])
    top = text_of(report, format).partition("Thefee")[0]
    assert "2026-03-04" in top
    assert squeezed("terms.pdf: It is locked.") in top


def test_bibtex_names_what_was_not_read_without_starting_an_entry():
    assert export(Report(title="", unread=["a@b.pdf: Locked."]), "bib", {}).startswith(b"% Not read: a(at)b.pdf: Lock")


def test_a_run_names_each_file_that_it_could_not_read(ask):
    files = {"rates.txt": b"The day rate is 400 euros.", **{f"{n}.pdf": b"%%PDF-1.7 broken %d" % n for n in range(7)}}
    query = ask("What is the day rate?", files=files)
    (line,) = result_of(query)["report"]["unread"]
    assert line == f"{', '.join(list(files)[1:])}: {query.sources.get(title='0.pdf').reason}"
    assert "6.pdf" in query.report.html.partition("</header>")[0]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("Größe, “Ελλάδα” – Россия €5 ≤ 6²", []),
        ("🦌", ["Noto Color Emoji"]),
        ("ሀ።", ["Noto Sans Ethiopic"]),
        ("𠀀", ["Noto Sans CJK"]),
        ("⛴", ["Noto Sans Symbols"]),
    ],
)
def test_no_sign_becomes_a_box_unannounced(monkeypatch, text, missing):
    monkeypatch.setattr(fonts, "fonts", cache(lambda: typst.Fonts(include_system_fonts=False)))
    assert fonts.missing_fonts(text, "") == missing
