import asyncio
import io
import sys
import unicodedata
from datetime import date

import docx
import psutil
import pytest
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st

from research.errors import SettingsError
from research.library.documents import uploads_from
from research.reading import isolation
from research.reading.files import find_files, read_file, refuse_file
from research.reading.isolation import run_parser
from research.reading.parse import parse
from research.reading.parsers.office import part_names
from research.reading.text import clean
from research.reading.types import MAX_FILE_BYTES, Unreadable
from tests.doubles.files import make_docx, make_pdf, make_xlsx, make_zip, saved

NOTE = "Das Café in Zürich öffnet täglich – „früh“, für 5 €."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
async def test_text_reads_the_same_however_it_was_saved(encoding):
    content = await read_file("My Notes.TXT", f"{NOTE}\r\n\r\nEnde.\r\n".encode(encoding))
    assert (content.title, content.text) == ("My Notes.TXT", f"{NOTE}\nEnde.")


async def test_wrapped_text_is_joined_and_list_items_are_not():
    lines = ["The harbour keeps a record of every tide, and sends it to", "London each week.", "- Spring", "- Neap"]
    text = (await read_file("a.txt", "\n".join(["Tides", "=====", *lines]).encode())).text
    assert text.split("\n") == ["# Tides", f"{lines[0]} {lines[1]}", "- Spring", "- Neap"]


async def test_markdown_becomes_plain_lines():
    source = (
        "---\ndate: 2024-03-05\n---\n# *Tides*\n\n"
        "The **sea** [rises](http://a.test) ~~once~~ twice\na day.<br>![x](y.png)\n\n"
        "潮汐每天\n两次。\n\n- Use `List<Item>`\n\n"
        "| Port | Ships |\n|---|---|\n| Brest | 12 |\n\n```\nx = 1\n```\n<!-- hidden -->"
    )
    content = await read_file("a.md", source.encode())
    lines = [
        "# Tides",
        "The sea rises twice a day.",
        "潮汐每天两次。",
        "Use List<Item>",
        "Port: Brest | Ships: 12",
        "    x = 1",
    ]
    assert content.text.split("\n") == lines
    assert (content.title, content.published, content.tables[0].rows) == ("Tides", date(2024, 3, 5), [["Brest", 12]])


async def test_a_word_file_keeps_its_order_headings_and_tables():
    content = await read_file("download", make_docx("# Tides", "Before.", [["Port", "Ships"], ["Brest", 12]], "After."))
    assert content.text == "# Tides\nBefore.\nPort: Brest | Ships: 12\nAfter."
    assert (content.title, content.tables[0].rows) == ("Tides", [["Brest", 12]])


def test_tracked_changes_count_as_accepted():
    document = docx.Document(io.BytesIO(make_docx("It costs ")))
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    for change in (
        "<w:del {}><w:r><w:delText>5</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>7</w:t></w:r></w:ins>",
    ):
        document.paragraphs[0]._p.append(parse_xml(change.format(space)))
    assert parse("office", saved(document), "a.docx", "", "").text == "It costs 7"


