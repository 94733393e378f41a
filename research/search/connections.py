"""HTTP connections to search services, shared by all runs on an event loop."""

import asyncio
import ipaddress
import logging
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import httpx2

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


async def connects(urls: list[str]) -> bool:
    """Whether any of the hosts accepts a connection. Nothing is sent, so it counts against no rate limit."""
    attempts = [asyncio.create_task(_connects(url)) for url in urls]
    try:
        for attempt in asyncio.as_completed(attempts):
            if await attempt:
                return True
        return False
    finally:
        for task in attempts:
            task.cancel()


def is_local(url: str) -> bool:
    """Whether the host is on this machine or its network, where a proxy could not reach it."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(".localhost")


async def _connects(url: str) -> bool:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            transport, _ = await asyncio.get_running_loop().create_connection(
                asyncio.Protocol, parts.hostname or "", port, happy_eyeballs_delay=0.25
            )
    except OSError:
        return False
    transport.close()
    return True
