"""A query's events are rows, so watching live, reconnecting and replaying are all one read."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from research.models import Event, Query

# Sent with `query_id` after a commit that added events. It only hastens watchers; the rows are the truth.
events_added = Signal()


def events_after(query_id: UUID | str, sequence: int, limit: int = 500) -> list[dict[str, Any]]:
    return [event.as_json() for event in Event.objects.filter(query_id=query_id, sequence__gt=sequence)[:limit]]


def append_event(query: Query, type: str, **data: Any) -> None:
    """For a query that no worker holds. The caller has locked its row in this transaction."""
    query.sequence += 1
    query.save(update_fields=["sequence"])
    Event.objects.create(query=query, sequence=query.sequence, type=type, data=data)
    announce(query.pk)


def announce(query_id: UUID) -> None:
    transaction.on_commit(lambda: events_added.send_robust(Query, query_id=query_id))