async def test_every_sheet_is_a_table_with_merged_heads_joined():
    tides = [["Survey of 2024"], [], ["Day", "Height"], [None, "Low", "High"], [date(2024, 3, 5), 0.1 + 0.2, 7]]
    content = await read_file("Book.XLSX", make_xlsx({"Tides": tides}, merged=["A1:C1", "A3:A4", "B3:C3"]))
    assert content.text == "# Tides\nSurvey of 2024\nDay: 2024-03-05 | Height Low: 0.3 | Height High: 7"
    assert content.tables[0].rows == [["2024-03-05", 0.3, 7]]
    sheets = {"Cover": [["Notes"], ["For the board"]], "A": [["x"], [1]], "Empty": [], "B": [["y"], [2]]}
    assert [table.name for table in parse("office", make_xlsx(sheets), "b", "", "").tables] == ["b, A", "b, B"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n", "no text"),
        ("a.exe", b"MZ" + bytes(range(256)), "not a document"),
        ("a.pdf", bytes(range(256)), "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "damaged"),
        ("a.pages", make_zip({"Index/Document.iwa": "text"}), "Save it as"),
        ("a.docx", make_zip({"word/document.xml": "text"})[:-9], "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_file_that_cannot_be_read_names_the_cause(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        await read_file(name, data)


def test_a_file_may_have_50_mb():
    assert refuse_file("a.pdf", MAX_FILE_BYTES, b"%PDF-1.7") is None
    assert "50 MB" in refuse_file("a.pdf", MAX_FILE_BYTES + 1, b"%PDF-1.7")


def test_a_file_may_unpack_to_200_mb():
    def archive(size):
        data = bytearray(make_zip({"word/document.xml": "x"}))
        place = data.rindex(b"PK\x01\x02") + 24
        data[place : place + 4] = size.to_bytes(4, "little")
        return bytes(data)

    assert part_names(archive(200 * 2**20)) == ["word/document.xml"]
    with pytest.raises(Unreadable, match="200 MB"):
        part_names(archive(200 * 2**20 + 1))


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("import os; os.kill(os.getpid(), 9)", "crashed"),
        ("from research.reading.parse import *; limit_resources(9); bytes(3 * 2**30)", "2 GB of memory"),
        ("from research.reading.parse import *; limit_resources(1); sum(range(10**12))", "longer than the limit"),
    ],
)
async def test_a_parser_that_dies_costs_only_its_file(monkeypatch, program, cause):
    monkeypatch.setattr(isolation, "COMMAND", [sys.executable, "-c", program])
    failed, read = await asyncio.gather(
        read_file("a.pdf", make_pdf(["x"])), read_file("a.txt", b"Fine."), return_exceptions=True
    )
    assert isinstance(failed, Unreadable)
    assert cause in str(failed)
    assert read.text == "Fine."


@pytest.mark.parametrize(("limit", "patience", "error"), [(0.01, 30, Unreadable), (30, 0.2, TimeoutError)])
async def test_a_hanging_parser_is_ended_by_its_limit_or_by_cancelling(monkeypatch, limit, patience, error):
    monkeypatch.setattr(isolation, "COMMAND", [sys.executable, "-c", "import time; time.sleep(60)"])
    monkeypatch.setattr(isolation, "MAX_FILE_SECONDS", limit)
    before = set(psutil.Process().children())
    with pytest.raises(error):
        await asyncio.wait_for(read_file("a.pdf", make_pdf(["x"]) + bytes(200_000)), patience)
    assert set(psutil.Process().children()) <= before


async def test_waiting_for_the_cpu_does_not_count_against_a_file(monkeypatch):
    program = """import sys, time; sys.stdin.buffer.read(); time.sleep(0.3); print('{"title": "a", "text": "x"}')"""
    monkeypatch.setattr(isolation, "COMMAND", [sys.executable, "-c", program])
    monkeypatch.setattr(isolation, "MAX_FILE_SECONDS", 0.25)
    assert (await read_file("a.pdf", make_pdf(["x"]))).text == "x"


def test_folders_give_their_documents_sorted_and_once(tmp_path):
    for name in ("b.PDF", "a b.txt", "sub/c.md", ".hidden.txt", "~$lock.docx", ".git/d.txt", "song.mp3"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path, tmp_path / "b.PDF"]) == [tmp_path / name for name in ("a b.txt", "b.PDF", "sub/c.md")]


def test_a_folder_gives_its_pictures_but_not_those_that_illustrate_its_documents(tmp_path, monkeypatch):
    monkeypatch.setattr("research.reading.files.can_recognise", lambda: True)
    for name in ("scan.JPG", "images/logo.png", "Page_files/a.gif"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path]) == [tmp_path / "scan.JPG"]
    assert find_files([tmp_path / "images"]) == [tmp_path / "images/logo.png"]


def test_without_the_ocr_extra_a_folders_pictures_are_one_entry(tmp_path, monkeypatch):
    monkeypatch.setattr("research.reading.files.can_recognise", lambda: False)
    for name in ("notes.txt", *(f"{number}.png" for number in range(250))):
        (tmp_path / name).touch()
    notes, pictures = uploads_from([tmp_path])
    assert (notes.name, notes.refusal) == ("notes.txt", "")
    assert "250 pictures were not read (0.png, " in pictures.refusal


def test_a_run_takes_one_to_200_files_that_exist(tmp_path):
    with pytest.raises(SettingsError, match="does not exist"):
        find_files([tmp_path / "missing"])
    with pytest.raises(SettingsError, match="no file that can be read"):
        find_files([tmp_path])
    for number in range(200):
        (tmp_path / f"{number}.txt").touch()
    assert len(find_files([tmp_path])) == 200
    (tmp_path / "more.txt").touch()
    with pytest.raises(SettingsError, match="more than 200"):
        find_files([tmp_path])


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=[]) | st.sampled_from("e\u0301\0\r\ud800")))
def test_clean_text_can_be_stored_anywhere(text):
    cleaned = clean(text)
    assert unicodedata.is_normalized("NFC", cleaned)
    assert not [c for c in cleaned if unicodedata.category(c) in ("Cc", "Cs") and c not in "\n\t"]
    assert clean(cleaned) == cleaned


def test_terminal_colours_leave_no_trace():
    assert clean("\x1b[1;32mgreen\x1b[0m") == "green"


def test_a_pile_of_accents_is_cut_and_a_row_of_symbols_is_not():
    assert len(clean("x" + "\u0301\u0316" * 1000)) == 31
    assert clean("─" * 100) == "─" * 100


async def test_a_parser_that_is_interrupted_while_it_writes_gives_all_its_output(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    code = (
        "import signal, sys; signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(0, 0.001, 0.001);"
        "sys.stdout.buffer.write(bytes(20_000_000)); signal.setitimer(0, 0)"
    )
    assert len(await run_parser([], 5, command=[sys.executable, "-c", code])) == 20_000_000
