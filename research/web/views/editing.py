"""Changing a report's text, and its versions. All of it is for the owner alone."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache

from research.citing.differences import differences
from research.citing.rewording import can_be_changed
from research.errors import SettingsError
from research.handover import editing, later
from research.models import Job, Query
from research.refusals import NotFound, Refused
from research.report.report import Report
from research.report.sections import sections_of
from research.runs.audience import Audience
from research.runs.results import stored_report
from research.web import access
from research.web.forms import PassageForm, RevisionForm, SentenceForm, TitleForm, VersionForm
from research.web.views.article import Article
from research.web.views.in_place import in_place, sent
from research.web.views.parameters import whole_number
from research.web.views.progress import watched_job


@in_place
def change_sentence(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    change = sent(request, SentenceForm)
    editing.change_sentence(query, **change)
    return editor(query, f"s-{change['number']}")


@in_place
def delete_sentence(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    change = sent(request, SentenceForm)
    editing.delete_sentence(query, change["version"], change["number"])
    return editor(query)


@never_cache
def other_passages(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.owned_query(request.user, query_id)
    place = {name: whole_number(request, name) for name in ("version", "number")}
    passages = []
    # A page that is out of date is told so when it sends a change.
    with suppress(Refused):
        passages = editing.offered_passages(query, **place)
    return render(request, "report/other_passages.html", {"query": query, "passages": passages, **place})


@in_place
def cite_passage(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    choice = sent(request, PassageForm)
    editing.cite_passage(query, **choice)
    return editor(query, f"s-{choice['number']}")


@in_place
def change_title(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    editing.change_title(query, **sent(request, TitleForm))
    return editor(query)


@in_place
def check_again(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    editing.check_again(query)
    return editor(query)


@in_place
def cancel_check(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    editing.cancel_check(query)
    return editor(query)


@in_place
def revise_section(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    editing.revise_section(query, **sent(request, RevisionForm))
    return editor(query)


@in_place
def cancel_revision(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    editing.cancel_revision(query)
    return editor(query)


@in_place
def restore_version(request: HttpRequest, query_id: UUID) -> str:
    query = access.owned_query(request.user, query_id)
    editing.restore_version(query, **sent(request, VersionForm))
    return editor(query)


@login_required
@never_cache
def show_version(request: HttpRequest, query_id: UUID, number: int) -> HttpResponse:
    query = access.owned_query(request.user, query_id)
    try:
        version = editing.version_of(query, number)
    except NotFound:
        raise Http404 from None
    assert query.report
    shown, report = query.report.version, stored_report(query)
    query.report = version
    article = Article(query, list(query.sources.defer("content")), Audience.OWNER)
    context = {"query": query, "article": article, "version": version, "shown": shown}
    return render(request, "report/version.html", {**context, "differences": list(differences(report, article.report))})


@never_cache
def editing_progress(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.owned_query(request.user, query_id)
    change = change_under_way(query)
    status = render_to_string("report/change_status.html", {"query": query, "change": change}, request)
    return JsonResponse({"busy": bool(change and change["busy"]), "status": status})


def editor(query: Query, anchor: str | None = None) -> str:
    return reverse("query", args=[query.pk], query={"edit": 1}, fragment=anchor)


def change_under_way(query: Query) -> dict[str, Any] | None:
    """Work on the text that is unfinished or has failed. A failed revision keeps what was asked, to try again."""
    change = watched_job(later.state_of(query, Job.REVISION, Job.CHECK, Job.REST))
    if change and change["kind"] == Job.REVISION and change["error"]:
        change["asked"] = query.jobs.filter(kind=Job.REVISION).values_list("arguments", flat=True).first()
    return change


def editing_tools(query: Query, report: Report) -> dict[str, Any]:
    revisable: list[str] = []
    # With a wrong setting no model can be asked, but the page must still open.
    with suppress(SettingsError):
        if report.kind in ("report", "brief") and later.uses_model(query):
            revisable = list(sections_of(report))
    return {
        "texts": [sentence.text if can_be_changed(report, sentence) else None for sentence in report.sentences()],
        "revisable": revisable,
        "versions": editing.versions_of(query).reverse(),
    }
