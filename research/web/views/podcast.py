"""A report's podcast: making it, following that, and playing it."""

from itertools import zip_longest
from typing import Any
from uuid import UUID
from zlib import crc32

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache

from research.agents.podcaster.spoken import HOSTS
from research.handover import podcasts
from research.models import Query
from research.report.phrases import phrase
from research.runs.audience import Audience, audience_of
from research.web import access
from research.web.audio import audio_response
from research.web.views.in_place import in_place
from research.web.views.progress import watched_job


@in_place
def make_podcast(request: HttpRequest, query_id: UUID) -> str:
    podcasts.request_podcast(access.owned_query(request.user, query_id))
    return reverse("query", args=[query_id], fragment="podcast")


@in_place
def record_podcast(request: HttpRequest, query_id: UUID) -> str:
    podcasts.request_audio(access.owned_query(request.user, query_id))
    return reverse("query", args=[query_id], fragment="podcast")


@in_place
def cancel_podcast(request: HttpRequest, query_id: UUID) -> str:
    podcasts.cancel_podcast(access.owned_query(request.user, query_id))
    return reverse("query", args=[query_id], fragment="podcast")


def podcast_audio(request: HttpRequest, query_id: UUID) -> HttpResponse:
    return audio_response(request, access.readable_query(request.user, query_id))


@never_cache
def podcast_progress(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.readable_query(request.user, query_id)
    podcast = shown_podcast(query, audience_of(request.user.pk, query))
    context = {"query": query, "podcast": podcast, "owns": access.owns(request.user, query)}
    parts = {part: render_to_string(f"report/podcast_{part}.html", context, request) for part in ("status", "player")}
    return JsonResponse({"busy": bool(podcast["job"] and podcast["job"]["busy"]), **parts})


def shown_podcast(query: Query, audience: Audience) -> dict[str, Any]:
    podcast = podcasts.podcast_of(query, audience)
    lines = podcast["script"]["lines"] if podcast["script"] else []
    hosts = {host: phrase(query.language, "host", number=number) for number, host in enumerate(HOSTS, 1)}
    return {
        **podcast,
        "job": watched_job(podcast["job"]),
        "lines": [
            {
                **line,
                "speaker": hosts.get(line["speaker"], line["speaker"]),
                "start": start,
                "first_host": line["speaker"] == lines[0]["speaker"],
            }
            for line, start in zip_longest(lines, podcast["starts"][: len(lines)])
        ],
        # Gives each recording an address of its own, or a browser would play the one that it had.
        "recording": crc32(ascii([lines, podcast["starts"]]).encode()),
    }
