"""Finding out quickly whether a service can be reached. Nothing is sent, so no rate limit is touched."""

import asyncio
import socket
import threading
from collections.abc import Coroutine, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from research.search import connections


async def connects(urls: list[str]) -> bool:
    """Whether any address of any of the hosts accepts a connection."""
    with suppress(TimeoutError):
        async with asyncio.timeout(connections.CONNECT_SECONDS):
            return await _any(map(_host_accepts, urls))
    return False


async def _host_accepts(url: str) -> bool:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return await _any(_accepts(address, port) for address in await _resolve(parts.hostname or ""))


async def _accepts(address: str, port: int) -> bool:
    try:
        transport, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, address, port)
    except OSError:
        return False
    transport.close()
    return True


async def _resolve(host: str) -> list[str]:
    """In a daemon thread: a lookup cannot be cancelled, and in the loop's own threads it would delay the exit."""
    addresses: Future[list[str]] = Future()
    addresses.set_running_or_notify_cancel()

    def look_up() -> None:
        try:
            addresses.set_result([str(row[4][0]) for row in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)])
        except OSError:
            addresses.set_result([])

    threading.Thread(target=look_up, daemon=True).start()
    return await asyncio.wrap_future(addresses)


async def _any(attempts: Iterable[Coroutine[Any, Any, bool]]) -> bool:
    tasks = [asyncio.create_task(attempt) for attempt in attempts]
    try:
        for finished in asyncio.as_completed(tasks):
            if await finished:
                return True
        return False
    finally:
        for task in tasks:
            task.cancel()
