"""A cited page or file as it was read, with the passage marked."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import cache_control, never_cache

from research.evidence.sources import digest_in
from research.models import Document, Source
from research.reading.originals import page_picture
from research.reading.turns import reading_for
from research.reading.types import Content, Unreadable
from research.report.places import part_at, worded
from research.runs.audience import audience_of, content_for, is_excerpts, originals_for
from research.web import access
from research.web.views.parameters import whole_number

# Characters shown on each side of the passage. A file may have 2,000 pages.
REACH = 40_000
MOST_PAGES = 3


@login_required
@never_cache
def stored_page(request: HttpRequest, query_id: UUID, key: str) -> HttpResponse:
    source, content, originals = opened(request, query_id, key)
    start = min(whole_number(request, "start"), len(content.text))
    end = min(max(whole_number(request, "end"), start), start + REACH)
    if is_excerpts(audience_of(request.user.pk, source.query), source):
        # The address names a place in the whole text, of which these are excerpts.
        start = end = 0
    first, last = max(0, start - REACH), min(len(content.text), end + REACH)
    context = {
        "query": source.query,
        "source": source,
        "content": content,
        "lines": lines_of(content, range(first, last), range(start, end), source.query.language),
        "originals": pages_of(content, start, end) if originals.exists() else [],
        "passage": urlencode({"start": start, "end": end}),
        "earlier": max(0, first - REACH) if first else None,
        "later": last + REACH if last < len(content.text) else None,
        "sentence": whole_number(request, "sentence") if "sentence" in request.GET else None,
    }
    return render(request, "report/stored_page.html", context)


@login_required
@cache_control(private=True, no_cache=True)
def original_page(request: HttpRequest, query_id: UUID, key: str, number: int) -> HttpResponse:
    """The file's own page as a picture. A browser may keep it, but must ask each time whether it may still show it."""
    _, content, originals = opened(request, query_id, key)
    if not (originals.exists() and 0 < number <= len(content.page_starts)):
        raise Http404
    if unchanged := get_conditional_response(request, etag=f'"{key}"'):
        return unchanged
    passage = range(whole_number(request, "start"), whole_number(request, "end"))
    reading_for.set(request.user.pk)
    try:
        picture = async_to_sync(page_picture)(bytes(originals[0].data), content, number, passage)
    except Unreadable:
        raise Http404 from None
    return HttpResponse(picture, content_type="image/webp", headers={"ETag": f'"{key}"'})


def opened(request: HttpRequest, query_id: UUID, key: str) -> tuple[Source, Content, QuerySet[Document]]:
    """As much of a source as the user may see, and the file that it was read from, if they may see that."""
    query = access.readable_query(request.user, query_id)
    if not key.isprintable():
        raise Http404
    source, audience = get_object_or_404(query.sources, key=key), audience_of(request.user.pk, query)
    content = content_for(audience, query, source)
    if content is None:
        raise Http404
    originals, digest = originals_for(audience, query).only("data"), digest_in(key)
    return source, content, originals.filter(sha256__startswith=digest) if digest else originals.none()


def pages_of(content: Content, start: int, end: int) -> range:
    first, last = content.page_at(start), content.page_at(end - 1)
    return range(first, last + 1)[:MOST_PAGES] if first and last and start < end else range(0)


def lines_of(content: Content, shown: range, marked: range, language: str) -> Iterator[dict[str, Any]]:
    """Each line in three parts: before, inside and after the marked passage."""
    offset, place, found = shown.start, "", False
    for line in content.text[shown.start : shown.stop].split("\n"):
        heading = line.startswith("# ")
        skip = 2 if heading else 0
        start, end = (max(skip, edge - offset) for edge in (marked.start, marked.stop))
        passage, place_before, place = line[start:end], place, worded([part_at(content, offset)], language)
        yield {
            "heading": heading,
            "parts": (line[skip:start], passage, line[end:]),
            "first": bool(passage) and not found,
            "last": bool(passage) and offset + len(line) + 1 >= min(marked.stop, len(content.text)),
            "place": place if place != place_before else "",
        }
        offset, found = offset + len(line) + 1, found or bool(passage)
