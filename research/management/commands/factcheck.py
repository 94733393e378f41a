import sys
from argparse import ArgumentParser
from dataclasses import replace

from research.citing.manuscript.parsing import PASTED
from research.config.config_file import ConfigFile
from research.errors import SettingsError
from research.library.documents import Upload, uploads_from
from research.management import arguments, base, running
from research.runs.factchecks import checking, is_address
from research.runs.submit import Submission


class Command(running.Command):
    help = "Checks someone else's report against its own sources. The result goes to stdout as Markdown."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, path = parser.add_argument, arguments.as_path
        add("report", nargs="?", metavar="FILE_OR_URL", help="Markdown, text, HTML, Word or PDF; - for standard input.")
        add("--docs", type=path, action="append", default=[], metavar="PATH", help="Sources to attach. Repeatable.")
        add("--no-model", action="store_true", help="Check by the rules alone, although a model is configured.")
        add("--fresh", action="store_true", help="Changes nothing: a check always reads its sources anew.")
        add("--config", type=path, metavar="FILE", help="A DeepSeeker configuration file.")
        add("--resume", metavar="ID", help="Go on from that check's last finished step.")
        add("--user", metavar="USERNAME", help="Whose history it joins.")
        self.add_output(parser)

    def submission(self, file: ConfigFile) -> Submission:
        given = self.given
        owner = base.user_in(given)
        sources = uploads_from(given["docs"]) if given["docs"] else []
        return replace(checking(owner, report_at(given["report"]), sources, no_model=given["no_model"]), inline=True)


def report_at(place: str | None) -> Upload | str:
    if place == "-":
        data = sys.stdin.buffer.read()
        return Upload(PASTED, len(data), lambda: data)
    if place and is_address(place):
        return place
    if not place or arguments.as_path(place).is_dir():
        raise SettingsError("Name the report to check: one file, or its address.")
    return uploads_from([arguments.as_path(place)])[0]
