"""State that all the runs on an event loop share, and that is of no use on another."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def per_loop(make: Callable[[], T]) -> Callable[[], T]:
    made: dict[asyncio.AbstractEventLoop, T] = {}

    def here() -> T:
        loop = asyncio.get_running_loop()
        if loop not in made:
            # A value may refer to its loop, so weak keys would never let go.
            for closed in [other for other in list(made) if other.is_closed()]:
                made.pop(closed, None)
            made[loop] = make()
        return made[loop]

    return here
