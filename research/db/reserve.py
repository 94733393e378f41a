"""A little disk space that is held back, so that a run can still record that the disk is full."""

import shutil
from contextlib import suppress

from django.conf import settings
from django.db import connection

RESERVE_NAME = "reserve"
RESERVE_BYTES = 4 * 2**20


def keep_reserve() -> None:
    file = settings.DATA_DIR / RESERVE_NAME
    if connection.vendor != "sqlite" or file.exists():
        return
    with suppress(OSError):
        if shutil.disk_usage(settings.DATA_DIR).free > 3 * RESERVE_BYTES:
            file.write_bytes(b"\1" * RESERVE_BYTES)


def release_reserve() -> None:
    (settings.DATA_DIR / RESERVE_NAME).unlink(missing_ok=True)
