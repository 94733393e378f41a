"""Connections to sites, shared by all runs on an event loop."""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache

import httpx2

# All runs of one process together; each run has a much lower limit of its own.
REQUESTS_PER_HOST = 32
IDLE_SECONDS = 5


@cache
def ssl_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


@dataclass
class Site:
    transport: httpx2.AsyncHTTPTransport
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(REQUESTS_PER_HOST))
    users: int = 0
    last_used: float = 0


class Connections:
    """One pool a host name. Pools tell connections apart by IP address, so a common pool would hand a connection whose
    certificate was checked for one name to another name at that address."""

    def __init__(self) -> None:
        self.sites: dict[tuple[str, str], Site] = {}

    @asynccontextmanager
    async def site(self, host: str, proxy: str) -> AsyncIterator[Site]:
        if (host, proxy) not in self.sites:
            limits = httpx2.Limits(max_connections=None, max_keepalive_connections=8, keepalive_expiry=IDLE_SECONDS)
            transport = httpx2.AsyncHTTPTransport(ssl_context(), trust_env=False, limits=limits, proxy=proxy or None)
            self.sites[host, proxy] = Site(transport)
        site = self.sites[host, proxy]
        site.users += 1
        try:
            await self.close(idle_for=IDLE_SECONDS)
            yield site
        finally:
            site.users -= 1
            site.last_used = time.monotonic()

    async def close(self, idle_for: float = 0) -> None:
        limit = time.monotonic() - idle_for
        idle = [key for key, site in self.sites.items() if not site.users and site.last_used <= limit]
        for site in [self.sites.pop(key) for key in idle]:
            await site.transport.aclose()
