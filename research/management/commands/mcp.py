import asyncio
import os
import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from research.errors import SettingsError
from research.management import base


class Command(base.Command):
    help = "The MCP server on stdio, for an assistant to start. It needs no worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--user", metavar="USERNAME", help="Whose history, library and quotas it uses.")

    def handle(self, *args: Any, **given: Any) -> None:
        user = base.user_in(given)
        if given["user"] and not user.is_active:
            raise SettingsError(f"The account {user.username!r} is switched off. An administrator can switch it on.")
        # The command line's own account is inactive only so that nobody can sign in to it. This is never saved.
        user.is_active = True
        asyncio.run(serve(user, settings.PORTAL_URL if given["user"] else ""))


async def serve(user: User, portal_url: str) -> None:
    from mcp.server.stdio import stdio_server

    from research.web.mcp.server import server_for
    from research.workers.standby import stand_by

    server, loop = server_for(user, portal_url), asyncio.get_running_loop()
    # While this is open, whatever else is printed goes to stderr.
    async with stdio_server() as (incoming, outgoing):
        standby = asyncio.create_task(stand_by(user.pk))
        serving = asyncio.create_task(server.run(incoming, outgoing, server.create_initialization_options()))
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, standby.cancel)
        await asyncio.wait([standby, serving], return_when=asyncio.FIRST_COMPLETED)
        standby.cancel()
        with suppress(asyncio.CancelledError):
            await standby
        if not serving.done():
            # The SDK's thread that reads standard input cannot be stopped.
            os._exit(0)
        await serving
