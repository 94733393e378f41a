"""Brings the database up to date before a command uses it."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock


def prepare_database() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if known_migrations() - set(MigrationRecorder(connection).applied_migrations()):
            call_command("createcachetable", verbosity=0)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def known_migrations() -> set[tuple[str, str]]:
    # By file name: Django's loader imports them all, which every command would wait for.
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }
