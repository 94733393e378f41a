"""/api/run and /api/history, as Go DeerFlow's clients expect them."""

import json
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe
from ninja.errors import HttpError

from research.db.database import in_database
from research.deerflow.clients import join_or_submit
from research.errors import ResearchError
from research.models import Podcast, Query
from research.refusals import Refused
from research.web.access import history_of, owned_query
from research.web.api.auth import Token
from research.web.api.streams import KEEP_ALIVE, event_stream, frame, nothing_more
from research.web.live_events import Gone, follow
from research.web.origins import from_our_script

# A frame's id is "QUERY:SEQUENCE", and the last frame's is this.
END = "end"
PLACE = re.compile(r"([0-9a-f-]{36}):([0-9]{1,9})")


def for_callers(view: Callable[[HttpRequest, User], HttpResponseBase]) -> Callable[[HttpRequest], HttpResponseBase]:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponseBase:
        try:
            user = Token()(request) or request.user
        except HttpError as error:
            return refusal(401, str(error))
        if not isinstance(user, User):
            return refusal(401, _("Sign in, or send the header “Authorization: Bearer TOKEN”."))
        return view(request, user)

    return answer


def refusal(status: int, message: str) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return HttpResponse(f"{message}\n", status=status, content_type="text/plain; charset=utf-8", headers=headers)


@csrf_exempt
@require_http_methods(["GET", "POST"])
@for_callers
def run(request: HttpRequest, user: User) -> HttpResponseBase:
    if not Token()(request) and not from_our_script(request):
        return refusal(
            403, _("This starts a paid run, so a login counts only from the portal's own pages. Use a token.")
        )
    if last_seen := request.headers.get("Last-Event-ID"):
        return resumed(user, last_seen)
    try:
        query = join_or_submit(user, request.GET.get("query") or request.POST.get("query", ""))
    except ResearchError as error:
        if isinstance(error, Refused) and error.field == "question":
            return refusal(400, f"query: {error}")
        # An EventSource can read a frame, but not the body of an error.
        return HttpResponse(frame(failure(str(error)), END), content_type="text/event-stream; charset=utf-8")
    # It comes at once, so that even a client that drops while the run is queued comes back with an id.
    opening = frame({"type": "update", "step": "Starting"}, f"{query.pk}:0")
    return event_stream(frames(user.pk, query.pk, 0), opening)


def resumed(user: User, last_seen: str) -> HttpResponseBase:
    """A reconnection never starts a run, whatever has become of the first."""
    if place := PLACE.fullmatch(last_seen):
        try:
            return event_stream(frames(user.pk, owned_query(user, place[1]).pk, int(place[2])))
        except Http404:
            pass
    return nothing_more()


async def frames(user_id: int, query_id: UUID, after: int) -> AsyncGenerator[str]:
    try:
        async with aclosing(follow(user_id, query_id, after)) as batches:
            async for events in batches:
                told = [(event["sequence"], data) for event in events if (data := translated(event))]
                if told or not events:
                    yield "".join(frame(data, f"{query_id}:{sequence}") for sequence, data in told) or KEEP_ALIVE
    except Gone:
        yield frame(failure("This query has been deleted."), END)
    else:
        yield frame(await in_database(outcome, query_id), END)


def translated(event: dict[str, Any]) -> dict[str, Any] | None:
    match event["type"]:
        case "workflow:phase:start":
            return {"type": "update", "step": event["phase"]}
        case "log" | "notice":
            return {"type": "log", "message": event["message"]}
        case "plan":
            return {"type": "log", "message": "Plan: " + "; ".join(step["title"] for step in event["steps"])}
        case "search":
            return {"type": "log", "message": f"Searching: {event['query']}"}
        case "source":
            cause = f" ({event['reason']})" if event["reason"] else ""
            return {"type": "log", "message": f"Source {event['status']}: {event['title']}{cause}"}
    return None


def outcome(query_id: UUID) -> dict[str, Any]:
    query = Query.objects.select_related("report").filter(pk=query_id).first()
    if query is None or query.report is None:
        return failure((query and query.error) or "The run was deleted or started again.")
    podcast = Podcast.objects.filter(query=query).values("title", "lines").first()
    script = podcast and render_to_string("api/deerflow_podcast.html", {**podcast, "json": json.dumps(podcast)})
    return {"type": "result", "report": query.report.html, "podcast_script": script or ""}


def failure(message: str) -> dict[str, Any]:
    return {"type": "error", "message": message}


@require_safe
@never_cache
@for_callers
def history(request: HttpRequest, user: User) -> JsonResponse:
    rows = history_of(user).filter(report__isnull=False).values_list("pk", "question", "created", "options")
    entries = [
        {"query": question, "timestamp": created.isoformat(), "dir_name": options.get("deerflow_folder") or str(pk)}
        for pk, question, created, options in rows
    ]
    return JsonResponse(entries, safe=False)
