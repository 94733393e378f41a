from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from portal.backups import restore_backup
from portal.database import prepare_database
from research.errors import ResearchError


class Command(BaseCommand):
    help = "Fill the data folder from an archive that `backup` wrote."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--force", action="store_true", help="replace the data that is there, keeping a copy")

    def handle(self, **options: Any) -> None:
        try:
            kept = restore_backup(options["file"], overwrite=options["force"])
        except ResearchError as error:
            raise CommandError(error) from error
        prepare_database()
        self.stdout.write(f"Restored {options['file']} into {settings.DATA_DIR}. If the portal is running, restart it.")
        if kept:
            self.stdout.write(f"What was there before is kept as {kept}.")
