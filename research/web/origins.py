"""A browser sends its login along whichever site asks, so a login counts only when our own pages are asking."""

from urllib.parse import urlsplit

from django.conf import settings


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
