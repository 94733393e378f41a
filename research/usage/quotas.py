"""Each user's limits, and the ledger of what they have spent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import ngettext

from research.config.configuration import Configuration, unless_none
from research.db.statements import changes, prepared
from research.llm.types import CallRecord
from research.models import Quota, Usage
from research.refusals import OverQuota


@dataclass(frozen=True)
class Limits:
    concurrency: int
    daily_runs: int
    monthly_cost: float | None


@prepared
def own_limits(user_id: int) -> QuerySet[Quota, Any]:
    return Quota.objects.filter(user_id=user_id).values_list("concurrency", "daily_runs", "monthly_cost_usd")


def limits_of(user_id: int, configuration: Configuration) -> Limits:
    ((concurrency, daily_runs, monthly_cost),) = own_limits(user_id) or [(None, None, None)]
    return Limits(
        concurrency=unless_none(concurrency, configuration.user_concurrency),
        daily_runs=unless_none(daily_runs, configuration.user_daily_runs),
        monthly_cost=unless_none(monthly_cost, configuration.user_monthly_cost),
    )


def lock_user(user_id: int) -> bool:
    """Makes one user's submissions and claims take turns, on every machine. False if the account is gone."""
    return bool(User.objects.select_for_update(no_key=True).filter(pk=user_id).values_list("pk"))


def allow_new_run(user_id: int, configuration: Configuration) -> None:
    limits = limits_of(user_id, configuration)
    today = Usage.objects.filter(user_id=user_id, day=timezone.now().date()).first() or Usage()
    if today.runs >= limits.daily_runs:
        message = ngettext(
            "You have reached your daily limit of %(limit)d run. "
            "It starts again at midnight UTC, and an administrator can raise it.",
            "You have reached your daily limit of %(limit)d runs. "
            "It starts again at midnight UTC, and an administrator can raise it.",
            limits.daily_runs,
        )
        raise OverQuota(message % {"limit": limits.daily_runs})


def count_run(user_id: int) -> None:
    add_usage(user_id, runs=1)


def count_calls(user_id: int, calls: Sequence[CallRecord]) -> None:
    unpriced = [call for call in calls if call.cost_usd is None]
    add_usage(
        user_id,
        calls=len(calls),
        unpriced_calls=len(unpriced),
        unpriced_tokens=sum(call.prompt_tokens + call.completion_tokens for call in unpriced),
        prompt_tokens=sum(call.prompt_tokens for call in calls),
        completion_tokens=sum(call.completion_tokens for call in calls),
        cost_usd=sum(call.cost_usd or 0 for call in calls),
    )


def add_usage(user_id: int, **amounts: float) -> None:
    day = timezone.now().date()
    increments = ", ".join(f"{name} = {name} + %s" for name in amounts)
    statement = f"UPDATE research_usage SET {increments} WHERE user_id = %s AND day = %s"
    values = [*amounts.values(), user_id, day.isoformat()]
    if not changes(statement, values):
        Usage.objects.get_or_create(user_id=user_id, day=day)
        changes(statement, values)
