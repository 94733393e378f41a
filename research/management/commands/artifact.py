from argparse import ArgumentParser
from typing import Any

from research.handover.artifacts import export_artifact
from research.management import arguments, base


class Command(base.Command):
    help = "Saves one of a report's calculated tables as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("number", type=int, nargs="?", default=0, metavar="NUMBER", help="Default: 0, the first.")
        parser.add_argument("--output", type=arguments.as_path, metavar="FILE", help="Default: stdout.")

    def handle(self, *args: Any, **given: Any) -> None:
        self.hand_over(export_artifact(base.find_query(given["id"]), given["number"]).data, given["output"])
