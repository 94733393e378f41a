"""With Redis, tells every web process at once that a query has new events. Watchers also poll, so news may be lost."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Any
from uuid import UUID

from django.conf import settings

logger = logging.getLogger(__name__)

GROUP = "events"
PATIENCE_SECONDS = 2


def is_configured() -> bool:
    return bool(getattr(settings, "CHANNEL_LAYERS", None))


def broadcast(query_id: UUID, **signal: object) -> None:
    """Returns at once, whatever state Redis is in."""
    if is_configured():
        publisher_of(os.getpid()).add(query_id)


class Publisher:
    """A thread of its own, so that a Redis that hangs holds up no run. News that piles up is sent as one."""

    def __init__(self) -> None:
        self.pending: set[str] = set()
        self.changed = threading.Condition()
        threading.Thread(target=self.publish, name="broadcast", daemon=True).start()

    def add(self, query_id: UUID) -> None:
        with self.changed:
            self.pending.add(str(query_id))
            self.changed.notify()

    def take(self) -> list[str]:
        with self.changed:
            self.changed.wait_for(lambda: self.pending)
            taken, self.pending = self.pending, set()
        return list(taken)

    def publish(self) -> None:
        loop, failing = asyncio.new_event_loop(), False
        while True:
            message = {"type": "events.added", "queries": self.take()}
            try:
                loop.run_until_complete(asyncio.wait_for(layer().group_send(GROUP, message), PATIENCE_SECONDS))
                failing = False
            except Exception as error:
                if not failing:
                    logger.warning("Redis cannot be reached, so live events are a little late: %r", error)
                failing = True


@cache
def publisher_of(process: int) -> Publisher:
    # By process, since threads do not survive a fork.
    return Publisher()


async def listen(hear: Callable[[list[UUID]], None]) -> None:
    """Never returns. Once it has subscribed, the channel layer reconnects by itself."""
    while True:
        try:
            channel = await layer().new_channel()
            await layer().group_add(GROUP, channel)
            break
        except Exception as error:
            logger.warning("Redis cannot be reached, so live events are a little late: %r", error)
            await layer().flush()
            await asyncio.sleep(5)
    while True:
        message = await layer().receive(channel)
        hear([UUID(query_id) for query_id in message["queries"]])


def layer() -> Any:
    from channels.layers import get_channel_layer

    return get_channel_layer()
