"""robots.txt as RFC 9309 has it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass

from protego import Protego

from research.messages import msg
from research.reading.http.agent import AGENT
from research.reading.types import Unreadable

MAX_ROBOTS_BYTES = 512 * 1024
KEEP_SECONDS = 3600
# Long enough to spare a failing site, short enough that a retried run asks again.
KEEP_FAILURE_SECONDS = 10
MAX_SITES = 500


@dataclass
class Rules:
    expires: float
    parsed: Protego | None = None
    failure: Unreadable | None = None

    def check(self, url: str) -> None:
        if self.failure:
            raise self.failure.with_traceback(None)
        if self.parsed and not self.parsed.can_fetch(url, AGENT):
            raise Unreadable(msg("The site's robots.txt does not allow this page to be read."))


class RobotsCache:
    def __init__(self) -> None:
        self.tasks: dict[Hashable, asyncio.Task[Rules]] = {}

    async def rules(self, site: Hashable, download: Callable[[], Awaitable[bytes]]) -> Rules:
        task = self.tasks.pop(site, None)
        if task is None or is_stale(task):
            task = asyncio.create_task(load(download))
        self.tasks[site] = task
        if len(self.tasks) > MAX_SITES:
            del self.tasks[next(iter(self.tasks))]
        # Other runs wait for the same task, so one run's cancellation must not end it.
        return await asyncio.shield(task)


def is_stale(task: asyncio.Task[Rules]) -> bool:
    return task.done() and (task.cancelled() or bool(task.exception()) or task.result().expires < time.monotonic())


async def load(download: Callable[[], Awaitable[bytes]]) -> Rules:
    try:
        body = await download()
    except Unreadable as error:
        return Rules(time.monotonic() + KEEP_FAILURE_SECONDS, failure=error)
    parsed = await asyncio.to_thread(Protego.parse, body.decode("utf-8-sig", "replace")) if body else None
    return Rules(time.monotonic() + KEEP_SECONDS, parsed)
