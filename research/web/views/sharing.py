"""Permalinks: making one, revoking it, and the page that it leads to."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from research.handover import sharing
from research.refusals import Refused
from research.templatetags.wording import worded
from research.web import access
from research.web.views.article import Article

UNLISTED = {"X-Robots-Tag": "noindex, nofollow, noarchive", "Referrer-Policy": "no-referrer"}


@login_required
@require_POST
def share(request: HttpRequest, query_id: UUID) -> HttpResponse:
    try:
        sharing.share(access.owned_query(request.user, query_id))
    except Refused as error:
        messages.error(request, worded(error))
    return redirect(reverse("query", args=[query_id], query={"share": 1}))


@login_required
@require_POST
def revoke(request: HttpRequest, query_id: UUID) -> HttpResponse:
    sharing.revoke(access.owned_query(request.user, query_id))
    messages.success(request, _("The link no longer works."))
    return redirect("query", query_id)


@never_cache
def permalink(request: HttpRequest, token: str) -> HttpResponse:
    response = render(request, "report/shared.html", {"article": Article(access.shared_query(token))})
    for name, value in UNLISTED.items():
        response[name] = value
    return response
