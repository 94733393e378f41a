"""The page of a run that has no report: under way, waiting for its user, failed or cancelled."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import get_script_prefix, reverse
from django.utils.translation import get_language

from research.config.configuration import load_configuration
from research.errors import SettingsError
from research.flow.options import Options
from research.flow.review import MAX_STEPS
from research.models import Plan, Query, Status
from research.runs.results import usage_of
from research.usage.estimates import Batch, estimate_grid
from research.usage.spending import cost_ceiling
from research.web.views.colleagues import people
from research.web.views.progress import progress_of

SEARCH_FAILURES = ("NoEvidence", "SearchError")


def run_page(request: HttpRequest, query: Query, review: dict[str, Any] | None = None) -> HttpResponse:
    """`review` is what the user sent, with its `errors`, when their review was refused."""
    review_form = {**proposal(query), **(review or {})} if query.status == Status.WAITING else {}
    offers = model_offers(query)
    if offers and "grid" in review_form and query.options.get("attended"):
        offers |= {"is_grid": True, "prices": grid_prices(query, review_form["grid"])}
    context = {
        "query": query,
        **people(request, query),
        "progress": progress_of(query, 0),
        "socket": f"{get_script_prefix()}ws/queries/{query.pk}/?language={get_language()}",
        "review": review_form,
        "usage": usage_of(query) if query.ended else None,
        **offers,
    }
    return render(request, "run/page.html", context, status=400 if review else 200)


def replay_page(request: HttpRequest, query: Query, as_admin: bool = False) -> HttpResponse:
    address = reverse("admin_progress" if as_admin else "progress", args=[query.pk])
    return render(request, "run/replay.html", {"query": query, "progress_url": address, "as_admin": as_admin})


def proposal(query: Query) -> dict[str, Any]:
    request = Plan.objects.filter(query=query).values_list("review", flat=True).first()
    return {**(request or {}), "max_steps": MAX_STEPS}


def grid_prices(query: Query, grid: dict[str, int]) -> list[dict[str, Any]]:
    """One for each number of columns that the user may leave."""
    options, configuration = Options.model_validate(query.options), load_configuration()
    batches = [Batch(grid["tokens"], grid["rows"], columns) for columns in range(1, MAX_STEPS + 1)]
    return [
        one._asdict() | {"estimate": estimate_grid([one], query.owner_id, options, configuration)} for one in batches
    ]


def model_offers(query: Query) -> dict[str, Any]:
    """The run's cost ceiling, and whether the model could answer a question that search could not."""
    options = Options.model_validate(query.options)
    try:
        configuration = load_configuration()
    except SettingsError:
        # The run itself fails with this cause, and its page must still open to say so.
        return {}
    if options.no_model or not configuration.model.configured:
        return {}
    return {
        "ceiling": cost_ceiling(query.owner_id, options.depth, configuration, query.cost_usd or 0),
        # Its ceiling grows with its files.
        "is_grid": bool(options.columns) or (options.attended and query.events.filter(type="grid").exists()),
        "offer_no_search": query.status == Status.FAILED and options.web and search_failed(query),
    }


def search_failed(query: Query) -> bool:
    last = query.events.filter(type="workflow:error").last()
    return last is not None and last.data["error"]["name"] in SEARCH_FAILURES
