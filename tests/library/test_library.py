import json
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from research.library import documents, own_files, readings
from research.models import Document
from research.refusals import Refused
from research.runs import control
from tests.doubles.files import make_pdf
from tests.doubles.library import add
from tests.doubles.pages import PAGES, QUESTION

# Django's test client would drop the folders in a file's name.
PART = '--B\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n{text}\r\n'


def test_a_file_is_read_once_and_cited_by_name_and_page(transactional_db, user, command, tmp_path, monkeypatch):
    (tmp_path / "station.pdf").write_bytes(make_pdf(["Nothing of note is here."], [PAGES["/station"][1][:66]]))
    (tmp_path / "wind.txt").write_text(PAGES["/wind"][1])
    read, read_file = [], readings.read_file
    monkeypatch.setattr(readings, "read_file", lambda name, data: read.append(name) or read_file(name, data))
    assert "station.pdf" in command("library", "--user", "owner", "--add", tmp_path)

    result = json.loads(command("research", QUESTION, "--user", "owner", "--library", "--json"))
    assert (result["sources"][0]["title"], result["claims"][0]["citations"][0]["page"]) == ("station.pdf", 2)
    result = json.loads(command("research", "Gull Point?", "--user", "owner", "--from-library", "WIND.txt", "--json"))
    assert [source["title"] for source in result["sources"]] == ["wind.txt"]
    assert sorted(read) == ["station.pdf", "wind.txt"]

    assert "wind.txt" not in command("library", "--user", "owner", "--remove", "wind.txt")
    assert Document.objects.filter(name="wind.txt").exists()
    with pytest.raises(CommandError, match="library is empty"):
        command("research", QUESTION, "--library")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It reads SQLite's files.")
def test_a_removed_file_leaves_no_text_in_the_database_or_its_log(transactional_db, user, command):
    def on_disk():
        database = Path(connection.settings_dict["NAME"])
        return any(b"uillfeath" in file.read_bytes() for file in database.parent.glob(f"{database.name}*"))

    text = b"The vault is kept by Quillfeather in the cellar."
    added = add(user, "vault.txt", text)
    command("research", "Where is the vault kept?", "--user", "owner", "--library")
    control.delete(user.queries.get())
    assert on_disk()
    own_files.remove_files(user, [added.file.pk])
    assert not on_disk()


def test_an_unreadable_file_is_refused(db, user):
    with pytest.raises(Refused, match=r"tool\.exe: "):
        add(user, "tool.exe", b"MZ\0\0")
    assert not Document.objects.exists()


def test_a_question_through_the_api_can_use_the_whole_library(work, user, api_of):
    text = PAGES["/station"][1].encode()
    add(user, "notes.txt", text)
    asked = api_of(user)("POST", "queries", {"question": QUESTION, "library": True})
    assert asked.status_code == 202
    work()
    assert "240 megawatts" in user.queries.get().report.markdown


def in_use(user):
    return {file.name: bytes(file.data).decode() for file in own_files.library_of(user)}


def test_the_newer_file_is_in_use_and_the_older_can_be_restored_or_kept_beside_it(db, client, user):
    def upload(*files):
        body = "".join(PART.format(name=name, text=text) for name, text in files)
        client.generic("POST", reverse("add_files"), f"{body}--B--", "multipart/form-data; boundary=B")

    client.force_login(user)
    old = add(user, "rates.txt", "old").file
    upload(("rates.txt", "new"), ("2025/rates.txt", "other"), ("../../up.txt", "1"), ("/home/me/up.txt", "2"))
    assert "“rates.txt” replaced" in client.get(reverse("library")).text
    assert in_use(user) == {"rates.txt": "new", "2025/rates.txt": "other", "up.txt": "1", "up (2).txt": "2"}

    client.post(reverse("restore_file", args=[old.pk]))
    assert in_use(user)["rates.txt"] == "old"
    client.post(reverse("keep_both_files", args=[own_files.earlier_versions(user).get().pk]))
    assert (in_use(user)["rates.txt"], in_use(user)["rates (1).txt"]) == ("old", "new")
    assert [add(user, "rates.txt", "third", keep_both=True).file.name for _ in range(2)] == ["rates (2).txt"] * 2


def test_versions_through_the_api(db, user, api_of):
    old, new, api = add(user, "rates.txt", "old").file, add(user, "rates.txt", "new").file, api_of(user)
    assert [file["id"] for file in api("GET", f"files/{new.pk}/versions").json()["items"]] == [old.pk]
    assert api("POST", f"files/{old.pk}/restore").json()["replaced"] == new.pk
    assert api("POST", f"files/{old.pk}/restore").status_code == 404
    api("DELETE", f"files/{old.pk}")
    assert not Document.objects.exists()


def test_files_keep_their_paths_and_namesakes_from_other_folders_are_other_files(db, user, command, tmp_path):
    for name in ("alder", "birch"):
        (tmp_path / name / "2025").mkdir(parents=True)
        (tmp_path / name / "2025/terms.txt").write_text("same")
    alder, birch, both = tmp_path / "alder", tmp_path / "birch", ["alder/2025/terms.txt", "birch/2025/terms.txt"]
    for paths in ([tmp_path], [alder, birch], [tmp_path / name for name in both]):
        assert [upload.name for upload in documents.uploads_from(paths)] == both

    for folder in (alder, birch):
        command("library", "--user", "owner", "--add", folder)
    (birch / "2025/terms.txt").write_text("newer")
    assert "Earlier versions" in command("library", "--user", "owner", "--add", birch)
    assert in_use(user) == {"2025/terms.txt": "same", "birch/2025/terms.txt": "newer"}
    (birch / "2025/terms.txt").write_text("newest")
    command("library", "--user", "owner", "--add", birch / "2025/terms.txt")
    assert in_use(user) == {"2025/terms.txt": "same", "birch/2025/terms.txt": "newest"}


def test_two_files_with_the_same_bytes_are_two_sources(ask):
    query = ask("What is the rent?", files=dict.fromkeys(["alder.txt", "birch.txt"], b"The rent is 900 euros."))
    assert [(source.title, source.status) for source in query.sources.all()] == [
        ("alder.txt", "read"),
        ("birch.txt", "read"),
    ]


@pytest.mark.parametrize("way", ["again", "follow-up"])
def test_new_runs_use_the_library_as_it_is_now_and_say_what_changed(work, user, api_of, way):
    api, question = api_of(user), {"question": "What is the rate at the quay and at the pier?"}
    add(user, "quay.txt", "The rate at the quay is 10 euros.")
    pier = add(user, "pier.txt", "The rate at the pier is 77 euros.").file
    first = api("POST", "queries", question | {"library": True}).json()["id"]
    work()
    add(user, "quay.txt", "The rate at the quay is 12 euros.")
    add(user, "dock.txt", "Nothing of note.")
    own_files.remove_files(user, [pier.pk])

    request = (f"queries/{first}/again", {}) if way == "again" else ("queries", question | {"parent": first})
    second = api("POST", *request).json()["id"]
    work()
    old, new = (api("GET", f"queries/{id}").json() for id in (first, second))
    quoted = [[rate for rate in (10, 12, 77) if f"{rate} euros" in one["report"]["markdown"]] for one in (old, new)]
    assert quoted == [[10, 77], [12]]
    assert [notice.rpartition(" ")[2] for notice in new["notices"]] == ["quay.txt.", "pier.txt.", "dock.txt."]
    assert api("POST", "queries", question | {"files": [pier.pk]}).status_code == 422
