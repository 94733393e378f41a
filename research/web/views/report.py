"""The report page, as its owner and invited colleagues see it."""

from collections import defaultdict
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from research.evidence.sources import PRIVATE_KINDS
from research.handover.chat import can_be_asked
from research.handover.colleagues import comments_on
from research.handover.sharing import borrows_from_colleague, lacking_leave, may_be_public
from research.handover.visits import take_new
from research.models import Leave, Query
from research.runs.audience import audience_of
from research.runs.results import usage_of
from research.web import access
from research.web.follow_up_form import FollowUpForm
from research.web.views.article import Article
from research.web.views.colleagues import people
from research.web.views.editing import change_under_way, editing_tools
from research.web.views.podcast import shown_podcast
from research.web.views.rest import rest_offer
from research.web.views.watches import watch_notice


def report_page(request: HttpRequest, query: Query, follow_up: FollowUpForm | None = None) -> HttpResponse:
    owns = access.owns(request.user, query)
    # Read before the report, or a change that ends in between would be neither shown nor waited for.
    change = change_under_way(query) if owns else None
    if owns:
        query.refresh_from_db(fields=["report"])
    sources = list(query.sources.defer("content"))
    editing = owns and "edit" in request.GET
    audience = audience_of(request.user.pk, query)
    article = Article(query, sources, audience, editing=editing)
    cited = article.report.numbers()
    uncited = [source for source in sources if source.key not in cited]
    context = {
        "query": query,
        "article": article,
        **people(request, query),
        **discussion(request, query, article),
        "editing": editing_tools(query, article.report) if editing else None,
        "change": change,
        "can_talk": can_be_asked(article.report),
        "rest": rest_offer(query, article.report) if owns and not change else None,
        "watching": watch_notice(query, article.report) if owns else None,
        "podcast": shown_podcast(query, audience),
        "read": sorted((row for row in uncited if row.status == "read"), key=lambda row: -(row.score or 0)),
        "unreachable": [source for source in uncited if source.status == "failed"],
        "skipped": [source for source in uncited if source.status == "skipped"],
        "usage": usage_of(query),
        "parent": readable_parent(request, query),
        "follow_ups": access.history_of(request.user).filter(parent=query).reverse(),
        "form": follow_up or FollowUpForm(initial={"depth": query.options.get("depth", "standard")}),
        **sharing(request, query, article),
    }
    return render(request, "report/page.html", context, status=400 if follow_up else 200)


def discussion(request: HttpRequest, query: Query, article: Article) -> dict[str, Any]:
    """Each part of the report with its comments. Those on a section that this version lacks are `stray`."""
    threads, comments = defaultdict(list), list(comments_on(query))
    for comment in comments:
        threads[comment.section].append(comment)
    return {
        "all_comments": comments,
        "new_comments": take_new(query, access.signed_in(request.user), comments),
        "parts": [(part, threads.pop(part.anchor, [])) for part in article.parts],
        "stray": [comment for thread in threads.values() for comment in thread],
    }


def readable_parent(request: HttpRequest, query: Query) -> Query | None:
    try:
        return access.readable_query(request.user, query.parent_id) if query.parent_id else None
    except Http404:
        return None


def sharing(request: HttpRequest, query: Query, article: Article) -> dict[str, Any]:
    site = settings.PORTAL_URL or request.build_absolute_uri("/")
    lacking = list(lacking_leave(query))
    asked = list(Leave.objects.filter(report=query.report_id or 0, collection__in=lacking).select_related("collection"))
    return {
        "borrows": borrows_from_colleague(query),
        "asked_leave": asked,
        "lacking_leave": [one for one in lacking if all(leave.collection != one for leave in asked)],
        "permalink": query.share_token
        and may_be_public(query)
        and urljoin(site, reverse("permalink", args=[query.share_token])),
        "quoted_files": [entry.title for entry in article.report.references if entry.kind in PRIVATE_KINDS],
        "calculated_on_files": bool(article.report.calculations)
        and any(row.kind in PRIVATE_KINDS for row in article.rows),
    }
