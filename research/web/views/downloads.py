"""A report, its tables and its log as files."""

import json
from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from research.errors import ResearchError
from research.handover.artifacts import export_artifact
from research.handover.exports import Export, export_query
from research.models import Query
from research.publishing.exports import download_name
from research.runs.audience import audience_of
from research.runs.results import log_of
from research.templatetags.wording import worded
from research.web import access
from research.web.attachment import attachment


@login_required
@never_cache
def export(request: HttpRequest, query_id: UUID, format: str) -> HttpResponse:
    query = access.readable_query(request.user, query_id)
    return download(request, query, lambda: export_query(query, format, audience_of(request.user.pk, query)))


@login_required
@never_cache
def artifact(request: HttpRequest, query_id: UUID, number: int) -> HttpResponse:
    query = access.readable_query(request.user, query_id)
    return download(request, query, lambda: export_artifact(query, number))


@login_required
@never_cache
def log(request: HttpRequest, query_id: UUID) -> HttpResponse:
    """Only for the owner, since prompts quote their files."""
    query = access.logged_query(request.user, query_id)
    data = json.dumps(log_of(query), ensure_ascii=False, indent=2).encode()
    return attachment(Export(data, "application/json", download_name(str(query), "log.json")))


def download(request: HttpRequest, query: Query, make: Callable[[], Export]) -> HttpResponse:
    """A cause, such as a missing font, is shown on the report's page."""
    try:
        return attachment(make())
    except ResearchError as error:
        messages.error(request, worded(error))
        return redirect("query", query.pk)
