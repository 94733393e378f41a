"""The data folder as one ZIP archive. SQLite's backup API reads and writes the database, so the portal can stay up."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db import connection

from portal.database import is_newer
from research.db.reserve import RESERVE_NAME
from research.db.scratch import PREFIX, scratch_folder
from research.errors import ResearchError

DATABASE, SECRET, COPIES = "deertrail.sqlite3", "secret-key", "backups"
DAMAGED = (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error)


def write_backup(target: Path) -> None:
    require_sqlite("pg_dump")
    target = target.resolve()
    try:
        if target.exists() and not (target.is_file() and target.stat().st_size == 0):
            require_own_backup(target)
        with scratch_folder(target.parent) as scratch:
            snapshot, archive = Path(scratch, DATABASE), Path(scratch, "archive")
            copy_database(settings.DATA_DIR / DATABASE, snapshot)
            archive.touch(mode=0o600)
            with ZipFile(archive, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped:
                zipped.write(snapshot, DATABASE)
                for file in other_files(settings.DATA_DIR):
                    if file != target:
                        zipped.write(file, file.relative_to(settings.DATA_DIR))
            with archive.open("rb") as written:
                os.fsync(written.fileno())
            archive.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise ResearchError(f"{target} could not be written: {cause(error)}.") from error


def require_own_backup(target: Path) -> None:
    """The secret key tells one installation from another, and a mistyped data folder has a new one."""
    foreign = ResearchError(f"{target} exists and is not an earlier backup. Choose another file name.")
    if not target.is_file():
        raise foreign
    try:
        with ZipFile(target) as zipped:
            zipped.getinfo(DATABASE)
            key = zipped.read(SECRET)
    except (KeyError, *DAMAGED) as error:
        raise foreign from error
    folder = settings.DATA_DIR
    if key != (folder / SECRET).read_bytes():
        cause = f"{target} is a backup of another installation than the one in {folder}"
    elif not holds_data(folder / DATABASE):
        cause = f"{folder} holds no data, and {target} may"
    else:
        return
    raise ResearchError(f"{cause}. Nothing was changed. Check PORTAL_DATA_DIR, or choose another file name.")


def keep_copy(reason: str) -> Path:
    target: Path = settings.DATA_DIR / COPIES / f"{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    target.parent.mkdir(exist_ok=True)
    write_backup(target)
    return target


def restore_backup(archive: Path, *, overwrite: bool) -> Path | None:
    """Returns where the data that it replaced is kept, if there was any."""
    require_sqlite("pg_restore")
    live = settings.DATA_DIR / DATABASE
    with unpacked(archive) as folder:
        occupied = holds_data(live)
        if occupied and not overwrite:
            raise ResearchError(f"{settings.DATA_DIR} already holds data. Add --force to replace it.")
        try:
            kept = set_aside(live) if occupied else None
            copy_database(folder / DATABASE, live)
            for file in other_files(folder):
                destination = settings.DATA_DIR / file.relative_to(folder)
                destination.parent.mkdir(parents=True, exist_ok=True)
                file.chmod(0o600)
                file.replace(destination)
        except (OSError, sqlite3.Error) as error:
            raise ResearchError(f"{settings.DATA_DIR} could not be written: {cause(error)}.") from error
    return kept


@contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    """Everything is unpacked and checked before anything is replaced."""
    with scratch_folder(settings.DATA_DIR) as scratch:
        try:
            with ZipFile(archive) as zipped:
                if not {DATABASE, SECRET} <= set(zipped.namelist()):
                    raise BadZipFile("it lacks the database or the secret key")
                zipped.extractall(scratch)
            make_ready(Path(scratch, DATABASE))
        except OSError as error:
            raise ResearchError(f"{archive} could not be unpacked: {cause(error)}. Nothing was changed.") from error
        except (*DAMAGED, sqlite3.Error) as error:
            message = f"{archive} is damaged or is no Deertrail backup ({error}). Nothing was changed."
            raise ResearchError(message) from error
        yield scratch


def make_ready(file: Path) -> None:
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        if not is_sound(file):
            raise sqlite3.DatabaseError("its database fails SQLite's check")
        if is_newer(set(database.execute("SELECT app, name FROM django_migrations"))):
            raise ResearchError("That backup is from a newer version of Deertrail. Install that version first.")
        # A worker that is running now may hold one of these jobs at a later point, and must not write to it.
        database.execute("UPDATE research_job SET epoch = epoch + 1000000")


def holds_data(file: Path) -> bool:
    """A database that has only been migrated holds none. One that cannot be read may."""
    try:
        with closing(sqlite3.connect(file)) as database:
            has_table = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'auth_user'").fetchone()
            return bool(has_table and database.execute("SELECT 1 FROM auth_user").fetchone())
    except sqlite3.Error:
        return True


def set_aside(live: Path) -> Path:
    if is_sound(live):
        return keep_copy("before-restore")
    # SQLite can neither copy a damaged file nor write over it.
    folder = live.parent / COPIES / f"damaged-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    folder.mkdir(parents=True)
    for file in list(live.parent.glob(f"{DATABASE}*")):
        file.replace(folder / file.name)
    return folder


def is_sound(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file)) as database:
            return bool(database.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def copy_database(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source, timeout=20)) as old, closing(sqlite3.connect(target, timeout=20)) as new:
        old.backup(new)


def other_files(folder: Path) -> list[Path]:
    def wanted(file: Path) -> bool:
        parts = file.relative_to(folder).parts
        passing = file.suffix == ".lock" or any(part.startswith(PREFIX) for part in parts)
        return not (passing or parts[0].startswith(DATABASE) or parts[0] in (COPIES, RESERVE_NAME))

    return [file for file in sorted(folder.rglob("*")) if file.is_file() and wanted(file)]


def require_sqlite(tool: str) -> None:
    if connection.vendor != "sqlite":
        raise ResearchError(f"With DATABASE_URL, PostgreSQL holds everything, files and secret key too. Use {tool}.")


def cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
