from datetime import date
from email.message import EmailMessage

import pytest

from research.reading.formats import detect_format
from research.reading.parse import parse
from research.reading.parsers import bundles
from research.reading.types import Unreadable
from tests.doubles.files import make_docx, make_pdf, make_zip


def read(data, name="all.zip"):
    return parse(detect_format(name, data), data, name, "", "")


def place_of(content, words):
    place = [place for place in content.places if place.start <= content.text.index(words)][-1]
    return place.member, place.page


def mail(text, subject="Offer"):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "Hafenbüro <office@example.org>"
    message["Date"] = "Tue, 05 Mar 2024 10:00:00 +0100"
    message.set_content(text, cte="quoted-printable")
    return message


def with_entry_changed(data, offset, value):
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


def test_an_archive_gives_its_members_with_their_pages_and_names_the_unread():
    files = {
        "b/one.pdf": make_pdf(["Tides rise."], ["Tides fall."]),
        "b/two.pdf": make_pdf(["Ships come."], ["Ships go."]),
        "a.docx": make_docx("Rent is due.", [["Port", "Ships"], ["Brest", 12]]),
        "broken.docx": make_docx("Lost.")[:-99],
        "inner.zip": make_zip({"../note.txt": "Deep note."}),
        "__MACOSX/._a.docx": b"\0" * 99,
        "b/Thumbs.db": b"\0" * 99,
    }
    content = read(make_zip(files), "All.ZIP")
    assert content.text.startswith("# File: a.docx\nRent is due.")
    assert [place_of(content, words) for words in ("Rent", "Tides fall", "Ships come", "Deep")] == [
        ("a.docx", None),
        ("b/one.pdf", 2),
        ("b/two.pdf", 1),
        ("inner.zip/../note.txt", None),
    ]
    assert [table.name for table in content.tables] == ["All.ZIP/a.docx"]
    (warning,) = content.warnings
    assert warning.startswith("All.ZIP/broken.docx was not read. The file is damaged")


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [(8, b"\1", "password"), (10, b"\x09", "method"), (16, b"\0\0", "damaged"), (24, b"\0\0\0\4", "50 MB")],
    ids=range(4),
)
def test_a_bad_member_costs_only_itself(offset, value, cause):
    content = read(with_entry_changed(make_zip({"a.txt": "Good.", "b.txt": "Bad."}), offset, value))
    assert content.text == "# File: a.txt\nGood."
    assert content.warnings[0].startswith("all.zip/b.txt was not read.")
    assert cause in content.warnings[0]


def test_archives_are_opened_three_levels_deep():
    data = make_zip({"4.txt": "Four."})
    for level in (3, 2, 1):
        data = make_zip({f"{level}.txt": f"Level {level}.", "in.zip": data})
    content = read(data)
    assert content.text.endswith("Level 3.")
    assert "in.zip/in.zip/in.zip was not read. Archives and mails are opened only 3" in content.warnings[0]


def test_the_limits_count_for_all_levels_together(monkeypatch):
    many = {f"{number}.txt": "Text." for number in range(200)}
    with pytest.raises(Unreadable, match="limit of 200 files"):
        read(make_zip(many | {"more.txt": "Text."}))
    assert "limit of 200 files" in read(make_zip({"a.txt": "Text.", "in.zip": make_zip(many)})).warnings[0]
    monkeypatch.setattr(bundles, "MAX_UNPACKED_BYTES", 1000)
    assert "Unpacked" in read(make_zip({"a.txt": "a" * 400, "in.zip": make_zip({"b.txt": "b" * 600})})).warnings[0]


@pytest.mark.parametrize("files", [{}, {"a.bin": bytes(99)}])
def test_an_archive_with_nothing_to_read_is_refused(files):
    with pytest.raises(Unreadable, match="no file that can be read"):
        read(make_zip(files))


@pytest.mark.parametrize(("name", "charset"), [("合同.txt", "gbk"), ("Größe.txt", "utf-8"), ("Grün.txt", "cp437")])
def test_names_are_read_as_windows_and_macos_write_them(name, charset):
    stand_in = "x" * len(name.encode(charset))
    data = make_zip({stand_in: "Text."}).replace(stand_in.encode(), name.encode(charset))
    assert read(data).text == f"# File: {name}\nText."


def test_a_mail_has_its_heads_its_richest_body_and_its_attachments():
    message = mail("See the other version.", "Angebot für Pumpen")
    message.add_alternative("<p>The price for the four pumps is 12500 € in all, delivered.</p>", subtype="html")
    message.get_payload(1).add_related(b"\x89PNG\r\n", "image", "png", cid="<logo>")
    message.add_attachment(make_pdf(["Terms."], ["Warranty."]), "application", "octet-stream", filename="Prüfung.pdf")
    message.add_attachment(mail("Earlier words."))
    message.add_attachment(bytes(99), "application", "octet-stream", filename="setup.exe")
    content = read(bytes(message), "offer.eml")
    assert (content.title, content.authors, content.published) == (message["Subject"], ["Hafenbüro"], date(2024, 3, 5))
    assert "12500 €" in content.text
    assert "other version" not in content.text
    assert [place_of(content, words) for words in ("12500", "Warranty", "Earlier")] == [
        ("", None),
        ("Prüfung.pdf", 2),
        ("attachment-2.eml", None),
    ]
    assert [warning.partition(" ")[0] for warning in content.warnings] == ["offer.eml/setup.exe"]


def test_a_mail_is_known_by_its_heads_and_a_memo_is_not():
    assert detect_format("download", bytes(mail("Text."))) == "mail"
    assert detect_format("memo.txt", b"From: Sales\nTo: All\nSubject: Lunch\n\nAt noon.") == "text"


@pytest.mark.parametrize("head", ["Date: 4 Mar 2024 10:2147483648:00 +0100", "From: a: b;c", 'To: "', "Cc: a@"])
def test_a_malformed_head_does_not_cost_the_mail(head):
    text = read(f"Message-ID: <1@a.example>\n{head}\n\nIt has 24 turbines.".encode(), "a.eml").text
    assert text.startswith(head.partition(" ")[0])
    assert text.endswith("It has 24 turbines.")


def test_an_encrypted_mail_is_refused():
    with pytest.raises(Unreadable, match="encrypted"):
        read(b"Subject: x\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAAA", "a.eml")


def test_without_the_ocr_extra_pictures_do_not_count_and_share_one_warning(monkeypatch):
    monkeypatch.setattr(bundles, "can_recognise", lambda: False)
    content = read(make_zip({"a.txt": "Rent is 7."} | {f"{number}.png": "" for number in range(300)}))
    [warning] = content.warnings
    assert warning.startswith("In all.zip, 300 pictures were not read (0.png, ")
    assert "restart" in warning
