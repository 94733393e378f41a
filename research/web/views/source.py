"""A cited page or file as it was read, with the passage marked."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from research.reading.types import Content
from research.runs.audience import audience_of, content_for
from research.web import access
from research.web.views.parameters import whole_number

# Characters shown on each side of the passage. A file may have 2,000 pages.
REACH = 40_000


@login_required
@never_cache
def stored_page(request: HttpRequest, query_id: UUID, key: str) -> HttpResponse:
    query = access.readable_query(request.user, query_id)
    if not key.isprintable():
        raise Http404
    source = get_object_or_404(query.sources, key=key)
    content = content_for(audience_of(request.user.pk, query), query, source)
    if content is None:
        raise Http404
    start = min(whole_number(request, "start"), len(content.text))
    end = min(max(whole_number(request, "end"), start), start + REACH)
    if content.text != (source.content or {}).get("text"):
        # The address names a place in the whole text, of which these are excerpts.
        start = end = 0
    first, last = max(0, start - REACH), min(len(content.text), end + REACH)
    context = {
        "query": query,
        "source": source,
        "content": content,
        "lines": lines_of(content, range(first, last), range(start, end)),
        "earlier": max(0, first - REACH) if first else None,
        "later": last + REACH if last < len(content.text) else None,
        "sentence": whole_number(request, "sentence") if "sentence" in request.GET else None,
    }
    return render(request, "report/stored_page.html", context)


def lines_of(content: Content, shown: range, marked: range) -> Iterator[dict[str, Any]]:
    """Each line in three parts: before, inside and after the marked passage."""
    offset, page, found = shown.start, None, False
    for line in content.text[shown.start : shown.stop].split("\n"):
        heading = line.startswith("# ")
        skip = 2 if heading else 0
        start, end = (max(skip, edge - offset) for edge in (marked.start, marked.stop))
        passage, page_before, page = line[start:end], page, content.page_at(offset)
        yield {
            "heading": heading,
            "parts": (line[skip:start], passage, line[end:]),
            "first": bool(passage) and not found,
            "page": page if page != page_before else None,
        }
        offset, found = offset + len(line) + 1, found or bool(passage)
