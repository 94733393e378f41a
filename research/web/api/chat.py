"""The caller's own thread on a report."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any, Literal

from django.contrib.auth.models import User
from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Router, Status
from pydantic import Field

from research import models
from research.db.database import in_database
from research.handover import chat, chat_results
from research.web.access import own_turn, owned_query, readable_query
from research.web.api.auth import Request
from research.web.api.inputs import Input, RowId
from research.web.api.outputs import Claim, Output, Source, Spending, listing
from research.web.api.streams import KEEP_ALIVE, event_stream, frame

router = Router(tags=["Chat"])

POLL_SECONDS, ACCESS_SECONDS = 0.05, 1
STREAM = {200: {"description": "One JSON object a frame", "content": {"text/event-stream": {"schema": {}}}}}


class Message(Input):
    message: str
    about: str = Field("", description="The words of the report that it asks about.")


class Answer(Output):
    title: str
    markdown: str
    html: str
    key_points: list[str]


class Turn(Output):
    id: str = Field(description="The query's.")
    turn: int
    question: str
    about: str | None
    language: str
    cached: bool
    status: Literal["queued", "running", "done", "partial", "failed"]
    error: str | None
    notices: list[str]
    draft: str = Field(description="The text so far. It has not been checked.")
    outcome: str | None = Field(
        description="answered; absent (all was read); unread (not all was); with no model, quoted or unmatched"
    )
    follow_up: str | None = Field(description="A question for a follow-up, where the sources fall short.")
    added: bool
    plan: list[str]
    report: Answer | None
    claims: list[Claim]
    sources: list[Source]
    podcast: None
    usage: Spending


Thread = listing("Thread", Turn)


@router.get("/queries/{id}/chat", response=Thread, summary="Read your thread")
def get_thread(request: Request, id: str) -> dict[str, Any]:
    query = readable_query(request.user, id)
    items = [chat_results.result_of(query, turn) for turn in chat.thread_of(query, request.user)]
    return {"items": items, "count": len(items)}


@router.post("/queries/{id}/chat", response={202: Turn}, summary="Ask about a report")
def send_message(request: Request, id: str, sent: Message) -> Status[Any]:
    """It is answered from what the run read, with no search, and counts towards your own quota."""
    query = readable_query(request.user, id)
    return Status(202, chat_results.result_of(query, chat.send(query, request.user, sent.message, sent.about)))


@router.delete("/queries/{id}/chat", response={204: None}, summary="Clear your thread")
def clear_thread(request: Request, id: str) -> None:
    chat.forget(readable_query(request.user, id), request.user)


@router.get("/queries/{id}/chat/{turn}", response=Turn, summary="Get an answer")
def get_turn(request: Request, id: str, turn: RowId) -> dict[str, Any]:
    query = readable_query(request.user, id)
    return chat_results.result_of(query, own_turn(request.user, query, turn))


@router.delete("/queries/{id}/chat/{turn}", response={204: None}, summary="Stop or delete an answer")
def delete_turn(request: Request, id: str, turn: RowId) -> None:
    query = readable_query(request.user, id)
    chat.forget(query, request.user, pk=own_turn(request.user, query, turn).pk)


@router.post("/queries/{id}/chat/{turn}/add", response=Turn, summary="Add an answer to the report")
def add_answer(request: Request, id: str, turn: RowId) -> dict[str, Any]:
    query = owned_query(request.user, id)
    chat.add_to_report(query, own_turn(request.user, query, turn))
    return get_turn(request, id, turn)


@router.get("/queries/{id}/chat/{turn}/events", summary="Follow an answer", openapi_extra={"responses": STREAM})
def follow_turn(request: Request, id: str, turn: RowId) -> HttpResponseBase:
    """Server-sent events of `status` and the whole `draft`. When the stream has ended, get the answer."""
    own_turn(request.user, readable_query(request.user, id), turn)
    return event_stream(frames(request.user.pk, id, turn))


async def frames(user_id: int, query_id: str, turn_id: int) -> AsyncGenerator[str]:
    sent, allowed = None, time.monotonic()
    with suppress(Http404):
        while True:
            if (state := await in_database(draft_of, turn_id)) != sent:
                yield frame(sent := state, turn_id)
            if state["status"] not in ("queued", "running"):
                return
            await asyncio.sleep(POLL_SECONDS)
            if time.monotonic() - allowed > ACCESS_SECONDS:
                await in_database(check_access, user_id, query_id)
                allowed = time.monotonic()
                yield KEEP_ALIVE


def draft_of(turn_id: int) -> dict[str, str]:
    if not (turn := models.Turn.objects.select_related("job").defer("steps").filter(pk=turn_id).first()):
        raise Http404
    return {"status": chat_results.state_of(turn)["status"], "draft": chat_results.readable(turn.draft)}


def check_access(user_id: int, query_id: str) -> None:
    readable_query(get_object_or_404(User, pk=user_id), query_id)
