from argparse import ArgumentParser
from typing import Any

from research.handover.colleagues import find_account, invite, members_of, remove_member
from research.management import base
from research.models import Member


class Command(base.Command):
    help = "Invites colleagues to a query, or removes them, and lists who is invited."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("names", nargs="*", metavar="USER", help="A username or an e-mail address.")
        either = parser.add_mutually_exclusive_group()
        either.add_argument("--role", type=str.lower, choices=Member.Role.values, default="reader")
        either.add_argument("--remove", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        query = base.find_query(given["id"])
        for name in given["names"]:
            if given["remove"]:
                remove_member(query, find_account(name))
            else:
                invite(query, name, given["role"])
        self.stdout.write(f"{query.owner} (owner)")
        for member in members_of(query):
            self.stdout.write(str(member))
