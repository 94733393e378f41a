"""Scratch folders for copies of the database. A process that is killed leaves one, and housekeeping finds it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

PREFIX = ".backup-"


def scratch_lock() -> BaseFileLock:
    return FileLock(settings.DATA_DIR / "scratch.lock", is_singleton=True)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """One that lies elsewhere has a link to it in the data folder."""
    name = PREFIX + token_hex(8)
    folder, entry = parent.resolve() / name, settings.DATA_DIR / name
    with scratch_lock():
        try:
            if folder != entry:
                entry.symlink_to(folder)
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            remove(entry)


def remove_abandoned_scratch() -> None:
    with suppress(Timeout), scratch_lock().acquire(blocking=False):
        for entry in [*settings.DATA_DIR.glob(f"{PREFIX}*"), *settings.DATA_DIR.glob(f"backups/{PREFIX}*")]:
            remove(entry)


def remove(entry: Path) -> None:
    if entry.resolve().name == entry.name:
        shutil.rmtree(entry.resolve(), ignore_errors=True)
    if entry.is_symlink():
        entry.unlink()
