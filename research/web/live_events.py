"""Follows a run's events, for WebSockets and event streams alike.

A watcher asks for what comes after the last event that it has. One poller answers all who are asking, so live,
reconnecting and replaying are one path, a slow client piles nothing up, and nobody holds a thread or a connection.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Collection
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.http import Http404

from research.db.database import close_database, in_database
from research.db.statements import prepared
from research.loops import per_loop
from research.models import Query
from research.runs import broadcast
from research.runs.audience import events_for
from research.runs.events import events_after_each
from research.web.access import owns, readable_query

POLL_SECONDS = 0.05
# With Redis, polling only makes up for news that was lost.
SAFETY_POLL_SECONDS = 1.0
# However fast news comes, the database is left alone for this long between two looks.
REST_SECONDS = 0.01
# With many runs to follow, it rests longer and finds more at each look, which leaves the CPU to the runs.
REST_A_RUN_SECONDS, LONGEST_REST_SECONDS = 0.002, 0.1
ACCESS_SECONDS = 1.0
# Well under the minute after which proxies drop a silent connection.
KEEP_ALIVE_SECONDS = 15.0
MAX_SEQUENCE = 2**31 - 1
# What is needed of a query, in the order of the model's fields.
STATE = ("id", "owner_id", "follows", "status", "report_id", "sequence")

Events = list[dict[str, Any]]


class Gone(Exception):
    """The query was deleted, or the watcher may no longer read it."""


class News(NamedTuple):
    events: Events
    # The run has ended, and these are its last events.
    final: bool = False
    gone: bool = False


@dataclass(eq=False)
class Watcher:
    user_id: int
    query_id: UUID
    cursor: int
    # When it was last known to have access.
    allowed: float = field(default_factory=time.monotonic)
    # The hash of the user's password at the first check. A new password ends what was opened under the old one.
    password: str = ""


async def follow(user_id: int, query_id: UUID, after: int) -> AsyncGenerator[Events]:
    """Each event once and in order, until the run has ended. An empty list is the cue for a keep-alive.

    The caller has checked access. It is checked again from then on, and losing it raises `Gone`.
    """
    watcher, poller = Watcher(user_id, query_id, after), poller_here()
    poller.join(watcher)
    try:
        while True:
            answer = poller.ask(watcher)
            while not (await asyncio.wait([answer], timeout=KEEP_ALIVE_SECONDS))[0]:
                yield []
            news = answer.result()
            if news.gone:
                raise Gone
            if news.events:
                watcher.cursor = news.events[-1]["sequence"]
                yield news.events
            if news.final:
                return
    finally:
        poller.leave(watcher)


class Poller:
    def __init__(self) -> None:
        self.watchers: set[Watcher] = set()
        self.asking: dict[Watcher, asyncio.Future[News]] = {}
        self.woken = asyncio.Event()
        self.polling: asyncio.Task[None] | None = None
        self.listening: asyncio.Task[None] | None = None

    def join(self, watcher: Watcher) -> None:
        self.watchers.add(watcher)
        # In a context of their own, since they outlive the request that happened to come first.
        if not self.polling or self.polling.done():
            self.polling = asyncio.create_task(self.poll(), context=Context())
        if broadcast.is_configured() and (not self.listening or self.listening.done()):
            self.listening = asyncio.create_task(broadcast.listen(self.hear), context=Context())

    def leave(self, watcher: Watcher) -> None:
        self.watchers.discard(watcher)
        self.asking.pop(watcher, None)

    def ask(self, watcher: Watcher) -> asyncio.Future[News]:
        self.asking[watcher] = asyncio.get_running_loop().create_future()
        # More may have come while it was sending what it had.
        self.woken.set()
        return self.asking[watcher]

    def hear(self, query_ids: list[UUID]) -> None:
        if not {watcher.query_id for watcher in self.watchers}.isdisjoint(query_ids):
            self.woken.set()

    async def poll(self) -> None:
        pause = SAFETY_POLL_SECONDS if broadcast.is_configured() else POLL_SECONDS
        while self.watchers:
            self.woken.clear()
            await self.answer()
            runs = len({watcher.query_id for watcher in self.watchers})
            rest = min(max(REST_SECONDS, runs * REST_A_RUN_SECONDS), LONGEST_REST_SECONDS)
            await asyncio.sleep(rest)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.woken.wait(), max(pause - rest, 0))
            if not self.watchers:
                await close_database()

    async def answer(self) -> None:
        asking = dict(self.asking)
        try:
            found = await in_database(look, list(asking))
        except Exception as error:
            for watcher, answer in asking.items():
                if self.asking.pop(watcher, None):
                    answer.set_exception(error)
            return
        for watcher, news in found.items():
            if self.asking.pop(watcher, None):
                asking[watcher].set_result(news)


poller_here = per_loop(Poller)


def look(watchers: Collection[Watcher]) -> dict[Watcher, News]:
    """One query when nothing has happened, and one more when any run has gone on."""
    states = states_of(frozenset(watcher.query_id for watcher in watchers))
    queries = {query.id: query for query in map(query_in, states)}
    watched = {watcher: query for watcher in watchers if (query := queries.get(watcher.query_id))}
    barred = without_access(list(watched), queries)
    behind = {(query.id, watcher.cursor) for watcher, query in watched.items() if watcher.cursor < query.sequence}
    events = events_after_each(list(behind))
    found = {}
    for watcher in watchers:
        if (query := watched.get(watcher)) is None or watcher in barred:
            found[watcher] = News([], gone=True)
        elif own := news_of(query, watcher.cursor, events.get((query.id, watcher.cursor), [])):
            found[watcher] = own._replace(events=events_for(watcher.user_id, query, own.events))
    return found


@prepared
def states_of(query_ids: frozenset[UUID]) -> QuerySet[Query, Any]:
    return Query.objects.filter(pk__in=query_ids).order_by().values_list(*STATE)


@lru_cache(maxsize=512)
def query_in(state: tuple[Any, ...]) -> Query:
    return Query.from_db(DEFAULT_DB_ALIAS, STATE, [UUID(str(state[0])), *state[1:]])


def news_of(query: Query, cursor: int, events: Events) -> News | None:
    if query.sequence <= cursor:
        return News([], final=True) if query.ended else None
    # If there are more than the row promised, the run was resumed in between.
    return News(events, final=query.ended and events[-1]["sequence"] == query.sequence) if events else None


def without_access(watchers: list[Watcher], queries: dict[UUID, Query]) -> set[Watcher]:
    now = time.monotonic()
    if all(now - watcher.allowed < ACCESS_SECONDS for watcher in watchers):
        return set()
    users = User.objects.in_bulk({watcher.user_id for watcher in watchers})
    pairs = {(watcher.user_id, watcher.query_id) for watcher in watchers}
    allowed = {(user, query) for user, query in pairs if user in users and may_read(users[user], queries[query])}
    barred = {watcher for watcher in watchers if (watcher.user_id, watcher.query_id) not in allowed}
    for watcher in set(watchers) - barred:
        password = users[watcher.user_id].password
        watcher.allowed, watcher.password = now, watcher.password or password
        if watcher.password != password:
            barred.add(watcher)
    return barred


def may_read(user: User, query: Query) -> bool:
    try:
        return (owns(user, query) and not query.follows) or bool(readable_query(user, query.pk))
    except Http404:
        return False
