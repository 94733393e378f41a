"""What a user has spent, beside what they may."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import F, Q, Sum
from django.utils import timezone

from research.config.configuration import load_configuration
from research.errors import SettingsError
from research.usage.quotas import limits_of


def usage_of(user: User) -> dict[str, Any]:
    today = timezone.now().date()
    spent = user.usage.filter(day__gte=today.replace(day=1)).aggregate(
        runs_today=Sum("runs", filter=Q(day=today), default=0),
        runs_this_month=Sum("runs", default=0),
        tokens=Sum(F("prompt_tokens") + F("completion_tokens"), default=0),
        cost=Sum("cost_usd", default=0),
        unpriced=Sum("unpriced_calls", default=0),
    )
    try:
        return {**spent, "limits": limits_of(user.pk, load_configuration())}
    except SettingsError:
        # The page for asking names the wrong setting. Tokens and downloads must stay within reach.
        return spent
