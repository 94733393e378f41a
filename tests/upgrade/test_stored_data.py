"""What the release stored opens whole, and programs written from its manual still run. See make_fixture.py."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import httpx2
import pytest

from research.config.vault import decrypted
from tests.doubles.portal import Portal, wait_until
from tests.doubles.workflows import examples
from tests.upgrade.outside import MODEL_KEY, PASSWORD, SEARCH_KEY

pytestmark = pytest.mark.lengthy

MANUAL = Path(__file__).parent / "format-1"


def lost(old, new, place=""):
    """Whatever `new` lacks or has changed. It may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [loss for key in old for loss in lost(old[key], new.get(key, ...), f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [loss for n, pair in enumerate(zip(old, new, strict=True)) for loss in lost(*pair, f"{place}[{n}]")]
    return [] if old == new else [f"{place}: {old!r} is now {new!r}"]


def finished(upgraded, name):
    def result():
        answer = upgraded.owner.get(upgraded.queries[name]).json()
        return answer["status"] not in ("queued", "running") and answer

    return wait_until(result, 60, lambda: upgraded.portal.output)


def signed_in(portal, name):
    browser = httpx2.Client(base_url=portal.url, follow_redirects=True)
    form = browser.get("/history/")
    fields = {"login": name, "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert browser.post(str(form.url), data=fields).url.path == "/history/"
    return browser


def test_the_api_gives_all_that_it_gave(upgraded):
    for user, answers in upgraded.answers.items():
        for path, old in answers.items():
            new = getattr(upgraded, user).get(path).json()
            if path == "/files":
                # Of the two files of one name, the older has become an earlier version.
                earlier = upgraded.owner.get("/files/2/versions").json()
                new = {key: earlier[key] + new[key] for key in new}
            assert lost(old, new, path) == []
    report = upgraded.queries["report"]
    assert hashlib.sha256(upgraded.owner.get(f"{report}/podcast/audio").content).hexdigest() == upgraded.audio
    for format in ("md", "html", "docx", "bib"):
        assert upgraded.reader.get(f"{report}/export/{format}").status_code == 200


def test_accounts_roles_quotas_and_pages_are_as_they_were(upgraded):
    owner, reader = signed_in(upgraded.portal, "owner"), signed_in(upgraded.portal, "reader")
    assert "Station output" in owner.get("/history/").text
    assert "visitors.csv" in owner.get("/library/").text
    assert owner.get("/admin/").url.path == "/admin/"
    for path in upgraded.queries.values():
        assert owner.get(f"{path}/").status_code == 200
    assert "峰值" in reader.get(f"{upgraded.queries['report']}/").text
    assert reader.get(f"{upgraded.queries['on_files']}/").status_code == 404
    assert upgraded.reader.post("/queries", json={"question": "Why?"}).status_code == 429
    assert "At peak, the Marrow Bay" in httpx2.get(upgraded.portal.url + upgraded.permalink).text


def test_unfinished_runs_keep_their_plans_and_finish_on_the_saved_connections(upgraded):
    assert "Northfirth Energy" in finished(upgraded, "queued")["report"]["markdown"]
    upgraded.owner.post(f"{upgraded.queries['waiting']}/plan", json={}).raise_for_status()
    upgraded.owner.post(f"{upgraded.queries['failed']}/retry").raise_for_status()
    for name, words in {"waiting": "12 percent", "failed": "150 million euros"}.items():
        result, before = finished(upgraded, name), upgraded.answers["owner"][upgraded.queries[name]]
        assert (result["status"], result["error"]) == ("done", None)
        assert words in result["report"]["markdown"]
        assert [step["title"] for step in result["plan"]] == [step["title"] for step in before["plan"]]
    keys = {request.headers["authorization"] for request in upgraded.outside.model.requests if request.method == "POST"}
    assert keys == {f"Bearer {MODEL_KEY}"}


@pytest.mark.skipif(bool(os.environ.get("TEST_DATABASE_URL")), reason="reads SQLite's files")
def test_no_saved_key_is_left_in_plain_in_the_database_files(upgraded):
    stored = b"".join(file.read_bytes() for file in upgraded.folder.glob("data/deertrail.sqlite3*"))
    assert b"TAVILY_API_KEY" in stored
    assert [key for key in (MODEL_KEY, SEARCH_KEY) if key.encode() in stored] == []


def test_no_schedule_or_task_names_earlier_code(upgraded):
    script = "from django_q.models import *; print(*Schedule.objects.values_list('func', flat=True))"
    assert upgraded.portal.manage("shell", "-v0", "-c", script).stdout.split() == []
    finished(upgraded, "queued")
    assert "research.runs.worker" not in upgraded.portal.output


def test_an_earlier_version_and_a_stored_file_can_still_be_used(upgraded):
    restored = upgraded.owner.post(f"{upgraded.queries['report']}/versions/1/restore").json()
    assert "At peak" not in restored["report"]["markdown"]
    question = {"question": "How many visitors came in 2024?", "library": True, "no_model": True}
    upgraded.queries["library"] = "/queries/" + upgraded.owner.post("/queries", json=question).json()["id"]
    assert "48000" in finished(upgraded, "library")["report"]["markdown"]


def test_a_colleagues_stored_follow_up_has_the_owners_files_only_while_they_are_an_editor(upgraded):
    follow_up, parent = list(upgraded.answers["editor"])[-1], upgraded.queries["on_files"]
    assert upgraded.editor.post(f"{follow_up}/share").status_code == 409
    for role, status in {"reader": 403, "editor": 200}.items():
        upgraded.owner.post(f"{parent}/members", json={"user": "editor", "role": role}).raise_for_status()
        assert upgraded.editor.get(follow_up).status_code == status


def test_the_api_examples_of_its_manual_run(upgraded, monkeypatch, capsys):
    monkeypatch.setenv("PORTAL", upgraded.portal.url)
    monkeypatch.setenv("TOKEN", upgraded.tokens["editor"])
    names = {}
    for example in examples(MANUAL / "api.md", "python"):
        exec(example, names)
    assert "supported The Marrow Bay tidal station makes 240 megawatts" in capsys.readouterr().out
    if shutil.which("curl"):
        [example] = examples(MANUAL / "api.md", "sh")
        assert '"status": "' in subprocess.check_output(["sh", "-c", example], text=True)


@pytest.mark.skipif("TEST_DATABASE_URL" in os.environ, reason="PostgreSQL has its own tools.")
def test_its_backup_is_restored(upgraded, tmp_path, settings):
    other, report = Portal(tmp_path), upgraded.queries["report"]
    assert other.manage("restore", upgraded.folder / "backup.zip").returncode == 0
    exported = other.manage("export", report.rpartition("/")[2], "--format", "mp3", "--output", tmp_path / "talk.mp3")
    assert exported.returncode == 0, exported.stderr
    assert hashlib.sha256((tmp_path / "talk.mp3").read_bytes()).hexdigest() == upgraded.audio
    # `restore` started with another secret key than the one that it put in place.
    settings.DATA_DIR, settings.SECRET_KEY = tmp_path, (tmp_path / "secret-key").read_text()
    with closing(sqlite3.connect(tmp_path / "deertrail.sqlite3")) as database:
        (stored,) = database.execute("SELECT value FROM research_setting WHERE name = 'OPENAI_API_KEY'").fetchone()
    assert decrypted(stored) == MODEL_KEY
