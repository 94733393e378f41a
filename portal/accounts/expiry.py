"""The way back to one's work when a sign-in has expired. static/js/unsent.js keeps what was typed."""

from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import is_valid_path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views import csrf

from portal.security import Respond


def way_back(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        signed_out = not request.user.is_authenticated
        response = respond(request)
        if signed_out and is_our_form(request) and response.status_code == 302:
            return to_sign_in(request)
        if signed_out and response.status_code == 404:
            # So that a page which polls does not take its query for deleted.
            response["Signed-Out"] = "1"
        browsing = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if browsing and response.status_code == 405 and not request.path_info.startswith("/api/"):
            # A form's own address stays in the address bar after a refusal.
            return redirect(page_above(request))
        return response

    return middleware


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A browser that has dropped its cookies has lost its sign-in too."""
    if is_our_form(request) and not request.user.is_authenticated:
        return to_sign_in(request)
    return csrf.csrf_failure(request, reason)


def is_our_form(request: HttpRequest) -> bool:
    """Of those that need a sign-in."""
    open_to_all = ("/accounts/", "/admin/login/", "/api/", "/language/")
    return request.method == "POST" and not request.path_info.startswith(open_to_all)


def to_sign_in(request: HttpRequest) -> HttpResponse:
    """Then on to the page that held the form, not to the address that takes it."""
    page = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(page, request.get_host()):
        page = urlsplit(page)._replace(scheme="", netloc="").geturl()
    else:
        page = page_above(request)
    return redirect(reverse("account_login", query={"next": page, "unsent": 1}))


def page_above(request: HttpRequest) -> str:
    above = (f"{path}/" for path in PurePosixPath(request.path_info).parents)
    return reverse("ask") + next(filter(is_valid_path, above), "").lstrip("/")


@login_required
def signed_in_again(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/signed_in_again.html")
