"""Addresses that leave the portal, by mail or by hand."""

from urllib.parse import urljoin

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse


def absolute(request: HttpRequest, path: str) -> str:
    # The operator's address is preferred: the request's is whatever its sender wrote.
    return urljoin(settings.PORTAL_URL or request.build_absolute_uri(), path)


def invitation_link(request: HttpRequest, key: str) -> str:
    return absolute(request, reverse("account_invitation", args=[key]))


def reset_link(request: HttpRequest, user: User) -> str:
    arguments = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return absolute(request, reverse("account_reset_password_from_key", kwargs=arguments))
