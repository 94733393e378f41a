"""The chain's primitives, as workflows get them: without a `Run` to pass around, and with its rules enforced."""

import asyncio
import inspect
import traceback
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, overload

from research.flow import parallel as flow
from research.flow.parallel import Failure
from research.llm.types import ModelError
from research.messages import msg
from research.workflows.faults import at, cause_of, line_in, no_exit
from research.workflows.session import WITHIN, current

T = TypeVar("T")

KEY_PREFIX = "workflow/"


@overload
async def step(key: str, work: Callable[[], Awaitable[T] | T], returns: type[T]) -> T: ...
@overload
async def step(key: str, work: Callable[[], Any]) -> Any: ...
async def step(key: str, work: Callable[[], Any], returns: Any = Any) -> Any:
    """Calls `work` once and stores its result: JSON data, or a value of the type `returns`. A key serves one step."""
    session = current()
    if not callable(work):
        session.refuse(f"step({key!r}, …) needs a function, not its result. Write `lambda: …`.")
    if key in session.keys:
        session.refuse(f"Two steps have the key {key!r}. Give each its own, such as f'{key}/{{item}}'.")
    session.keys.add(key)
    try:
        return await session.run.step(f"{KEY_PREFIX}{key}", lambda: call(key, work), returns)
    except Exception:
        # Nothing was stored, so the workflow may try again under this key.
        if f"{KEY_PREFIX}{key}" not in session.run.journal.steps:
            session.keys.remove(key)
        raise


async def call(key: str, work: Callable[[], Any]) -> Any:
    """A plain function gets a thread, since it may block and other runs share the loop."""

    def in_thread() -> Any:
        with no_exit():
            return work()

    WITHIN.set(key)
    value = work() if inspect.iscoroutinefunction(work) else await asyncio.to_thread(in_thread)
    return await guarded(value) if inspect.isawaitable(value) else value


async def guarded(work: Awaitable[T]) -> T:
    with no_exit():
        return await work


async def parallel(work: Iterable[Awaitable[T]]) -> list[T | Failure]:
    """Awaits all of it at once, and keeps its order. An item that raises gives a `Failure`, and a partial report."""
    session = current()
    file = session.workflow.file
    callers = [line for frame, line in traceback.walk_stack(inspect.currentframe()) if frame.f_code.co_filename == file]
    items = list(work)
    if not all(map(inspect.isawaitable, items)):
        session.refuse("parallel() takes calls that are not yet awaited, such as [agent(text) for text in texts].")
    outcomes = await flow.parallel(map(guarded, items))
    for error in (outcome.error for outcome in outcomes if isinstance(outcome, Failure)):
        # An endpoint that is down fails the run, which can then be resumed and made whole.
        if session.fatal or isinstance(error, ModelError):
            raise session.fatal or error
        line = line_in(file, error) or next(iter(callers), session.workflow.line)
        session.run.progress.fall_short(
            "short_part", msg("A part of the workflow failed. %(cause)s", cause=at(file, line, cause_of(error)))
        )
    return outcomes


async def pipeline(items: Iterable[Any], *stages: Callable[[Any], Any]) -> list[Any]:
    """Passes each item through the stages, without waiting for the other items between them. Fails like `parallel`."""

    async def through(item: Any) -> Any:
        for stage in stages:
            item = stage(item)
            item = await item if inspect.isawaitable(item) else item
        return item

    return await parallel(map(through, items))


@contextmanager
def phase(title: str) -> Iterator[None]:
    """Shows the work inside it under one of the titles in META."""
    session = current()
    session.require_own_task("phase")
    if title not in (phases := session.workflow.meta.phases):
        session.refuse(f"The phase {title!r} is not among META's phases: {', '.join(phases)}.")
    with session.run.progress.phase(title):
        yield


def log(message: str) -> None:
    """Shows one line of progress."""
    session = current()
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        session.loop.call_soon_threadsafe(session.run.progress.log, message)
    else:
        session.run.progress.log(message)
