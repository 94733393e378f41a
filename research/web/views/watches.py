"""Watching a query, and the list of a user's watches."""

from typing import Any
from uuid import UUID
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from research.errors import ResearchError
from research.models import Query, Watch
from research.report.report import Report
from research.runs.watched import spent_this_month
from research.templatetags.wording import worded
from research.watches import keeping, reruns
from research.web import access

RERUNS_SHOWN = 20


class WatchForm(forms.Form):
    every = forms.ChoiceField(label=_("How often"), choices=Watch.Every)
    at = forms.TimeField(label=_("At"), widget=forms.TimeInput({"type": "time"}, format="%H:%M"))
    zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(one, one) for one in sorted(available_timezones())]
    )
    monthly_cost_usd = forms.FloatField(
        label=_("Cost limit a month (USD)"),
        min_value=0,
        help_text=_("Looking costs nothing. A model is paid only for a new report, when the sources have changed."),
    )


@login_required
@never_cache
def watches(request: HttpRequest) -> HttpResponse:
    return render(request, "watches/list.html", {"watches": keeping.watches_of(access.signed_in(request.user))})


@login_required
@never_cache
def watch(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.asked_query(request.user, query_id)
    current = keeping.watch_of(query)
    form = WatchForm(request.POST or None, initial=settings_of(current or keeping.unsaved_watch(query)))
    if form.is_valid():
        try:
            keeping.start(access.owned_query(request.user, query_id), **form.cleaned_data)
        except ResearchError as error:
            messages.error(request, worded(error))
        return redirect("watch", query_id)
    context = {
        "query": current.query if current else query,
        "watch": current,
        "form": form,
        "spent": current and spent_this_month(current.pk),
        "reruns": current and current.reruns.annotate(missed=F("report__data__update__not_reached"))[:RERUNS_SHOWN],
    }
    return render(request, "watches/page.html", context, status=400 if form.errors else 200)


def settings_of(watch: Watch) -> dict[str, Any]:
    return {name: getattr(watch, name) for name in WatchForm.base_fields} | {"every": watch.every or Watch.Every.WEEK}


@login_required
@require_POST
def stop(request: HttpRequest, query_id: UUID) -> HttpResponse:
    try:
        cancelled = keeping.stop(access.asked_query(request.user, query_id))
    except ResearchError as error:
        messages.error(request, worded(error))
    else:
        stopped = _("The watch was stopped, and the rerun under way was cancelled.")
        messages.success(request, stopped if cancelled else _("The watch was stopped. Its reports stay."))
    return redirect("watch", query_id)


@login_required
@require_POST
def rerun_now(request: HttpRequest, query_id: UUID) -> HttpResponse:
    try:
        return redirect("query", reruns.rerun(keeping.ensure_watch(access.owned_query(request.user, query_id))).pk)
    except ResearchError as error:
        messages.error(request, worded(error))
        return redirect("watch", query_id)


def watch_notice(query: Query, report: Report) -> dict[str, Any]:
    """For the owner, above a report: its watch, and a newer report that found changes."""
    if (current := keeping.watch_of(query)) is None:
        return {"possible": keeping.can_be_watched(report)}
    newer = current.with_changes().filter(created__gt=query.created)
    return {"possible": True, "watch": current, "newer": newer.first()}
