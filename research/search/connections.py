"""HTTP connections to search services, shared by all runs on an event loop."""

import asyncio
import ipaddress
import logging
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import httpx2

from research.loops import per_loop
from research.reading.http.transport import transport_for

# Two providers in turn must fail within ten seconds on a network that drops every packet.
CONNECT_SECONDS = 3.5

_turns: Callable[[], dict[str, asyncio.Semaphore]] = per_loop(dict)
_searching = ContextVar("searching", default=False)

# httpx2 logs each address, and ours hold keys and users' queries.
logging.getLogger("httpx2").addFilter(lambda record: not _searching.get())


async def send(pool: str, size: int | None, proxy: str, method: str, url: str, **options: Any) -> httpx2.Response:
    """Send a request through the named pool, which has `size` under way at most. Waiting for a turn is untimed."""
    transport, timeout = transport_for(proxy), httpx2.Timeout(None, connect=CONNECT_SECONDS)
    client = httpx2.AsyncClient(transport=transport, trust_env=False, timeout=timeout)
    token = _searching.set(True)
    try:
        async with _turns().setdefault(pool, asyncio.Semaphore(size)) if size else nullcontext():
            return await client.request(method, url, **options)
    finally:
        _searching.reset(token)


def is_local(url: str) -> bool:
    """Whether the host is on this machine or its network, where a proxy could not reach it."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(".localhost")
