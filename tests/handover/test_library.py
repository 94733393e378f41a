import json

import pytest
from django.core.management import CommandError

from research.models import Document
from research.runs import documents, library
from research.runs.refusals import Refused
from tests.doubles.files import make_pdf
from tests.doubles.pages import PAGES, QUESTION


def test_a_file_is_read_once_and_cited_by_name_and_page(transactional_db, user, command, tmp_path, monkeypatch):
    (tmp_path / "station.pdf").write_bytes(make_pdf(["Nothing of note is here."], [PAGES["/station"][1][:66]]))
    (tmp_path / "wind.txt").write_text(PAGES["/wind"][1])
    assert "station.pdf" in command("library", "--user", "owner", "--add", tmp_path)
    read, read_file = [], documents.read_file
    monkeypatch.setattr(documents, "read_file", lambda name, data: read.append(name) or read_file(name, data))

    result = json.loads(command("research", QUESTION, "--user", "owner", "--library", "--json"))
    assert (result["sources"][0]["title"], result["claims"][0]["citations"][0]["page"]) == ("station.pdf", 2)
    result = json.loads(command("research", "Gull Point?", "--user", "owner", "--from-library", "WIND.txt", "--json"))
    assert [source["title"] for source in result["sources"]] == ["wind.txt"]
    assert sorted(read) == ["station.pdf", "wind.txt"]

    assert "wind.txt" not in command("library", "--user", "owner", "--remove", "wind.txt")
    assert Document.objects.filter(name="wind.txt").exists()
    with pytest.raises(CommandError, match="library is empty"):
        command("research", QUESTION, "--library")


def test_an_unreadable_file_and_too_many_files_are_refused(db, user):
    with pytest.raises(Refused, match=r"tool\.exe: "):
        library.add_file(user, documents.Upload("tool.exe", 4, lambda: b"MZ\0\0"))
    assert not Document.objects.exists()
    Document.objects.bulk_create(Document(owner=user, name=str(n), size=1, in_library=True) for n in range(201))
    with pytest.raises(Refused, match="201 files"):
        library.whole_library(user)


def test_a_question_through_the_api_can_use_the_whole_library(work, user, api_of):
    text = PAGES["/station"][1].encode()
    library.add_file(user, documents.Upload("notes.txt", len(text), lambda: text))
    asked = api_of(user)("POST", "queries", {"question": QUESTION, "library": True})
    assert asked.status_code == 202
    work()
    assert "240 megawatts" in user.queries.get().report.markdown
