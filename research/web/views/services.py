"""What the ask page says about this portal: its model, its search, and each depth's time and cost."""

from collections import defaultdict
from statistics import median
from typing import Any

from django.utils.translation import gettext_lazy as _

from research.config.configuration import Configuration, endpoint_name, load_configuration
from research.errors import SettingsError
from research.flow.options import DEPTHS
from research.llm.types import ModelSettings
from research.models import Query, Status
from research.search.providers.catalogue import provider_names
from research.templatetags.names import DEPTH_NAMES
from research.templatetags.wording import worded
from research.usage.spending import Tokens, cost_ceiling, model_name, price_of

PURPOSES = {
    "quick": _("A short answer from one round of searches."),
    "standard": _("A full report, read closely and revised."),
    "deep": _("Follows leads and plans again on gaps."),
}
# Without a model nothing is written, revised or planned again.
BRIEF_PURPOSES = {
    "quick": _("Quotes from one round of searches."),
    "standard": _("Quotes from more pages, with a second round."),
    "deep": _("Quotes from the most pages and rounds."),
}
FILE_PURPOSES = {
    "quick": _("A short answer."),
    "standard": _("A full report, read closely and revised."),
    "deep": _("The longest report, for many or long files."),
}
BRIEF_FILE_PURPOSES = {
    "quick": _("The few best quotes."),
    "standard": _("More quotes."),
    "deep": _("The most quotes."),
}
# Seconds, with a model and without, shown as estimates until the portal has timed some runs of its own.
ESTIMATES = {"quick": (60, 15), "standard": (180, 30), "deep": (600, 60)}
ENOUGH_RUNS = 3


def services_in_use(user_id: int, *, of_documents: bool = False) -> dict[str, Any]:
    try:
        configuration = load_configuration()
    except SettingsError as error:
        return {"settings_error": worded(error)}
    return {
        "providers": provider_names(configuration.search),
        "depths": depths(user_id, configuration, of_documents),
        **(models_in_use(configuration.model) if configuration.model.configured else {}),
    }


def models_in_use(model: ModelSettings) -> dict[str, Any]:
    names = {model_name(model, role) for role in model.roles}
    return {
        "endpoint": endpoint_name(model),
        "models": sorted(names - {""}),
        # A ceiling in dollars cannot hold where the price is unknown, so the one in tokens is shown.
        "priced": all(price_of(model, name, Tokens(1, 1)) is not None for name in names),
    }


def depths(user_id: int, configuration: Configuration, of_documents: bool) -> list[dict[str, Any]]:
    with_model = configuration.model.configured
    timed = usual_seconds(with_model)
    written, quoted = (FILE_PURPOSES, BRIEF_FILE_PURPOSES) if of_documents else (PURPOSES, BRIEF_PURPOSES)
    return [
        {
            "value": name,
            "name": DEPTH_NAMES[name],
            "purpose": (written if with_model else quoted)[name],
            "timed": name in timed,
            "seconds": timed.get(name, ESTIMATES[name][0 if with_model else 1]),
            "ceiling": configuration.ceilings(name).model_copy(
                update={"cost_usd": cost_ceiling(user_id, name, configuration)}
            ),
        }
        for name in DEPTHS
    ]


def usual_seconds(with_model: bool) -> dict[str, float]:
    """The median of recent runs that searched the web, and used a model if the next one will."""
    recent = Query.objects.filter(status=Status.DONE, seconds__gt=0).values_list("options", "call_count", "seconds")
    times = defaultdict(list)
    for options, calls, seconds in recent[:200]:
        if options.get("web") and bool(calls) == with_model:
            times[options["depth"]].append(seconds)
    return {depth: median(seconds) for depth, seconds in times.items() if len(seconds) >= ENOUGH_RUNS}
