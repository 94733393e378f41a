"""Where users reach the portal, and which proxies may speak for them."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


@dataclass(frozen=True)
class PublicAddress:
    """Every part is empty while PORTAL_URL is unset."""

    # As a browser writes it: lower case, ASCII and without the scheme's own port.
    origin: str = ""
    host: str = ""
    # With a slash before it and none after.
    path: str = ""

    @property
    def secure(self) -> bool:
        return self.origin.startswith("https:")


def public_address(url: str) -> PublicAddress:
    if not url:
        return PublicAddress()
    wrong = ImproperlyConfigured(
        "PORTAL_URL must be the address that users type, such as https://example.org or https://example.org/research."
    )
    try:
        parts = urlsplit(url)
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError as error:
        raise wrong from error
    usual_port = {"http": 80, "https": 443}.get(parts.scheme)
    path = parts.path.rstrip("/")
    plain = re.fullmatch(r"[\w.:-]+", host) and re.fullmatch(r"(/[\w.~-]+)*", path, re.ASCII)
    if not usual_port or not plain or parts.username or parts.query or parts.fragment:
        raise wrong
    host = bracketed(host)
    return PublicAddress(f"{parts.scheme}://{host}" + ("" if port in (None, usual_port) else f":{port}"), host, path)


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def trusted_proxies(text: str) -> list[Network]:
    try:
        return [ipaddress.ip_network(item, strict=False) for item in ["127.0.0.0/8", "::1", *split_list(text)]]
    except ValueError as error:
        message = f"PORTAL_TRUSTED_PROXIES is {text!r}. List addresses or networks, such as 10.0.0.5, 172.16.0.0/12."
        raise ImproperlyConfigured(message) from error


def split_list(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)
