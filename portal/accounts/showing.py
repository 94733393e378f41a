"""Secrets that a form makes and the next page shows, once. Reloading that page makes no second one."""

import hashlib
import json

from django.conf import settings
from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

COOKIE = "made"
SHOWN_WITHIN_SECONDS = 300
FORM_KNOWN_SECONDS = 7 * 24 * 3600


def is_repeat(request: HttpRequest) -> bool:
    """Whether this copy of a form with `{% once %}` was sent before. If so, the user is told."""
    once = request.POST.get("once")
    key = hashlib.sha256(ascii([request.user.pk, request.path, once]).encode()).hexdigest()
    if not once or cache.add(f"once/{key}", True, FORM_KNOWN_SECONDS):
        return False
    messages.warning(request, _("That form had been sent already, so nothing more was made."))
    return True


def show_next(request: HttpRequest, **made: str) -> HttpResponse:
    """Leads back to this page. A cookie carries the secret, since the database is to hold only its digest."""
    response = redirect(request.path)
    response.set_signed_cookie(
        COOKIE,
        json.dumps(made),
        salt=salt(request),
        max_age=SHOWN_WITHIN_SECONDS,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def just_made(request: HttpRequest) -> dict[str, str]:
    """What `show_next` was given. Pass the page that shows it through `shown`."""
    return dict(json.loads(request.get_signed_cookie(COOKIE, "{}", salt(request), SHOWN_WITHIN_SECONDS) or "{}"))


def shown(request: HttpRequest, page: HttpResponse) -> HttpResponse:
    if COOKIE in request.COOKIES:
        page.delete_cookie(COOKIE, path=request.path)
    return page


def salt(request: HttpRequest) -> str:
    return f"{request.user.pk} {request.path}"
