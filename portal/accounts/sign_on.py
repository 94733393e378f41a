"""Single sign-on by OpenID Connect."""

import hashlib
import logging
from typing import Any

from allauth.account.utils import filter_users_by_email
from allauth.core.exceptions import ImmediateHttpResponse, SignupClosedException
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from requests import RequestException

from portal.accounts import invitations
from portal.accounts.adapter import open_to_all

logger = logging.getLogger(__name__)


class SignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Any:
        # The last hook before allauth looks the account up.
        sociallogin.account.uid = identifier_of(sociallogin.account)
        return super().populate_user(request, sociallogin, data)

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        # Addresses here are not verified, so a matching one is no proof that the account is this person's.
        if any(filter_users_by_email(address.email) for address in sociallogin.email_addresses):
            raise ImmediateHttpResponse(explain(request, "socialaccount/address_taken.html", 409))
        return open_to_all() or bool(invitations.find(request.session.get(invitations.SESSION_KEY, "")))

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Any:
        invitation = invitations.use(request.session.pop(invitations.SESSION_KEY, ""))
        if not (invitation or open_to_all()):
            raise SignupClosedException
        user = super().save_user(request, sociallogin, form)
        if invitation:
            invitations.grant(invitation, user)
        return user

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, extra_context: Any = None
    ) -> None:
        advice = " Check OIDC_CLIENT_SECRET and OIDC_TOKEN_AUTH_METHOD." if "invalid_client" in str(exception) else ""
        logger.warning("Single sign-on failed: %s%s", exception or error, advice)


def identifier_of(account: Any) -> str:
    """A subject is one person only at its issuer: another provider's "1" is someone else."""
    issuer = issuer_of(account)
    # The first release stored the subject alone.
    earlier = SocialAccount.objects.filter(provider=account.provider, uid=account.uid).first()
    if earlier and issuer_of(earlier) == issuer:
        return str(account.uid)
    return hashlib.sha256(f"{issuer} {account.uid}".encode()).hexdigest()


def issuer_of(account: Any) -> str:
    return str(account.extra_data.get("id_token", {}).get("iss", ""))


def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    if request.method != "POST":
        return redirect("account_login")
    try:
        response: HttpResponse = views.login(request, provider_id)
    except (RequestException, KeyError) as error:
        logger.warning("OIDC_ISSUER gave no usable OpenID configuration: %r", error)
        return explain(request, "socialaccount/authentication_error.html", 502)
    if "Location" not in response:
        return response
    # Browsers hold every redirect after a form to the page's form-action, and a provider may redirect anywhere.
    page = render(request, "socialaccount/leaving.html", {"url": response["Location"], "name": settings.SIGN_ON_NAME})
    page["Refresh"] = f"0; url={response['Location']}"
    return page


def explain(request: HttpRequest, template: str, status: int) -> HttpResponse:
    return render(request, template, {"name": settings.SIGN_ON_NAME}, status=status)
