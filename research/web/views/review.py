"""A user's answer to the plan that waits for them."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from research.flow.review import MAX_STEPS, Review
from research.models import Query, Status
from research.refusals import Refused, WrongState
from research.runs.control import answer_review
from research.templatetags.wording import worded
from research.web import access
from research.web.views.run import proposal, run_page


@login_required
@require_POST
def review(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.editable_query(request.user, query_id)
    if query.status != Status.WAITING:
        messages.error(request, _("This run is not waiting for a review."))
        return redirect("query", query.pk)
    steps = steps_in(request.POST)
    answer = " ".join(filter(None, (request.POST.get(name, "").strip() for name in ("choice", "answer"))))
    try:
        answer_review(query, checked(as_shown(steps, query), answer, again="again" in request.POST))
    except WrongState as error:
        # A colleague or another tab answered a moment earlier.
        messages.error(request, worded(error))
    except Refused as error:
        sent = {"steps": steps, "choice": request.POST.get("choice"), "answer": request.POST.get("answer", "")}
        return run_page(request, query, {**sent, "error": worded(error)})
    return redirect("query", query.pk)


def steps_in(data: QueryDict) -> list[dict[str, Any]]:
    """Without the rows that were left empty."""
    rows = zip(data.getlist("id"), data.getlist("title"), data.getlist("queries"), strict=False)
    steps: list[dict[str, Any]] = [
        {"id": id or None, "title": title.strip(), "queries": [line for line in queries.splitlines() if line.strip()]}
        for id, title, queries in rows
    ]
    return [step for step in steps if step["title"] or step["queries"]]


def as_shown(steps: list[dict[str, Any]], query: Query) -> list[dict[str, Any]]:
    """Where the user cleared a step's searches, the form says that its title is searched."""
    searching = {step["id"] for step in proposal(query).get("steps", []) if step["queries"]}
    return [
        {**step, "queries": [step["title"]]} if step["id"] in searching and not step["queries"] else step
        for step in steps
    ]


def checked(steps: list[dict[str, Any]], answer: str, again: bool) -> Review:
    if again and not answer:
        raise Refused(_("Write what the planner should change."))
    try:
        return Review.model_validate({"steps": steps if steps or not answer else None, "answer": answer})
    except ValidationError as error:
        raise Refused(fault_at(error.errors()[0]["loc"])) from error


def fault_at(place: tuple[int | str, ...]) -> str:
    match place:
        case ("answer",):
            return _("Your answer is longer than 2,000 characters. Shorten it.")
        case ("steps", int(index), "queries", *_rest):
            return _("Step %(number)d may have four searches, each of up to 400 characters.") % {"number": index + 1}
        case ("steps", int(index), *_rest):
            return _("Step %(number)d needs a title of up to 400 characters.") % {"number": index + 1}
    return _("A plan may have up to %(limit)d steps. Remove some.") % {"limit": MAX_STEPS}
