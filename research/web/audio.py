"""A podcast's MP3, for pages and the API alike. A player can seek only if parts of it are served."""

import re

from django.http import Http404, HttpRequest, HttpResponse

from research.models import Query
from research.runs.audience import audience_of, podcast_for

ONE_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")


def audio_response(request: HttpRequest, query: Query) -> HttpResponse:
    """The caller has checked access."""
    podcast = podcast_for(audience_of(request.user.pk, query), query)
    if podcast is None or podcast.audio is None:
        raise Http404
    audio = bytes(podcast.audio)
    size, tag = len(audio), f'"{podcast.created.timestamp()}-{len(audio)}"'
    headers = {"Accept-Ranges": "bytes", "ETag": tag, "Cache-Control": "private, no-cache"}
    asked = request.headers.get("Range", "") if request.headers.get("If-Range", tag) == tag else ""
    part = requested_part(asked, size)
    if part is None:
        return HttpResponse(audio, content_type="audio/mpeg", headers=headers)
    if not part:
        return HttpResponse(status=416, headers={**headers, "Content-Range": f"bytes */{size}"})
    headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
    return HttpResponse(audio[part.start : part.stop], status=206, content_type="audio/mpeg", headers=headers)


def requested_part(header: str, size: int) -> range | None:
    """None for anything but one range, which HTTP lets a server answer with the whole file."""
    if not (match := ONE_RANGE.fullmatch(header)):
        return None
    first, last, tail = match.groups()
    if tail:
        return range(max(0, size - int(tail)), size)
    return range(int(first), min(int(last) + 1, size) if last else size)
