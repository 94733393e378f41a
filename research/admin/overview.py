"""The admin's first page."""

from typing import Any

from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone

from research.config.configuration import endpoint_name, load_configuration, lost_secrets
from research.errors import SettingsError
from research.models import Usage
from research.search.providers.catalogue import provider_names
from research.templatetags.formats import dollars
from research.templatetags.wording import worded
from research.workers import health


def context_for(request: HttpRequest) -> dict[str, Any]:
    if not request.user.has_perm("research.view_query"):
        return {}
    month = Usage.objects.filter(day__gte=timezone.now().date().replace(day=1)).aggregate(
        runs=Sum("runs", default=0), cost=Sum("cost_usd", default=0), unpriced=Sum("unpriced_calls", default=0)
    )
    return {"overview": health.overview(), "month": {**month, "cost": dollars(month["cost"])}, **services()}


def services() -> dict[str, Any]:
    try:
        configuration = load_configuration()
    except SettingsError as error:
        return {"settings_error": worded(error)}
    return {
        "settings_error": worded(lost_secrets(configuration.lost)),
        "endpoint": configuration.model.configured and endpoint_name(configuration.model),
        "model": configuration.model.model,
        "providers": provider_names(configuration.search),
    }
