"""Server-sent events that hold neither a thread nor a database connection while they are open."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from asgiref.sync import SyncToAsync, sync_to_async
from django.db import connections
from django.http import HttpResponse, StreamingHttpResponse

KEEP_ALIVE = ": keep-alive\n\n"


def frame(data: dict[str, Any], id: object) -> str:
    # Kept to ASCII, since some clients take U+2028 for the end of a line.
    return f"id: {id}\ndata: {json.dumps(data)}\n\n"


def event_stream(frames: AsyncGenerator[str], opening: str = KEEP_ALIVE) -> StreamingHttpResponse:
    """A server sends the headers with the first bytes, and a queued run may have nothing to say for a while."""

    async def content() -> AsyncIterator[str]:
        await release_thread()
        yield opening
        async with aclosing(frames):
            async for text in frames:
                yield text

    headers = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(content(), content_type="text/event-stream; charset=utf-8", headers=headers)


def nothing_more() -> HttpResponse:
    """The one answer after which an EventSource stops reconnecting without reporting a fault."""
    return HttpResponse(status=204)


async def release_thread() -> None:
    """Django keeps a thread for a request until its response ends. It makes a new one if it needs it again."""
    await sync_to_async(connections.close_all)()
    request = SyncToAsync.thread_sensitive_context.get(None)
    if request and (thread := SyncToAsync.context_to_thread_executor.pop(request, None)):
        thread.shutdown(wait=False)
