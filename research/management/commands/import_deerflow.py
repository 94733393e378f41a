from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from research.deerflow.importing import folders_in, import_folders
from research.errors import ResearchError
from research.management import base
from research.reading.text import one_line


class Command(base.Command):
    help = "Imports a Go DeerFlow data folder into a user's history. Importing it again changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="DeerFlow's data folder")
        parser.add_argument("--user", required=True, metavar="USERNAME", help="whose history it joins")

    def handle(self, *args: Any, **options: Any) -> None:
        owner, counts = base.find_user(options["user"]), Counter[str]()
        for folder, outcome in import_folders(owner, folders_in(options["folder"].expanduser())):
            if isinstance(outcome, ResearchError):
                counts["broken"] += 1
                self.tell(one_line(f"Skipped {folder.name}: {outcome}"))
            else:
                counts["new" if outcome else "known"] += 1
        self.stdout.write(f"Imported {counts['new']}, already here {counts['known']}, skipped {counts['broken']}.")
        if counts["broken"] == counts.total():
            raise ResearchError("No folder could be imported. Mend those named above, and run this again.")
