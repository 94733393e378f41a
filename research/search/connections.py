"""HTTP connections to search services, shared by all runs on an event loop."""

import asyncio
import ipaddress
import logging
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import httpx2

from research.reading.http.connections import ssl_context

# Two providers in turn must fail within ten seconds on a network that drops every packet.
CONNECT_SECONDS = 3.5

_clients: dict[asyncio.AbstractEventLoop, dict[tuple[str, str], httpx2.AsyncClient]] = {}
_searching = ContextVar("searching", default=False)

# httpx2 logs each address, and ours hold keys and users' queries.
logging.getLogger("httpx2").addFilter(lambda record: not _searching.get())


async def send(pool: str, size: int | None, proxy: str, method: str, url: str, **options: Any) -> httpx2.Response:
    """Send a request through the named pool, which has `size` connections at most."""
    for closed in [loop for loop in list(_clients) if loop.is_closed()]:
        _clients.pop(closed, None)
    clients = _clients.setdefault(asyncio.get_running_loop(), {})
    if (pool, proxy) not in clients:
        clients[pool, proxy] = httpx2.AsyncClient(
            proxy=proxy or None,
            verify=ssl_context(),
            trust_env=False,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=size, max_keepalive_connections=20),
        )
    token = _searching.set(True)
    try:
        return await clients[pool, proxy].request(method, url, **options)
    finally:
        _searching.reset(token)


async def close() -> None:
    for client in _clients.pop(asyncio.get_running_loop(), {}).values():
        await client.aclose()


def is_local(url: str) -> bool:
    """Whether the host is on this machine or its network, where a proxy could not reach it."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(".localhost")
