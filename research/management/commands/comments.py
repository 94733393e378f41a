from argparse import ArgumentParser
from typing import Any

from django.utils.timezone import localtime

from research.handover.colleagues import add_comment, comments_on
from research.management import base


class Command(base.Command):
    help = "Lists the comments on a report, after adding one in its owner's name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("--add", nargs=2, metavar=("SECTION", "TEXT"), help="summary, key-points, section-0 …")

    def handle(self, *args: Any, **given: Any) -> None:
        query = base.find_query(given["id"])
        if given["add"]:
            add_comment(query, query.owner, *given["add"])
        for comment in comments_on(query):
            head = f"{comment.author} on {comment.section}, {localtime(comment.created):%Y-%m-%d %H:%M}"
            self.stdout.write("\n  ".join([head, *comment.text.splitlines()]))
