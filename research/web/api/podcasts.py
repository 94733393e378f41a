"""A report's podcast and its audio."""

from typing import Any, Literal

from django.http import HttpResponse
from ninja import Router, Status
from pydantic import Field

from research.handover import podcasts
from research.report.report import Script
from research.runs.audience import audience_of
from research.web.access import owned_query, readable_query
from research.web.api.auth import Request
from research.web.api.downloads import A_FILE
from research.web.api.errors import error
from research.web.api.outputs import Output
from research.web.audio import audio_response

router = Router(tags=["Podcasts"])


class LaterJob(Output):
    kind: str = Field(description="podcast, audio, revision, check or rest")
    status: Literal["queued", "running", "failed"]
    progress: str
    error: str | None


class Podcast(Output):
    script: Script | None
    has_audio: bool
    starts: list[float] = Field(description="The second at which each line starts in the audio.")
    outdated: bool = Field(description="It was made from another version of the report than the one that is shown.")
    job: LaterJob | None = Field(description="Null when nothing is left to do.")


@router.get("/queries/{id}/podcast", response=Podcast, summary="Read a podcast")
def read_podcast(request: Request, id: str) -> dict[str, Any]:
    query = readable_query(request.user, id)
    return podcasts.podcast_of(query, audience_of(request.user.pk, query))


@router.post("/queries/{id}/podcast", response={202: Podcast}, summary="Make a podcast")
def make_podcast(request: Request, id: str) -> Status[Any]:
    """Writes a script from the report as it is shown, and records it. An earlier podcast stays until then."""
    podcasts.request_podcast(owned_query(request.user, id))
    return Status(202, read_podcast(request, id))


@router.delete("/queries/{id}/podcast/job", response={204: None}, summary="Stop making a podcast")
def cancel_podcast(request: Request, id: str) -> None:
    """Also dismisses a job that failed. The podcast that there is stays."""
    podcasts.cancel_podcast(owned_query(request.user, id))


@router.get("/queries/{id}/podcast/audio", summary="Play a podcast", openapi_extra=A_FILE)
def play_podcast(request: Request, id: str) -> HttpResponse:
    """The MP3. Honours `Range`."""
    response = audio_response(request, readable_query(request.user, id))
    if response.status_code != 416:
        return response
    refusal = error(416, "The range starts past the end of the audio. Content-Range gives its size.", "Range")
    refusal["Content-Range"] = response["Content-Range"]
    return refusal


@router.post("/queries/{id}/podcast/audio", response={202: Podcast}, summary="Record a script again")
def record_podcast(request: Request, id: str) -> Status[Any]:
    podcasts.request_audio(owned_query(request.user, id))
    return Status(202, read_podcast(request, id))
