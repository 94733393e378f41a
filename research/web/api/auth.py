"""Who is calling. Either way in leaves them in `request.user`, as on a page."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja.errors import HttpError
from ninja.security import HttpBearer, SessionAuth
from ninja.utils import check_csrf

from portal.accounts.tokens import user_for
from portal.accounts.zones import zone_of


class Request(HttpRequest):
    """What a handler receives: somebody is signed in."""

    user: User


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User:
        user = user_for(token.strip())
        if user is None:
            raise HttpError(401, _("This token is wrong or was revoked. Create one on your account page."))
        request.user = user
        if zone := zone_of(user):
            timezone.activate(zone)
        return user


class Login(SessionAuth):
    def __init__(self) -> None:
        # Checked below, so that a caller with no login at all hears of that and not of CSRF.
        super().__init__(csrf=False)

    def authenticate(self, request: HttpRequest, key: str | None) -> User | None:
        if not isinstance(request.user, User):
            return None
        if check_csrf(request):
            raise HttpError(403, _("With a login, send the CSRF cookie's value in the X-CSRFToken header."))
        return request.user
