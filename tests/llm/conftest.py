from contextlib import ExitStack

import pytest

from research.llm import backoff
from research.reading.http.transport import close_connections
from tests.doubles.model import ModelServer


@pytest.fixture
async def serve(monkeypatch):
    """Starts a model server that gives these replies in turn, and the last one from then on."""
    monkeypatch.setattr(backoff, "FIRST_PAUSE", 0.001)

    def start(*replies, flavour="openai", **options):
        script = list(replies)

        def answer(body):
            reply = script.pop(0) if len(script) > 1 else script[0]
            return reply(body) if callable(reply) else reply

        return servers.enter_context(ModelServer(answer, flavour, **options))

    with ExitStack() as servers:
        yield start
        await close_connections()
