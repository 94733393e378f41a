import sys
from argparse import ArgumentParser
from typing import Any

from research.errors import SettingsError
from research.handover.exports import FORMATS, export_query
from research.management import arguments, base

TEXT_FORMATS = ("md", "html", "json", "bib", "csv")


class Command(base.Command):
    help = "Saves a stored report."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("--format", type=str.lower, choices=FORMATS, help="Default: by the file's ending, else md.")
        parser.add_argument("--output", type=arguments.as_path, metavar="FILE", help="Default: stdout.")

    def handle(self, *args: Any, **given: Any) -> None:
        query, path = base.find_query(given["id"]), given["output"]
        ending = path.suffix[1:].lower() if path else ""
        format = given["format"] or (ending if ending in FORMATS else "md")
        if not path and format not in TEXT_FORMATS and sys.stdout.isatty():
            raise SettingsError(f"A {format} file cannot be shown in a terminal. Add --output FILE.")
        self.hand_over(export_query(query, format).data, path)
