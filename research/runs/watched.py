"""What the end of a rerun means for its watch. Call these in the transaction that ends it."""

from django.db.models import Sum
from django.utils import timezone

from research.messages import msg
from research.models import Notification, Query, Watch
from research.runs.telling import tell

MOST_FAILURES = 3


def note_success(watch_id: int) -> None:
    Watch.objects.filter(pk=watch_id).update(failures=0, problem="")


def note_failure(watch_id: int, cause: str) -> None:
    if watch := Watch.objects.select_for_update().defer("memory").filter(pk=watch_id).first():
        watch.failures, watch.problem = watch.failures + 1, cause
        watch.save(update_fields=["failures", "problem"])
        if watch.failures >= MOST_FAILURES:
            pause(watch, msg("It failed %(times)s times in a row. %(cause)s", times=watch.failures, cause=cause))


def pause(watch: Watch, cause: str) -> None:
    if watch.schedule_id:
        watch.unschedule()
        Watch.objects.filter(pk=watch.pk).update(problem=cause)
        tell(watch.query.owner_id, Notification.Kind.PAUSED, watch.query, cause, key=timezone.now().isoformat())


def spent_this_month(watch_id: int) -> float:
    """By the calendar of UTC, like the quotas."""
    start = timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    reruns = Query.objects.filter(watched_by=watch_id, created__gte=start)
    return float(reruns.aggregate(cost=Sum("cost_usd"))["cost"] or 0)


def left_this_month(watch: Watch) -> float:
    return max(0, watch.monthly_cost_usd - spent_this_month(watch.pk))
