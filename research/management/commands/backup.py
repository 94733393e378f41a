from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from portal.backups import write_backup
from research.errors import ResearchError


class Command(BaseCommand):
    help = "Write everything in the data folder to one ZIP archive. The portal may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, **options: Any) -> None:
        try:
            write_backup(options["file"])
        except ResearchError as error:
            raise CommandError(error) from error
        self.stdout.write(f"Saved {settings.DATA_DIR} as {options['file']}. It holds secrets: keep it private.")
        if not User.objects.exists():
            self.stderr.write("That data folder is empty. If you meant another, set PORTAL_DATA_DIR.")
