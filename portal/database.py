"""Brings the database up to date before a command uses it."""

import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from portal.machines import MIGRATION_LOCK
from research.db.reserve import keep_reserve

OWN_APPS = ("research", "accounts")


def prepare_database() -> None:
    with migration_lock():
        applied = set(MigrationRecorder(connection).applied_migrations())
        if is_newer(applied):
            raise ImproperlyConfigured(
                "This data was written by a newer version of Deertrail. Install that version again, "
                "or restore a backup from before the upgrade."
            )
        if known_migrations() - applied:
            if applied and connection.vendor == "sqlite":
                from portal.backups import keep_copy

                print(f"Updating the database. A copy is kept as {keep_copy('before-upgrade')}.", file=sys.stderr)
            call_command("createcachetable", verbosity=0)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    keep_reserve()


@contextmanager
def migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        yield
    finally:
        connection.close()  # The lock goes with the session.


def is_newer(applied: set[tuple[str, str]]) -> bool:
    return any(app in OWN_APPS for app, _ in applied - known_migrations())


def known_migrations() -> set[tuple[str, str]]:
    # By file name: Django's loader imports them all, which every command would wait for.
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }
