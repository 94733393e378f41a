"""The earlier grids that a run may take cells from."""

from collections.abc import Sequence

from django.db.models import Q

from research.evidence.sources import digest_in
from research.models import Document, Query
from research.report.columns import Column
from research.report.grids import grid_of, is_kept
from research.report.report import Grid, Report
from research.runs.loans import withheld_from

MOST_EARLIER = 10


def earlier_grids(query: Query) -> list[Grid]:
    """The owner's own, with the one that it repeats first. Nothing is stored apart, so a deletion leaves nothing."""
    related = Q(question__iexact=query.question) | Q(pk=query.repeats_id) | Q(pk=query.parent_id)
    sharing = Query.objects.filter(owner=query.owner_id, documents__sha256__in=query.documents.values("sha256"))
    earlier = Query.objects.filter(related, pk__in=sharing.values("pk"), report__isnull=False).exclude(pk=query.pk)
    earlier = earlier.exclude(withheld_from(query.owner))
    newest = list(earlier.order_by("-report__created").values_list("pk", flat=True)[:MOST_EARLIER])
    first = list(earlier.filter(Q(pk=query.repeats_id)).values_list("pk", flat=True))
    shown = (
        earlier.filter(pk=pk).values_list("report__data", flat=True).first() for pk in dict.fromkeys(first + newest)
    )
    return [grid for data in shown if data and (grid := grid_of(Report.model_validate(data)))]


def open_columns(
    before: Query | None, maker: str, files: Sequence[Document], columns: Sequence[Column]
) -> dict[int, list[Document]]:
    """The files by how many of the columns a model has yet to answer for them."""
    grid = grid_of(Report.model_validate(before.report.data)) if before and before.report else None
    kept = kept_in(grid, maker) if grid else set()
    groups: dict[int, list[Document]] = {}
    for file in files:
        groups.setdefault(sum((file.digest, column) not in kept for column in columns), []).append(file)
    return groups


def kept_in(grid: Grid, maker: str) -> set[tuple[str, Column]]:
    return {
        (digest_in(key), column)
        for key, row in zip(grid.files, grid.rows, strict=True)
        for column, cell in zip(grid.columns, row[1:], strict=True)
        if is_kept(cell, is_whole=grid.maker == maker and key not in grid.unfinished)
    }
