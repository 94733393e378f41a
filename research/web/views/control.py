"""The buttons that stop a run, resume it or start it anew."""

from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from research.errors import ResearchError
from research.models import Query
from research.runs import control
from research.runs.follow_ups import repeating
from research.templatetags.wording import worded
from research.web import access
from research.web.views.starting import start


@login_required
@require_POST
def cancel(request: HttpRequest, query_id: UUID) -> HttpResponse:
    return act(request, access.owned_query(request.user, query_id), control.cancel)


@login_required
@require_POST
def retry(request: HttpRequest, query_id: UUID) -> HttpResponse:
    return act(request, access.owned_query(request.user, query_id), control.retry)


@login_required
@require_POST
def run_again(request: HttpRequest, query_id: UUID) -> HttpResponse:
    return rerun(request, access.asked_query(request.user, query_id))


@login_required
@require_POST
def run_with_search(request: HttpRequest, query_id: UUID) -> HttpResponse:
    return rerun(request, access.asked_query(request.user, query_id), web=True)


@login_required
@require_POST
def run_without_search(request: HttpRequest, query_id: UUID) -> HttpResponse:
    return rerun(request, access.asked_query(request.user, query_id), no_search=True)


def act(request: HttpRequest, query: Query, action: Callable[[Query], object]) -> HttpResponse:
    try:
        action(query)
    except ResearchError as error:
        messages.error(request, worded(error))
    return redirect("query", query.pk)


def rerun(request: HttpRequest, query: Query, **changes: bool) -> HttpResponse:
    return start(request, repeating(query, **changes), back=reverse("query", args=[query.pk]))
