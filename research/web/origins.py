"""A browser sends its login along whichever site asks, so a login counts only when our own pages are asking."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.urls import get_script_prefix


def is_ours(address: str, host: str) -> bool:
    """`address` is a request's Origin or Referer, and `host` its Host."""
    try:
        parts = urlsplit(address.lower())
    except ValueError:
        return False
    if f"{parts.scheme}://{parts.netloc}" in settings.CSRF_TRUSTED_ORIGINS:
        return True
    secure_enough = parts.scheme == "https" or (parts.scheme == "http" and not settings.SESSION_COOKIE_SECURE)
    return secure_enough and parts.netloc == host.lower()


def from_our_script(request: HttpRequest) -> bool:
    """Following a link does not count: a report's sources, and the way back from signing in, can lead anywhere."""
    headers = request.headers
    if site := headers.get("Sec-Fetch-Site"):
        return site == "same-origin" and headers.get("Sec-Fetch-Dest", "empty") == "empty"
    # Browsers send those headers only to https and loopback addresses.
    address = headers.get("Origin") or headers.get("Referer", "")
    return is_ours(address, request.get_host()) and "text/html" not in headers.get("Accept", "")


def portal_url(request: HttpRequest) -> str:
    """For addresses that leave the portal. The operator's is preferred: a request's is whatever its sender wrote."""
    return str(settings.PORTAL_URL or request.build_absolute_uri(get_script_prefix()).rstrip("/"))


def absolute(request: HttpRequest, path: str) -> str:
    return f"{portal_url(request)}/{path.removeprefix(get_script_prefix())}"
