"""A report's stored images."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from research.models import Query
from research.web import access
from research.web.views.sharing import UNLISTED


def image(request: HttpRequest, query_id: UUID, name: str) -> HttpResponse:
    return jpeg(access.readable_query(request.user, query_id), name)


def shared_image(request: HttpRequest, token: str, name: str) -> HttpResponse:
    return jpeg(access.shared_query(token), name)


def admin_image(request: HttpRequest, query_id: UUID, name: str) -> HttpResponse:
    return jpeg(access.administered_query(request.user, query_id), name)


def jpeg(query: Query, name: str) -> HttpResponse:
    if not name.isprintable():
        raise Http404
    data = bytes(get_object_or_404(query.images, name=name).data)
    return HttpResponse(data, content_type="image/jpeg", headers={"Cache-Control": "private, no-cache", **UNLISTED})
