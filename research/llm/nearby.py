"""Finds the model servers that are running on this machine."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from research.llm.endpoint import Endpoint
from research.llm.faults import Fault
from research.llm.types import ModelSettings
from research.reading.http.transport import close_connections

SECONDS = 2


@dataclass(frozen=True)
class Nearby:
    url: str
    # Its chat models. A server that was only just installed has none.
    models: list[str]


async def find_nearby(ports: Iterable[int]) -> list[Nearby]:
    try:
        return [server for server in await asyncio.gather(*map(server_at, ports)) if server]
    finally:
        await close_connections()


async def server_at(port: int) -> Nearby | None:
    """Any program may have the port, so it is sent no key, and is asked only for its list of models."""
    url = f"http://127.0.0.1:{port}/v1"
    with suppress(Fault, TimeoutError):
        async with asyncio.timeout(SECONDS):
            return Nearby(url, list(await Endpoint(ModelSettings(base_url=url)).models()))
    return None
