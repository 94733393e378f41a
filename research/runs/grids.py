"""A query's grid as JSON, and the earlier grids that a run may take cells from."""

from typing import Any

from django.db.models import Q

from research.models import Query
from research.report.grids import grid_of, status_of, value_of
from research.report.inline import plain
from research.report.report import Grid, Report, Sentence

MOST_EARLIER = 10


def earlier_grids(query: Query) -> list[Grid]:
    """The owner's own, with the one that it repeats first. Nothing is stored apart, so a deletion leaves nothing."""
    related = Q(question__iexact=query.question) | Q(pk=query.repeats_id) | Q(pk=query.parent_id)
    sharing = Query.objects.filter(owner=query.owner_id, documents__sha256__in=query.documents.values("sha256"))
    earlier = Query.objects.filter(related, pk__in=sharing.values("pk"), report__isnull=False).exclude(pk=query.pk)
    newest = list(earlier.order_by("-report__created").values_list("pk", flat=True)[:MOST_EARLIER])
    first = [query.repeats_id] if earlier.filter(pk=query.repeats_id).exists() else []  # type: ignore[misc]
    shown = (earlier.filter(pk=pk).values_list("report__data", flat=True).first() for pk in dict.fromkeys(first + newest))
    return [grid for data in shown if data and (grid := grid_of(Report.model_validate(data)))]


def grid_result(report: Report) -> dict[str, Any] | None:
    if (grid := grid_of(report)) is None:
        return None
    numbers = report.numbers()

    def cell_result(place: int, cell: Sentence) -> dict[str, Any]:
        value = value_of(grid.columns[place], cell, report.language)
        return {
            "status": status_of(cell),
            "text": cell.text if cell.quoted else plain(cell.text),
            "value": value if isinstance(value, float | int | None) else str(value),
            "verdict": cell.verdict,
            "reason": cell.reason,
            "edited": cell.edited,
            "reviewed": cell.reviewed,
            "citations": [
                citation.model_dump(exclude={"start", "end"}) | {"source": numbers[citation.source]}
                for citation in cell.citations
            ],
        }

    return {
        "columns": [column.question for column in grid.columns],
        "kinds": [column.kind for column in grid.columns],
        "rows": [
            {
                "title": name.text,
                "reason": name.reason or None,
                "cells": [cell_result(place, cell) for place, cell in enumerate(cells)],
            }
            for name, *cells in grid.rows
        ],
    }
