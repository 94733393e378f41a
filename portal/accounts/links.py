"""Addresses that leave the portal, by mail or by hand."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse

from research.web.origins import absolute


def invitation_link(request: HttpRequest, key: str) -> str:
    return absolute(request, reverse("account_invitation", args=[key]))


def reset_link(request: HttpRequest, user: User) -> str:
    arguments = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return absolute(request, reverse("account_reset_password_from_key", kwargs=arguments))
