"""The earlier grids that a run may take cells from."""

from django.db.models import Q

from research.models import Query
from research.report.grids import grid_of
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
    first = [query.repeats_id] if earlier.filter(pk=query.repeats_id).exists() else []  # type: ignore[misc]
    shown = (
        earlier.filter(pk=pk).values_list("report__data", flat=True).first() for pk in dict.fromkeys(first + newest)
    )
    return [grid for data in shown if data and (grid := grid_of(Report.model_validate(data)))]
