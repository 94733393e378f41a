"""Work side by side. Results keep the order of the input, and one item's failure does not stop the others."""

import asyncio
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    error: Exception


async def parallel(work: Iterable[Awaitable[T]]) -> list[T | Failure]:
    """Awaits all of it at once. An item that raises becomes a `Failure`, which the caller must handle."""

    async def attempt(item: Awaitable[T]) -> T | Failure:
        try:
            return await item
        except Exception as error:
            return Failure(error)

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(attempt(item)) for item in work]
    return [task.result() for task in tasks]


def results(outcomes: Iterable[T | Failure]) -> list[T]:
    """For callers that need every item: raises the first failure, after its siblings have stored their work."""
    values = []
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            raise outcome.error
        values.append(outcome)
    return values
