"""A query's events are rows, so watching live, reconnecting and replaying are all one read."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from research.models import Event, Query

# Sent with `query_id` after a commit that added events. It only hastens watchers; the rows are the truth.
events_added = Signal()

AT_ONCE, PLACES_A_STATEMENT = 500, 100
# A query's id, and the sequence number of the last event that someone has of it.
Place = tuple[UUID, int]


def events_after(query_id: UUID | str, sequence: int, limit: int = AT_ONCE) -> list[dict[str, Any]]:
    return [event.as_json() for event in Event.objects.filter(query_id=query_id, sequence__gt=sequence)[:limit]]


def events_after_each(places: Sequence[Place]) -> dict[Place, list[dict[str, Any]]]:
    """In SQL of our own, since building a filter for each place took a tenth of a busy portal's CPU."""
    rows: dict[UUID, dict[int, dict[str, Any]]] = defaultdict(dict)
    for start in range(0, len(places), PLACES_A_STATEMENT):
        some = places[start : start + PLACES_A_STATEMENT]
        ranges = " OR ".join(["(query_id = %s AND sequence > %s AND sequence <= %s)"] * len(some))
        values = [value for query_id, after in some for value in (query_id.hex, after, after + AT_ONCE)]
        for event in Event.objects.raw(f"SELECT * FROM research_event WHERE {ranges}", values):
            rows[event.query_id][event.sequence] = event.as_json()
    return {
        (query_id, after): list(takewhile(bool, (rows[query_id].get(after + n, {}) for n in range(1, AT_ONCE + 1))))
        for query_id, after in places
    }


def append_event(query: Query, type: str, **data: Any) -> None:
    """For a query that no worker holds. The caller has locked its row in this transaction."""
    query.sequence += 1
    query.save(update_fields=["sequence"])
    Event.objects.create(query=query, sequence=query.sequence, type=type, data=data)
    announce(query.pk)


def announce(query_id: UUID) -> None:
    transaction.on_commit(lambda: events_added.send_robust(Query, query_id=query_id))
