"""A report's calculated tables and its images."""

from django.http import HttpResponse
from ninja import Router

from research.handover.artifacts import export_artifact
from research.web.access import readable_query
from research.web.api.auth import Request
from research.web.api.downloads import A_FILE
from research.web.attachment import attachment
from research.web.views.images import jpeg

router = Router(tags=["Downloads"])


@router.get("/queries/{id}/artifacts/{number}", summary="Download a table as CSV", openapi_extra=A_FILE)
def download_artifact(request: Request, id: str, number: int) -> HttpResponse:
    """`number` is its place in the result's `artifacts`, from 0."""
    return attachment(export_artifact(readable_query(request.user, id), number))


@router.get("/queries/{id}/images/{name}", summary="Download an image", openapi_extra=A_FILE)
def download_image(request: Request, id: str, name: str) -> HttpResponse:
    """The result's `images` lists the names."""
    return jpeg(readable_query(request.user, id), name)
