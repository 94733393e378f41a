from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from portal.accounts.first_admin import setup_link
from portal.serving import EVERY_ADDRESS, WebProcess, listen
from research.errors import ResearchError
from research.management.commands import worker


class Command(worker.Command):
    help = "Start the portal and its workers. SIGTERM or Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: loopback)")
        parser.add_argument("--port", type=int, default=8085, help="default: 8085")

    def handle(self, **options: Any) -> None:
        supervisor = self.prepare()
        try:
            web = WebProcess(options["host"], listen(options["host"], options["port"]))
            try:
                supervisor.run(lambda: self.greet(web), web.keep_alive)
            finally:
                web.stop()
        except ResearchError as error:
            raise CommandError(error) from error

    def greet(self, web: WebProcess) -> None:
        lines = [f"Deertrail is running at {web.url}/ (Ctrl-C stops it). Its data is in {settings.DATA_DIR}."]
        if web.host in EVERY_ADDRESS and not settings.PORTAL_URL:
            lines.append(
                "Others reach it by this machine's name or IP address, without encryption. "
                "For any other name, or https, set PORTAL_URL."
            )
        if link := setup_link(web.url):
            lines.append(f"Open this link to create the first administrator:\n\n    {link}\n")
        self.say("\n".join(lines))
