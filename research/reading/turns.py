"""Users take turns at the parsers, so that one's many files do not hold up another's few."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

from research.loops import per_loop

PARSERS = 3
# Someone who has no parser gets one at once, up to this many in all.
MOST_PARSERS = 5

reading_for: ContextVar[object] = ContextVar("reading_for", default=None)


class Turns:
    def __init__(self) -> None:
        self.held: Counter[object] = Counter()
        self.waiting: dict[asyncio.Event, object] = {}

    @asynccontextmanager
    async def take(self) -> AsyncIterator[bool]:
        """Yields whether the user has other files at the parsers."""
        user, granted = reading_for.get(), asyncio.Event()
        others = bool(self.held[user])
        self.waiting[granted] = user
        self.grant()
        try:
            await granted.wait()
            yield others
        finally:
            if granted.is_set():
                self.held -= Counter([user])
            self.waiting.pop(granted, None)
            self.grant()

    def grant(self) -> None:
        while self.waiting:
            turn = min(self.waiting, key=lambda turn: self.held[self.waiting[turn]])
            if self.held.total() >= (PARSERS if self.held[self.waiting[turn]] else MOST_PARSERS):
                return
            self.held[self.waiting.pop(turn)] += 1
            turn.set()


parsers = per_loop(Turns)
