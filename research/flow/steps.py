"""Durable steps. To resume a run, start it again from the top: finished steps return at once."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from research.errors import ResearchError
from research.flow.journal import Journal
from research.messages import msg

MAX_KEY_CHARACTERS = 300


@cache
def adapter(returns: Any) -> TypeAdapter[Any]:
    return TypeAdapter(returns)


class Steps:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.running: dict[str, asyncio.Task[None]] = {}

    async def once(self, key: str, work: Callable[[], Any | Awaitable[Any]], returns: Any) -> Any:
        """Callers that ask for one key share one execution, which outlives any of them that gives up waiting."""
        if len(key) > MAX_KEY_CHARACTERS:
            raise ResearchError(
                msg(
                    "A step's key may have %(limit)s characters: shorten %(key)s….",
                    limit=MAX_KEY_CHARACTERS,
                    key=repr(key[:60]),
                )
            )
        if key not in self.running and key not in self.journal.steps:
            self.running[key] = asyncio.create_task(self.execute(key, work, returns))
        if task := self.running.get(key):
            await asyncio.shield(task)
        # Always from the stored form, so that a first run and a resumed one see the same value.
        return self.stored(key, returns)

    def stored(self, key: str, returns: Any) -> Any:
        return adapter(returns).validate_json(self.journal.steps[key])

    async def execute(self, key: str, work: Callable[[], Any | Awaitable[Any]], returns: Any) -> None:
        began = time.monotonic()
        try:
            value = work()
            if inspect.isawaitable(value):
                value = await value
            result = adapter(returns).dump_json(value, round_trip=True).decode()
            await self.journal.store(key, result, time.monotonic() - began)
        finally:
            del self.running[key]

    async def abandon(self) -> None:
        tasks = list(self.running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
