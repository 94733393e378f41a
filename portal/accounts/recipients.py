"""A mail is written with no request at hand, so each page notes its user's language and the portal's address."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.translation import get_language

from portal.security import Respond
from research.inbox.preferences import remember


def note_recipient(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        if "text/html" in request.headers.get("Accept", "") and isinstance(request.user, User):
            remember(request.user, get_language(), f"{request.scheme}://{request.get_host()}")
        return respond(request)

    return middleware
