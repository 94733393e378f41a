"""A run's state and events as JSON, for pages whose WebSocket is blocked and for replays."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from research.models import Query, Status
from research.runs.audience import events_for
from research.runs.events import events_after
from research.templatetags.wording import worded
from research.web import access
from research.web.views.parameters import whole_number
from research.workers.health import queue_place, workers_alive


@never_cache
def progress(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.readable_query(request.user, query_id)
    state = progress_of(query, whole_number(request, "after"))
    return JsonResponse({**state, "events": events_for(request.user.pk, query, state["events"])})


@never_cache
def admin_progress(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.administered_query(request.user, query_id)
    return JsonResponse(progress_of(query, whole_number(request, "after")))


def progress_of(query: Query, after: int) -> dict[str, Any]:
    needs_worker = query.status in (Status.QUEUED, Status.RUNNING) and not query.jobs.filter(inline=True).exists()
    return {
        "status": query.status,
        "sequence": query.sequence,
        "place": queue_place(query) if query.status == Status.QUEUED else None,
        "noWorker": needs_worker and not workers_alive(),
        "usage": {
            "calls": query.call_count,
            "tokens": query.prompt_tokens + query.completion_tokens,
            "costUsd": query.cost_usd,
        },
        "now": timezone.now().isoformat(timespec="milliseconds"),
        "events": worded(events_after(query.pk, after)),
    }


def watched_job(job: dict[str, Any] | None) -> dict[str, Any] | None:
    """The state of later work on a report, with what its page must know."""
    if job is None:
        return None
    return {**job, "busy": not job["error"], "no_worker": job["status"] == "queued" and not workers_alive()}
