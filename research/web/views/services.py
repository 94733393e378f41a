"""What the ask page says about this portal: its model, its search, and each depth's time and cost."""

from collections import defaultdict
from statistics import median
from typing import Any

from django.utils.translation import gettext_lazy as _

from research.errors import SettingsError
from research.flow.options import DEPTHS
from research.llm.types import OPENAI_DEFAULT_MODEL, OPENAI_URL, ModelSettings
from research.models import Query, Status
from research.runs.configuration import Configuration, endpoint_name, load_configuration
from research.search.providers import provider_names
from research.templatetags.wording import worded
from research.web.forms import DEPTH_NAMES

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
# Seconds, with a model and without, shown as estimates until the portal has timed some runs of its own.
ESTIMATES = {"quick": (60, 15), "standard": (180, 30), "deep": (600, 60)}
ENOUGH_RUNS = 3


def services_in_use() -> dict[str, Any]:
    try:
        configuration = load_configuration()
    except SettingsError as error:
        return {"settings_error": worded(error)}
    return {
        "providers": provider_names(configuration.search),
        "depths": depths(configuration),
        **(models_in_use(configuration.model) if configuration.model.configured else {}),
    }


def models_in_use(model: ModelSettings) -> dict[str, Any]:
    from research.llm.prices import cost_of, provider_of

    # Another server's default is known only by asking it, which a page must not wait for.
    default = model.model or (OPENAI_DEFAULT_MODEL if provider_of(model.base_url or OPENAI_URL) == "openai" else "")
    names = sorted({own.model or default for own in model.roles.values()} - {""})
    return {
        "endpoint": endpoint_name(model),
        "models": names,
        # A ceiling in dollars cannot hold where the price is unknown, so the one in tokens is shown.
        "priced": bool(default)
        and all(cost_of(name, model.base_url, 1, 1, hosted=not model.local) is not None for name in names),
    }


def depths(configuration: Configuration) -> list[dict[str, Any]]:
    with_model = configuration.model.configured
    timed = usual_seconds(with_model)
    return [
        {
            "value": name,
            "name": DEPTH_NAMES[name],
            "purpose": (PURPOSES if with_model else BRIEF_PURPOSES)[name],
            "timed": name in timed,
            "seconds": timed.get(name, ESTIMATES[name][0 if with_model else 1]),
            "ceiling": configuration.ceilings(name),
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
