"""What a run leaves, beyond its result."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Router

from research.handover.artifacts import export_artifact
from research.handover.exports import export_query
from research.refusals import WrongState
from research.runs.audience import audience_of, content_for
from research.runs.results import log_of
from research.web.access import logged_query, readable_query
from research.web.api.auth import Request
from research.web.api.inputs import Format
from research.web.api.outputs import Log, SourceText
from research.web.attachment import attachment
from research.web.views.images import jpeg

router = Router(tags=["Downloads"])

A_FILE: dict[str, Any] = {"responses": {200: {"content": {"*/*": {}}}}}


@router.get("/queries/{id}/export/{format}", summary="Download a report", openapi_extra=A_FILE)
def export_report(request: Request, id: str, format: Format) -> HttpResponse:
    query = readable_query(request.user, id)
    return attachment(export_query(query, format, audience_of(request.user.pk, query)))


@router.get("/queries/{id}/log", response=Log, summary="Read the full log")
def read_log(request: Request, id: str) -> dict[str, Any]:
    """Every step, model call and event. Only for the owner, since prompts quote their files."""
    return log_of(logged_query(request.user, id))


@router.get("/queries/{id}/sources/{key}", response=SourceText, summary="Read a source as it was stored")
def read_source(request: Request, id: str, key: str) -> dict[str, Any]:
    """Text is kept for the sources that the report cites. Of a file, an invited reader gets only the excerpts."""
    if not key.isprintable():
        raise Http404
    query = readable_query(request.user, id)
    source = get_object_or_404(query.sources, key=key)
    content = content_for(audience_of(request.user.pk, query), query, source)
    if content is None:
        raise WrongState(_("The report does not cite this source, so its text was not kept."))
    return {
        "key": source.key,
        "url": source.url or None,
        "title": source.title,
        "retrieved": source.retrieved and source.retrieved.isoformat(),
        "text": content.text,
        "page_starts": content.page_starts,
    }


@router.get("/queries/{id}/artifacts/{number}", summary="Download a table as CSV", openapi_extra=A_FILE)
def download_artifact(request: Request, id: str, number: int) -> HttpResponse:
    """`number` is its place in the result's `artifacts`, from 0."""
    return attachment(export_artifact(readable_query(request.user, id), number))


@router.get("/queries/{id}/images/{name}", summary="Download an image", openapi_extra=A_FILE)
def download_image(request: Request, id: str, name: str) -> HttpResponse:
    """The result's `images` lists the names."""
    return jpeg(readable_query(request.user, id), name)
