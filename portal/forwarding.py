"""Makes a request look the same whether or not it came through a proxy, and whether or not that kept the sub-path."""

import ipaddress
from typing import Any

from django.conf import settings

Scope = dict[str, Any]


def as_sent(scope: Scope) -> Scope:
    """Forwarded headers count only from a trusted proxy, and no later code sees them."""
    client = scope.get("client")
    forwarded = {b"x-forwarded-for": list[str](), b"x-forwarded-proto": list[str]()}
    if client and is_trusted(client[0]):
        for name, value in scope["headers"]:
            if name in forwarded:
                forwarded[name] += [item.strip().lower() for item in value.decode("latin-1").split(",")]
        client = [first_untrusted(client[0], forwarded[b"x-forwarded-for"]), client[1]]
    # With an https address, TLS ends at a proxy even if that does not say so.
    protocol = next(iter(forwarded[b"x-forwarded-proto"]), settings.PORTAL_URL.partition(":")[0])
    prefix = settings.FORCE_SCRIPT_NAME or ""
    path = f"{prefix}/" if scope["path"] == prefix else scope["path"]
    return {
        **scope,
        "client": client,
        "scheme": ("http" if scope["type"] == "http" else "ws") + ("s" if protocol in ("https", "wss") else ""),
        "root_path": prefix,
        "path": path if path.startswith(f"{prefix}/") else prefix + path,
        "headers": [(name, value) for name, value in scope["headers"] if not name.startswith(b"x-forwarded-")],
    }


def first_untrusted(peer: str, chain: list[str]) -> str:
    """Each proxy appends the address that it saw. Whatever stands before an untrusted one may be invented."""
    for address in reversed(chain):
        if not parsed(address):
            break
        peer = address
        if not is_trusted(address):
            break
    return peer


def is_trusted(address: str) -> bool:
    ip = parsed(address)
    return ip is not None and any(ip in network for network in settings.TRUSTED_PROXIES)


def parsed(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(address.removeprefix("::ffff:"))
    except ValueError:
        return None
