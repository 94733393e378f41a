"""Scans and pictures. RapidOCR is an extra, so all but the last test stand in for its engine."""

import io

import pypdfium2
import pytest
from PIL import Image

from research.reading.parsers.pdf import document, recognition, scans
from research.reading.parsers.pdf.document import read_pdf, read_picture
from research.reading.types import Unreadable
from tests.doubles.files import PICTURE, make_pdf, table_at, text_at

SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
ROWS = [["Landlord", "Ash Estates"], ["Tenant", "Birch Ltd"], ["Term", "Five years"]]


def set_installed(monkeypatch, is_installed):
    for module in (document, scans):
        monkeypatch.setattr(module, "can_recognise", lambda: is_installed)


def recognising(monkeypatch, rows):
    """The engine finds the cells where `table_at(120, rows)` puts them."""

    def found(x, y, text):
        left, right, top, bottom = (side * 2000 / 842 for side in (x, x + 5 * len(text), y + 2, y + 14))
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return corners, text, 0.99, [(text, 0.99, corners)]

    lines = [found(74 + 100 * c, 120 + 16 * r, cell) for r, row in enumerate(rows) for c, cell in enumerate(row)]
    set_installed(monkeypatch, True)
    monkeypatch.setattr(recognition, "lines_in", lambda picture: lines)


def photographed(drawn):
    saved = io.BytesIO()
    pypdfium2.PdfDocument(make_pdf(drawn))[0].render(scale=2).to_pil().save(saved, "JPEG")
    return saved.getvalue()


@pytest.mark.parametrize("scan", [PICTURE, SCAN + text_at(70, 800, "Scanned with a phone")], ids=["bare", "stamped"])
def test_without_the_extra_unread_pages_are_named_with_the_command_that_adds_it(monkeypatch, scan):
    set_installed(monkeypatch, False)
    content = read_pdf(make_pdf(["Some text on a page."], scan), "a.pdf")
    assert content.unread_pages == [2]
    assert content.warnings == [f"In a.pdf, page 2 is a scan or a picture, and was not read. {scans.ADD_OCR}"]


def test_without_the_extra_a_whole_scan_is_refused(monkeypatch):
    set_installed(monkeypatch, False)
    for read, data in ((read_pdf, make_pdf(PICTURE)), (read_picture, photographed(""))):
        with pytest.raises(Unreadable, match="ocr"):
            read(data, "a")


def test_scanned_pages_are_recognised_one_by_one_up_to_a_limit(monkeypatch):
    recognising(monkeypatch, [["The rent is due."]])
    monkeypatch.setattr(document, "MAX_SCANS", 1)
    content = read_pdf(make_pdf(["Some text on a page."], SCAN, SCAN), "a.pdf")
    assert content.text == "Some text on a page.\n[Recognised from a picture]\nThe rent is due."
    assert (content.recognised_pages, content.unread_pages) == ([2], [3])
    assert "at most 1 pages" in content.warnings[0]


def test_a_searchable_scan_is_read_from_its_unseen_text():
    content = read_pdf(make_pdf(f"{SCAN}3 Tr {text_at(70, 120, 'The rent is due.')}"), "a.pdf")
    assert (content.text, content.recognised_pages) == ("[Recognised from a picture]\nThe rent is due.", [1])


def test_the_lines_in_a_picture_show_its_table(monkeypatch):
    recognising(monkeypatch, ROWS)
    assert read_picture(photographed(table_at(120, ROWS)), "a.jpg").text.split("\n")[1:] == list(map(" | ".join, ROWS))


def test_a_damaged_picture_is_refused(monkeypatch):
    set_installed(monkeypatch, True)
    with pytest.raises(Unreadable, match="damaged"):
        read_picture(photographed("")[:900], "a.jpg")


@pytest.mark.skipif(not scans.can_recognise(), reason="Needs the ocr extra.")
def test_a_picture_on_its_side_is_read():
    saved = io.BytesIO()
    Image.open(io.BytesIO(photographed(table_at(120, ROWS)))).rotate(90, expand=True).save(saved, "PNG")
    assert "Tenant | Birch Ltd" in read_picture(saved.getvalue(), "a.png").text
