import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from portal.database import prepare_database
from research.models import Document, Query
from research.workers import housekeeping
from tests.doubles.portal import Portal

pytestmark = pytest.mark.django_db(transaction=True)
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has its own tools.")


@pytest.fixture
def archive(user, tmp_path):
    query = Query.objects.create(owner=user, question="Kept?")
    query.documents.add(Document.objects.create(owner=user, name="notes.txt", size=5, data=b"notes"))
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def questions_in(file):
    with closing(sqlite3.connect(file)) as database:
        return [question for (question,) in database.execute("SELECT question FROM research_query ORDER BY 1")]


@on_sqlite
def test_a_backup_brings_research_files_and_the_secret_key_to_another_folder(archive, tmp_path, settings):
    assert archive.stat().st_mode & 0o077 == 0
    restored = Portal(tmp_path / "other").manage("restore", archive)
    assert (restored.returncode, restored.stderr) == (0, "")
    assert questions_in(tmp_path / "other/deertrail.sqlite3") == ["Kept?"]
    assert b"notes" in (tmp_path / "other/deertrail.sqlite3").read_bytes()
    assert (tmp_path / "other/secret-key").read_text() == settings.SECRET_KEY


@on_sqlite
def test_restore_replaces_data_only_when_told_to_and_keeps_a_copy(archive, user, settings, tmp_path):
    Query.objects.create(owner=user, question="Newer?")
    with pytest.raises(CommandError, match="--force"):
        call_command("restore", archive)
    assert Query.objects.count() == 2
    call_command("restore", archive, "--force")
    assert [query.question for query in Query.objects.all()] == ["Kept?"]
    with zipfile.ZipFile(max(settings.DATA_DIR.glob("backups/before-restore-*"))) as copy:
        assert questions_in(copy.extract("deertrail.sqlite3", tmp_path)) == ["Kept?", "Newer?"]


@on_sqlite
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:900] + bytes([data[900] ^ 255]) + data[901:],
        lambda data: data.replace(b"secret-key", b"secret-kez"),
        lambda data: b"",
    ],
    ids=["cut short", "one byte changed", "a part missing", "empty"],
)
def test_a_damaged_archive_changes_nothing(archive, user, settings, damage):
    Query.objects.create(owner=user, question="Newer?")
    archive.write_bytes(damage(archive.read_bytes()))
    before = set(settings.DATA_DIR.iterdir())
    with pytest.raises(CommandError, match="Nothing was changed"):
        call_command("restore", archive, "--force")
    assert Query.objects.count() == 2
    assert set(settings.DATA_DIR.iterdir()) == before


@on_sqlite
def test_a_damaged_database_can_be_restored_over(archive, tmp_path, settings):
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    (settings.DATA_DIR / "deertrail.sqlite3").write_bytes(b"rubbish" * 1000)
    call_command("restore", archive, "--force")
    assert questions_in(settings.DATA_DIR / "deertrail.sqlite3") == ["Kept?"]


@on_sqlite
def test_backup_overwrites_nothing_but_an_earlier_backup(archive, settings):
    call_command("backup", archive)
    with pytest.raises(CommandError, match="not an earlier backup"):
        call_command("backup", settings.DATA_DIR / "deertrail.sqlite3")
    with pytest.raises(CommandError, match="No such file or directory"):
        call_command("backup", archive.parent / "missing/backup.zip")


@on_sqlite
@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"word/document.xml": "A thesis"}, "not an earlier backup"),
        ({"secret-key": "Of something else"}, "not an earlier backup"),
        ({"secret-key": "Another", "deertrail.sqlite3": "Its data"}, "another installation"),
    ],
)
def test_backup_leaves_any_other_archive_alone(user, tmp_path, members, cause):
    with zipfile.ZipFile(tmp_path / "thesis.docx", "w") as other:
        for name, text in members.items():
            other.writestr(name, text)
    before = (tmp_path / "thesis.docx").read_bytes()
    with pytest.raises(CommandError, match=cause):
        call_command("backup", tmp_path / "thesis.docx")
    assert (tmp_path / "thesis.docx").read_bytes() == before


@on_sqlite
def test_an_emptied_data_folder_does_not_replace_its_backup(archive, user):
    before = archive.read_bytes()
    user.delete()
    with pytest.raises(CommandError, match="holds no data"):
        call_command("backup", archive)
    assert archive.read_bytes() == before


@on_sqlite
def test_housekeeping_removes_the_copy_of_a_killed_backup_but_not_of_a_live_one(tmp_path, settings):
    code = (
        "import sys, pathlib; from django.conf import settings; from research.db.scratch import scratch_folder\n"
        "settings.configure(DATA_DIR=pathlib.Path(sys.argv[1]))\n"
        "with scratch_folder(pathlib.Path(sys.argv[2])) as folder: (folder / 'copy').touch(); print(); input()"
    )
    command = [sys.executable, "-uc", code, settings.DATA_DIR, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as backup:
        backup.stdout.readline()
        housekeeping.tidy()
        assert len(list(tmp_path.glob(".backup-*/copy"))) == 1
        backup.kill()
    housekeeping.tidy()
    assert [*tmp_path.iterdir(), *settings.DATA_DIR.glob(".backup-*")] == []


@pytest.mark.parametrize(("command", "tool"), [("backup", "pg_dump"), ("restore", "pg_restore")])
def test_on_postgresql_they_point_to_its_own_tools(monkeypatch, tmp_path, command, tool):
    with monkeypatch.context() as patch:
        patch.setattr(connection, "vendor", "postgresql")
        with pytest.raises(CommandError, match=tool):
            call_command(command, tmp_path / "backup.zip")


@on_sqlite
def test_a_newer_version_takes_a_copy_before_it_migrates(settings, tmp_path):
    call_command("migrate", "sessions", "zero", verbosity=0)
    prepare_database()
    assert "django_session" in connection.introspection.table_names()
    with zipfile.ZipFile(max(settings.DATA_DIR.glob("backups/before-upgrade-*"))) as copy:
        file = copy.extract("deertrail.sqlite3", tmp_path)
    with closing(sqlite3.connect(file)) as database:
        assert not database.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()


def test_an_older_version_refuses_newer_data():
    recorder = MigrationRecorder(connection)
    recorder.record_applied("research", "9999_from_the_future")
    try:
        with pytest.raises(ImproperlyConfigured, match="newer version"):
            prepare_database()
    finally:
        recorder.record_unapplied("research", "9999_from_the_future")
