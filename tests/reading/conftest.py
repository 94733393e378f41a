from contextlib import ExitStack

import pytest

from research.reading.http.fetch import Fetcher
from research.reading.http.transport import close_connections
from research.reading.types import ReadingSettings
from tests.doubles.server import Response, Server


@pytest.fixture
async def site():
    """Starts a server from a map of paths to bodies, responses, or functions that give one."""

    def start(pages, host="127.0.0.1"):
        def respond(request):
            page = pages.get(request.path, Response("Not found", 404))
            page = page(request) if callable(page) else page
            return page if isinstance(page, Response) else Response(page)

        return stack.enter_context(Server(respond, host))

    with ExitStack() as stack:
        yield start
        await close_connections()


@pytest.fixture
def fetcher():
    return Fetcher(ReadingSettings(allow_private=("127.0.0.1",)))
