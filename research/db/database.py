"""The way from a run's event loop to the database: one thread of our own, with one connection."""

import asyncio
import errno
import os
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cache, partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, InternalError, OperationalError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from research.db.reserve import release_reserve
from research.errors import ResearchError
from research.messages import msg

P = ParamSpec("P")
T = TypeVar("T")
Write = tuple[Callable[[], object], Future[None]]

# Long enough for a database to restart.
PATIENCE_SECONDS = 120
MOST_IN_COMPANY = 32
LARGE_VALUE = 10_000_000
POSTGRESQL_DISK_FULL, POSTGRESQL_IDLE_TOO_LONG = "53100", "25P03"


@cache
def thread_of(process: int) -> ThreadPoolExecutor:
    # By process, since threads do not survive a fork.
    return ThreadPoolExecutor(1, thread_name_prefix="database")


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`work` is tried again while the database is away, so it must be one transaction or safe to repeat."""
    return await asyncio.wrap_future(thread_of(os.getpid()).submit(patiently, partial(work, *args, **kwargs)))


async def in_company(write: Callable[[], object]) -> None:
    """For an atomic write that is safe to repeat. On SQLite, those that wait share one commit.

    There each commit waits for the disk while it holds every other writer off. On PostgreSQL they would only deadlock.
    """
    waiting, done = company_of(os.getpid()), Future[None]()
    done.set_running_or_notify_cancel()
    waiting.append((write, done))
    thread_of(os.getpid()).submit(write_waiting, waiting)
    await asyncio.wrap_future(done)


@cache
def company_of(process: int) -> deque[Write]:
    return deque()


def write_waiting(waiting: deque[Write]) -> None:
    count = min(len(waiting), MOST_IN_COMPANY if connection.vendor == "sqlite" else 1)
    writes = [waiting.popleft() for _ in range(count)]
    if count > 1:
        # If any fails, each is made again by itself, and so only that one fails.
        with suppress(Exception):
            with transaction.atomic():
                for write, _ in writes:
                    write()
            while writes:
                writes.pop(0)[1].set_result(None)
    for write, done in writes:
        try:
            patiently(write)
        except Exception as error:
            done.set_exception(error)
        else:
            done.set_result(None)


async def close_database() -> None:
    await in_database(connections.close_all)


def patiently(work: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return work()
        except (OperationalError, InterfaceError, InternalError) as error:
            if is_disk_full(error):
                release_reserve()
                raise ResearchError(
                    msg("The database's disk is full. Free some space, then resume the run.")
                ) from error
            if time.monotonic() > deadline or not may_pass(error):
                raise
            connection.close()
            time.sleep(0.5)


def is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error and error.__cause__
    return (
        getattr(cause, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
        or getattr(cause, "sqlstate", "") == POSTGRESQL_DISK_FULL
    )


def may_pass(error: Exception) -> bool:
    if isinstance(error, InternalError):
        return getattr(error.__cause__, "sqlstate", "") == POSTGRESQL_IDLE_TOO_LONG
    return connection.vendor != "sqlite" or getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def limit_idle_transactions(connection: BaseDatabaseWrapper, **signal: object) -> None:
    """A process that is paused or cut off in a transaction would keep its row locks, and so its run, for hours."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET idle_in_transaction_session_timeout = '15s'")


def release_copy(size: int) -> None:
    """After writing a large value. SQLite's cached statement would hold a copy of it until its next use."""
    if connection.vendor == "sqlite" and size > LARGE_VALUE:
        transaction.on_commit(connection.close)


def let_others_write() -> None:
    """Between transactions in a row. Whoever waits for SQLite's lock looks only every 0.1 s, and would never get it."""
    if connection.vendor == "sqlite":
        time.sleep(0.11)


def empty_write_ahead_log(patience: float = 0.2) -> None:
    """SQLite overwrites what is deleted, but its log keeps the old pages. If it is busy, a later call will do."""
    if connection.vendor == "sqlite":
        file = connection.settings_dict["NAME"]
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(file, timeout=patience)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
