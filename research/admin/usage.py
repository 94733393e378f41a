"""Usage and cost: by user, over whichever days the list is filtered to, and then day by day."""

from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet, Sum
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from research.admin.base import ReadOnly
from research.models import Usage
from research.templatetags.formats import dollars


class UsageAdmin(ReadOnly):
    list_display = ["day", "name", "runs", "calls", "tokens", "cost"]
    list_display_links = None
    list_select_related = ["user"]
    date_hierarchy = "day"
    search_fields = ["user__username"]
    ordering = ["-day", "user__username"]

    @admin.display(description=_("user"), ordering="user__username")
    def name(self, usage: Usage) -> str:
        return str(usage.user or _("Deleted accounts"))

    @admin.display(description=_("tokens"))
    def tokens(self, usage: Usage) -> str:
        return f"{usage.prompt_tokens + usage.completion_tokens:,}"

    @admin.display(description=_("cost"), ordering="cost_usd")
    def cost(self, usage: Usage) -> str:
        return known_cost(usage.cost_usd, usage.unpriced_calls)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        response = super().changelist_view(request, extra_context)
        if shown := getattr(response, "context_data", {}).get("cl"):
            response.context_data["by_user"] = by_user(shown.queryset)
        return response


def by_user(days: QuerySet[Usage]) -> list[dict[str, Any]]:
    rows = days.values(name=F("user__username")).annotate(
        run_count=Sum("runs"),
        call_count=Sum("calls"),
        tokens=Sum(F("prompt_tokens") + F("completion_tokens")),
        spent=Sum("cost_usd"),
        unpriced=Sum("unpriced_calls"),
    )
    return [{**row, "cost": known_cost(row["spent"], row["unpriced"])} for row in rows.order_by("-spent", "name")]


def known_cost(cost: float, unpriced_calls: int) -> str:
    """An unknown price is not a price of zero."""
    if not unpriced_calls:
        return dollars(cost)
    return _("%(cost)s + %(count)d unpriced") % {"cost": dollars(cost), "count": unpriced_calls}
