"""The offer to read the rest of a report's files, and its buttons. All of it is for the owner alone."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse

from research.config.configuration import load_configuration
from research.errors import ResearchError
from research.handover import rest
from research.models import Query
from research.report.grids import grid_of
from research.report.report import Report
from research.templatetags.wording import worded
from research.web import access
from research.web.views.in_place import in_place


@in_place
def read_rest(request: HttpRequest, query_id: UUID) -> str:
    rest.read_rest(access.owned_query(request.user, query_id))
    return reverse("query", args=[query_id])


@in_place
def cancel_rest(request: HttpRequest, query_id: UUID) -> str:
    rest.cancel_rest(access.owned_query(request.user, query_id))
    return reverse("query", args=[query_id])


def rest_offer(query: Query, report: Report) -> dict[str, Any] | None:
    if not (report.coverage and report.coverage.rest_tokens) or grid_of(report):
        return None
    try:
        return {"estimate": rest.price_of_rest(query, load_configuration())}
    except ResearchError as error:
        return {"obstacle": worded(error)}
