"""The one way from a query's stored sources back to those that a run works with."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import F

from research.evidence.sources import Source
from research.models import Query
from research.reading.types import Content
from research.runs.audience import audience_of, contents_for
from research.runs.loans import denied_to, require_open

FACTS = ("key", "kind", "title", "status", "retrieved")
NO_CONTENT = Content(title="", text="")


def sources_open_to(query: Query, user: User, *, textless: bool = False, **among: Any) -> dict[str, Source]:
    """Each with as much of its text as the user may read, cited ones first. `textless` adds those that give none."""
    rows = query.sources.filter(**among).exclude(key__in=denied_to(user).filter(query=query).values("source"))
    rows = rows.order_by(F("kept_until").asc(nulls_first=True), "id")
    return {
        row.key: Source(
            **{name: getattr(row, name) for name in FACTS}, url=row.url or None, content=content or NO_CONTENT
        )
        for row, content in contents_for(audience_of(user.pk, query), query, rows)
        if content or textless
    }


def cited_sources(query: Query) -> dict[str, Source]:
    """For its owner: those that any version cites."""
    require_open(query)
    return sources_open_to(query, query.owner, kept_until=None)
