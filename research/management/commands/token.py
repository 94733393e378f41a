from argparse import ArgumentParser
from typing import Any

from portal.accounts.tokens import create_token
from research.management import base
from research.reading.text import one_line


class Command(base.Command):
    help = "Prints a new API token. It cannot be shown again; its user can revoke it on their account page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--name", default="command line", help="what the account page calls it")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(create_token(base.find_user(options["username"]), one_line(options["name"])[:100]))
