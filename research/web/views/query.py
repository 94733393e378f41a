"""A query's address shows its run until there is a report, and then the report."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from research.web import access
from research.web.views.report import report_page
from research.web.views.run import replay_page, run_page
from research.web.views.withheld import withheld_page


@login_required
@never_cache
def show(request: HttpRequest, query_id: UUID) -> HttpResponse:
    try:
        query = access.readable_query(request.user, query_id)
    except access.Withheld as refusal:
        return withheld_page(request, refusal.query)
    if query.ended and "replay" in request.GET:
        return replay_page(request, query)
    return report_page(request, query) if query.report_id else run_page(request, query)


@login_required
@never_cache
def admin_replay(request: HttpRequest, query_id: UUID) -> HttpResponse:
    return replay_page(request, access.administered_query(request.user, query_id), as_admin=True)
