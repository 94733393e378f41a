"""A query's events are rows, so watching live, reconnecting and replaying are all one read."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from research.db.statements import rows
from research.messages import MARK, unpacked
from research.models import Event, Query
from research.models.trail import event_json

# Sent with `query_id` after a commit that added events. It only hastens watchers; the rows are the truth.
events_added = Signal()

AT_ONCE, PLACES_A_STATEMENT = 500, 100
# A query's id, and the sequence number of the last event that someone has of it.
Place = tuple[UUID, int]


def events_after(query_id: UUID | str, sequence: int, limit: int = AT_ONCE) -> list[dict[str, Any]]:
    return [event.as_json() for event in Event.objects.filter(query_id=query_id, sequence__gt=sequence)[:limit]]


def events_after_each(places: Sequence[Place]) -> dict[Place, list[dict[str, Any]]]:
    """In SQL of our own, since building a filter for each place took a tenth of a busy portal's CPU."""
    stored: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    for start in range(0, len(places), PLACES_A_STATEMENT):
        some = places[start : start + PLACES_A_STATEMENT]
        ranges = " OR ".join(["(query_id = %s AND sequence > %s AND sequence <= %s)"] * len(some))
        values = [value for query_id, after in some for value in (query_id.hex, after, after + AT_ONCE)]
        statement = f"SELECT query_id, sequence, type, data, created FROM research_event WHERE {ranges}"
        for query_id, sequence, type, text, created in rows(statement, values):
            name, data = name_of(query_id), unpacked(json.loads(text)) if MARK in text else json.loads(text)
            stored[name][sequence] = event_json(name, sequence, type, data, created)
    return {
        (query_id, after): list(takewhile(bool, (own.get(after + n, {}) for n in range(1, AT_ONCE + 1))))
        for query_id, after in places
        for own in [stored[name_of(query_id)]]
    }


@lru_cache(maxsize=1024)
def name_of(query_id: UUID | str) -> str:
    """SQLite gives an id without its dashes."""
    return str(UUID(str(query_id)))


def append_event(query: Query, type: str, **data: Any) -> None:
    """For a query that no worker holds. The caller has locked its row in this transaction."""
    query.sequence += 1
    query.save(update_fields=["sequence"])
    Event.objects.create(query=query, sequence=query.sequence, type=type, data=data)
    announce(query.pk)


def announce(query_id: UUID) -> None:
    transaction.on_commit(lambda: events_added.send_robust(Query, query_id=query_id))
