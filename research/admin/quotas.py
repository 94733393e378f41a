"""One person's quota, on their page."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from research.config.configuration import load_configuration
from research.errors import SettingsError
from research.models import Quota
from research.templatetags.formats import dollars


class QuotaForm(forms.ModelForm):  # type: ignore[type-arg]
    # At 0 their runs would wait for ever. To stop someone, set their runs a day to 0.
    concurrency = forms.IntegerField(label=_("Runs at once"), min_value=1, max_value=10_000, required=False)
    daily_runs = forms.IntegerField(label=_("Runs a day"), min_value=0, max_value=1_000_000, required=False)
    monthly_cost_usd = forms.FloatField(label=_("Cost a month (USD)"), min_value=0, required=False)
    storage_mb = forms.IntegerField(label=_("Storage (MB)"), min_value=0, max_value=10**9, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The overview names a wrong setting.
        with suppress(SettingsError):
            portal = load_configuration()
            cost = _("no limit") if portal.user_monthly_cost is None else dollars(portal.user_monthly_cost)
            defaults = {
                "concurrency": portal.user_concurrency,
                "daily_runs": portal.user_daily_runs,
                "monthly_cost_usd": cost,
                "storage_mb": portal.storage_mb,
            }
            for name, default in defaults.items():
                self.fields[name].help_text = _("Empty means the portal's default: %s.") % default


class QuotaInline(admin.StackedInline):  # type: ignore[type-arg]
    model = Quota
    form = QuotaForm
    fields = ["concurrency", "daily_runs", "monthly_cost_usd", "storage_mb"]
    can_delete = False
