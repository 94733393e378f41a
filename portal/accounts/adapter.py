"""Where the portal differs from allauth's defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from portal.accounts.links import reset_link
from portal.accounts.people import accounts

# The page that follows already shows that these happened.
UNSAID = {"account/messages/logged_in.txt", "account/messages/logged_out.txt"}


def open_to_all() -> bool:
    """Never before the first account: an empty portal belongs to whoever can read its console."""
    return settings.PORTAL_SIGNUP == "open" and accounts().exists()


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": _("That username and password do not match."),
        "email_password_mismatch": _("That e-mail address and password do not match."),
        "too_many_login_attempts": _("Too many wrong passwords. Wait five minutes, then try again."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        # With a sign-on provider, "open" means open to the people whom it knows.
        return open_to_all() and not settings.SIGN_ON_NAME

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def add_message(self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any) -> None:
        if message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kw)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        # An account that only signs on gets no password this way, or it would outlive its removal at the provider.
        if user.has_usable_password():
            link = reset_link(self.request, user)
            super().send_password_reset_mail(user, email, {**context, "password_reset_url": link})

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        # allauth's key has the Host header in it, so each spelling of the host would get attempts of its own.
        return str(credentials.get("email", credentials.get("username", ""))).lower()
