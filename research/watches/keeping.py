"""Starting, changing and stopping a watch, and what is shown of it."""

import math
from contextlib import suppress
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_q.models import Schedule

from portal.accounts.zones import zone_of
from research.config.configuration import load_configuration
from research.flow.options import Options
from research.models import Query, Watch
from research.refusals import NotFound, Refused, WrongState
from research.report.report import Report
from research.runs import control
from research.runs.results import stored_report
from research.runs.watched import spent_this_month
from research.watches.baseline import first_memory
from research.watches.times import next_time

# A month, unless one run of its depth may cost more.
COST_LIMIT_USD = 5.0


def watches_of(user: User) -> QuerySet[Watch]:
    """Each with when it last `looked`, and when that last found something `changed`."""
    differs = Q(reruns__unchanged=False, reruns__report__isnull=False)
    looked, changed = Max("reruns__finished"), Max("reruns__finished", filter=differs)
    found = Watch.objects.filter(query__owner=user).exclude(every="").prefetch_related("query", "schedule")
    return found.defer("memory").annotate(looked=looked, changed=changed).order_by("-pk")


def watch_of(query: Query) -> Watch | None:
    """A rerun stands for the query that is watched."""
    own = {"pk": query.watched_by_id} if query.watched_by_id else {"query": query}
    return Watch.objects.select_related("query", "schedule").defer("memory").filter(**own).first()


def existing_watch(query: Query) -> Watch:
    if watch := watch_of(query):
        return watch
    raise NotFound(_("This query is not being watched."))


def can_be_watched(report: Report) -> bool:
    return report.kind in ("report", "brief") and any(one.kind != "tool" for one in report.references)


def ensure_watch(query: Query) -> Watch:
    """A new one has no schedule."""
    if watch := watch_of(query):
        return watch
    if not can_be_watched(stored_report(query)):
        raise WrongState(_("Only a report that was researched from pages or files can be watched."))
    new = unsaved_watch(query)
    defaults = {name: getattr(new, name) for name in ("at", "zone", "monthly_cost_usd")}
    defaults["memory"] = first_memory(query).model_dump(mode="json")
    return Watch.objects.get_or_create(query=query, defaults=defaults)[0]


def unsaved_watch(query: Query) -> Watch:
    """With the settings that hold unless others are chosen."""
    zone = zone_of(query.owner) or timezone.get_default_timezone()
    ceilings = load_configuration().ceilings(Options.model_validate(query.options).depth)
    at = timezone.localtime(timezone=zone).time().replace(second=0, microsecond=0)
    return Watch(at=at, zone=str(zone), monthly_cost_usd=max(COST_LIMIT_USD, ceilings.cost_usd))


def start(
    query: Query,
    every: str | None = None,
    at: time | None = None,
    zone: str | None = None,
    monthly_cost_usd: float | None = None,
) -> Watch:
    """Also changes a watch, and resumes one that is paused. What is not given stays as it was."""
    if zone and zone not in available_timezones():
        raise Refused(_("“%(zone)s” is not a time zone. Give one such as Europe/Berlin.") % {"zone": zone}, "zone")
    if monthly_cost_usd is not None and not (math.isfinite(monthly_cost_usd) and monthly_cost_usd >= 0):
        raise Refused(_("The cost limit must be a number of dollars, 0 or more."), "monthly_cost_usd")
    known = ensure_watch(query)
    with transaction.atomic():
        watch = Watch.objects.select_for_update().get(pk=known.pk)
        every, watch.zone = every or watch.every, zone or watch.zone
        if every not in Watch.Every.values:
            raise Refused(_("Say how often to watch it: every day, week or month."), "every")
        if every != watch.every:
            watch.every, watch.day = every, timezone.localdate(timezone=ZoneInfo(watch.zone))
        watch.at = watch.at if at is None else at.replace(second=0, microsecond=0, tzinfo=None)
        watch.monthly_cost_usd = watch.monthly_cost_usd if monthly_cost_usd is None else monthly_cost_usd
        watch.failures, watch.problem = 0, ""
        watch.unschedule()
        # Only `reruns.ask_for_due` reads it: no cluster has this name.
        watch.schedule = Schedule.objects.create(
            name=f"Watch {watch.pk}", cluster="supervisor", next_run=next_run(watch)
        )
        watch.save()
    return watch


def next_run(watch: Watch) -> datetime:
    return next_time(watch.every, watch.day, watch.at, ZoneInfo(watch.zone), timezone.now())


def stop(query: Query) -> bool:
    """Whether a rerun was under way. It is cancelled, and the reports so far stay."""
    watch = existing_watch(query)
    with transaction.atomic():
        watch.unschedule()
        Watch.objects.filter(pk=watch.pk).update(every="", failures=0, problem="")
    with suppress(WrongState):
        if rerun := watch.under_way():
            control.cancel(rerun)
            return True
    return False


def described(watch: Watch) -> dict[str, Any]:
    last, changed, zone = watch.reruns.first(), watch.with_changes().first(), ZoneInfo(watch.zone)
    return {
        "query": str(watch.query_id),
        "title": str(watch.query),
        "status": "paused" if watch.paused else "active" if watch.every else "stopped",
        "every": watch.every or None,
        "at": watch.at.isoformat("minutes"),
        "zone": watch.zone,
        "next": watch.schedule.next_run.astimezone(zone).isoformat() if watch.schedule else None,
        "monthly_cost_usd": watch.monthly_cost_usd,
        "spent_usd": spent_this_month(watch.pk),
        "problem": watch.problem or None,
        "last_rerun": last and str(last.pk),
        "last_change": changed and str(changed.pk),
    }
