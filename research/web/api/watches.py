"""Rerunning a query on a schedule."""

from datetime import time
from typing import Any, Literal

from ninja import Router, Status
from pydantic import Field

from research.runs.results import result_of
from research.watches import keeping, reruns
from research.web.access import asked_query, owned_query
from research.web.api.auth import Request
from research.web.api.inputs import Input
from research.web.api.outputs import Output, Result

router = Router(tags=["Watches"])

Every = Literal["day", "week", "month"]


class WatchSettings(Input):
    every: Every | None = None
    at: time | None = Field(None, description="Such as 07:30. Default: the time at which it was first watched.")
    zone: str | None = Field(None, description="Such as Europe/Berlin. Default: yours.")
    monthly_cost_usd: float | None = Field(None, description="The most that it may spend in a month.")


class Watch(Output):
    query: str
    title: str
    status: Literal["active", "paused", "stopped"]
    every: Every | None
    at: str
    zone: str
    next: str | None
    monthly_cost_usd: float
    spent_usd: float = Field(description="This month.")
    problem: str | None = Field(description="Why it is paused, or why its last rerun failed.")
    last_rerun: str | None
    last_change: str | None = Field(description="The last rerun that found a change.")


@router.get("/watches", response=list[Watch], summary="List your watches")
def list_watches(request: Request) -> list[dict[str, Any]]:
    return [keeping.described(watch) for watch in keeping.watches_of(request.user)]


@router.get("/queries/{id}/watch", response=Watch, summary="Read a watch")
def read_watch(request: Request, id: str) -> dict[str, Any]:
    return keeping.described(keeping.existing_watch(asked_query(request.user, id)))


@router.put("/queries/{id}/watch", response=Watch, summary="Watch a query")
def start_watch(request: Request, id: str, body: WatchSettings) -> dict[str, Any]:
    """Also changes a watch, and resumes one that is paused. What is left out stays as it was."""
    return keeping.described(keeping.start(owned_query(request.user, id), **body.model_dump()))


@router.delete("/queries/{id}/watch", response={204: None}, summary="Stop watching")
def stop_watch(request: Request, id: str) -> None:
    """A rerun that is under way is cancelled. The reports so far stay."""
    keeping.stop(asked_query(request.user, id))


@router.post("/queries/{id}/watch/now", response={202: Result}, summary="Look for changes now")
def rerun_now(request: Request, id: str) -> Status[Any]:
    """Gives the rerun, a query of its own. It needs no schedule."""
    return Status(202, result_of(reruns.rerun(keeping.ensure_watch(owned_query(request.user, id)))))
