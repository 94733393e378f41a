from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Annotated
from uuid import UUID

from django.http.response import HttpResponseBase
from ninja import Header, Query, Router

from research.web.access import readable_query
from research.web.api.auth import Request
from research.web.api.streams import KEEP_ALIVE, event_stream, frame, nothing_more
from research.web.live_events import MAX_SEQUENCE, Gone, follow

router = Router(tags=["Queries"])

After = Annotated[int, Query(ge=0, le=MAX_SEQUENCE, description="Start after this sequence number.")]
LastSeen = Annotated[int | None, Header(alias="Last-Event-ID", ge=0, le=MAX_SEQUENCE, description="Overrides after.")]
EVENT = {
    "type": "string",
    "contentMediaType": "application/json",
    "contentSchema": {"$ref": "#/components/schemas/Event"},
}
FRAME = {"type": "object", "properties": {"id": {"type": "string"}, "data": EVENT}}
RESPONSES = {
    200: {"description": "One JSON event a frame", "content": {"text/event-stream": {"schema": FRAME}}},
    204: {"description": "The run has ended, and you have all its events"},
}


@router.get("/queries/{id}/events", summary="Follow a run", openapi_extra={"responses": RESPONSES})
def follow_run(request: Request, id: str, after: After = 0, last_seen: LastSeen = None) -> HttpResponseBase:
    """Server-sent events, each once and in order. The stream ends with the run, and stays open during a review."""
    query = readable_query(request.user, id)
    after = after if last_seen is None else last_seen
    if query.ended and after >= query.sequence:
        return nothing_more()
    return event_stream(frames(request.user.pk, query.pk, after))


async def frames(user_id: int, query_id: UUID, after: int) -> AsyncGenerator[str]:
    with suppress(Gone):
        async with aclosing(follow(user_id, query_id, after)) as batches:
            async for events in batches:
                yield "".join(frame(event, event["sequence"]) for event in events) or KEEP_ALIVE
