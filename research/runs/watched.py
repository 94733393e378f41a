"""What the end of a rerun means for its watch. Call these in the transaction that ends it."""

from django.db.models import F, Q, Sum
from django.utils import timezone

from research.config.configuration import load_configuration
from research.llm.types import ModelSettings
from research.messages import msg
from research.models import Call, Notification, Watch
from research.runs.telling import tell
from research.usage.spending import assumed_price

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


def spent_this_month(watch_id: int, model: ModelSettings | None = None) -> float:
    """Counted as a user's quota is, and by the same calendar of UTC."""
    start = timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    sums = Call.objects.filter(query__watched_by=watch_id, query__created__gte=start).aggregate(
        cost=Sum("cost_usd", default=0),
        unpriced=Sum(F("prompt_tokens") + F("completion_tokens"), filter=Q(cost_usd=None), default=0),
    )
    return float(sums["cost"] + sums["unpriced"] * assumed_price(model or load_configuration().model))


def left_this_month(watch: Watch, model: ModelSettings) -> float:
    return max(0, watch.monthly_cost_usd - spent_this_month(watch.pk, model))
