"""The thread beside a report. static/js/report/chat.js takes its turns from here, and its drafts from the API."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from lxml.etree import strip_attributes
from lxml.html import fromstring, tostring

from research.handover import chat, chat_results
from research.models import Query, Source, Turn
from research.runs.audience import Audience, audience_of
from research.web import access
from research.web.views.article import Article
from research.web.views.in_place import in_place
from research.web.views.parameters import whole_number
from research.workers.health import workers_alive


@never_cache
def thread(request: HttpRequest, query_id: UUID) -> HttpResponse:
    """The turns from `since` on."""
    query, user = access.readable_query(request.user, query_id), access.signed_in(request.user)
    audience, rows = audience_of(user.pk, query), list(query.sources.defer("content"))
    turns = chat.thread_of(query, user, pk__gte=whole_number(request, "since"))
    context = {
        "query": query,
        "turns": [shown(query, turn, rows, audience) for turn in turns],
        "owns": access.owns(user, query),
        "may_edit": access.may_edit(user, query),
    }
    return render(request, "chat/turns.html", context)


def shown(query: Query, turn: Turn, rows: list[Source], audience: Audience) -> dict[str, Any]:
    state = chat_results.state_of(turn)
    facts = {"row": turn, **state, "no_worker": state["status"] == "queued" and not workers_alive()}
    if not (answer := chat_results.shown_answer(query, turn)):
        return facts
    article = Article(query, rows, audience, report=answer)
    # The report on the same page has these ids already.
    strip_attributes(text := fromstring(article.parts[0].html), "id")
    return facts | {
        "article": article,
        "html": tostring(text, encoding="unicode"),
        "has_claims": bool(answer.claims()),
        "added": chat.is_added(query, turn),
        "follow_up": chat_results.needs_follow_up(answer, turn),
    }


@in_place
def send(request: HttpRequest, query_id: UUID) -> str:
    query, sent = access.readable_query(request.user, query_id), request.POST
    chat.send(query, access.signed_in(request.user), sent.get("message", ""), sent.get("about", ""))
    return reverse("thread", args=[query_id])


@in_place
def forget(request: HttpRequest, query_id: UUID, **among: int) -> str:
    chat.forget(access.readable_query(request.user, query_id), access.signed_in(request.user), **among)
    return reverse("query", args=[query_id])


@in_place
def add_answer(request: HttpRequest, query_id: UUID, turn_id: int) -> str:
    query = access.owned_query(request.user, query_id)
    section = chat.add_to_report(query, access.own_turn(request.user, query, turn_id))
    return reverse("query", args=[query_id], fragment=section)
