"""One model server, as all the runs on an event loop share it: connections, turns and what was learned."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import httpx2
import openai

from research.llm.address import Address, Transport
from research.llm.answer import Answer, decode
from research.llm.dialect import Dialect, first_guess
from research.llm.faults import Fault, Kind, fault_from
from research.llm.prices import provider_of, published_window
from research.llm.types import ModelSettings

HOSTED_CALLS_AT_ONCE = 256
CONNECT_SECONDS = 4
LISTING_SECONDS = 5
# Operators restart servers with other models and windows, and should not have to restart us too.
MEMORY_SECONDS = 1800
ASSUMED_WINDOW = 32_768
WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "n_ctx")


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self.address = Address(settings)
        self.local = settings.local
        self.provider = provider_of(self.address.url)
        self.turns = asyncio.Semaphore(settings.concurrency or (1 if self.local else HOSTED_CALLS_AT_ONCE))
        self.has_answered = False
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=64, keepalive_expiry=30)
        self.client = openai.AsyncOpenAI(
            api_key="added-by-the-transport",
            base_url=self.address.url,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            http_client=httpx2.AsyncClient(transport=Transport(self.address, limits=limits), trust_env=False),
        )
        self.listing_lock = asyncio.Lock()
        self.forget()

    def forget(self) -> None:
        self.dialects: dict[str, Dialect] = {}
        self.windows: dict[str, int] = {}
        self.listing: dict[str, int | None] | None = None
        self.forget_at = time.monotonic() + MEMORY_SECONDS

    def dialect(self, model: str) -> Dialect:
        if time.monotonic() > self.forget_at:
            self.forget()
        if model not in self.dialects:
            self.dialects[model] = first_guess(model, self.provider, local=self.local)
        return self.dialects[model]

    async def window(self, model: str) -> int:
        if learned := self.dialect(model).window:
            return learned
        if model not in self.windows:
            told = published_window(model, self.address.url) if self.provider else await self.told_window(model)
            self.windows[model] = told or ASSUMED_WINDOW
        return self.windows[model]

    async def told_window(self, model: str) -> int | None:
        try:
            listing = await self.models()
        except Fault:
            return None  # Not every server has a list, and the call itself will say what else is wrong.
        # A server with one model, such as llama.cpp, answers to any name.
        only = next(iter(listing.values())) if len(listing) == 1 else None
        return listing.get(model, only)

    async def models(self) -> dict[str, int | None]:
        """The server's chat models, each with its window if the server tells."""
        try:
            async with asyncio.timeout(LISTING_SECONDS), self.listing_lock:
                if self.listing is None:
                    self.listing = await self.fetch_models()
                return self.listing
        except TimeoutError:
            raise Fault(Kind.UNREACHABLE, f"no answer in {LISTING_SECONDS} s") from None

    async def fetch_models(self) -> dict[str, int | None]:
        async with self.faults():
            document = decode((await self.client.get("/models", cast_to=httpx2.Response)).content)
        entries = document.get("data", document) if isinstance(document, dict) else document
        if not isinstance(entries, list | None):
            raise Fault(Kind.ADDRESS, "the reply is not a list of models")
        named = [entry for entry in entries or [] if isinstance(entry, dict) and isinstance(entry.get("id"), str)]
        return {entry["id"]: listed_window(entry) for entry in named if "embed" not in entry["id"].lower()}

    async def stream(self, body: dict[str, Any], answer: Answer, on_progress: Callable[[], None]) -> None:
        async with self.faults():
            response = await self.client.post("/chat/completions", body=body, cast_to=httpx2.Response, stream=True)
            try:
                await answer.read(response.aiter_bytes(), on_progress)
            except httpx2.TransportError:
                if not answer.finish_reason:  # After it, only the usage is lost.
                    raise
            finally:
                await response.aclose()

    @asynccontextmanager
    async def faults(self) -> AsyncIterator[None]:
        """Turns the libraries' errors into faults. They are not chained, since they may quote a secret."""
        try:
            yield
        except openai.APIStatusError as error:
            self.has_answered = True
            raise fault_from(error.status_code, decode(error.response.content), error.response.headers) from None
        except openai.APIConnectionError as error:
            raise Fault(Kind.UNREACHABLE, str(error.__cause__ or "") or error.message) from None
        except httpx2.HTTPError as error:
            raise Fault(Kind.OUTAGE, str(error) or "the connection broke") from None
        self.has_answered = True


def listed_window(entry: dict[str, Any]) -> int | None:
    meta = entry.get("meta")
    fields = {**entry, **meta} if isinstance(meta, dict) else entry
    return next((size for name in WINDOW_FIELDS if isinstance(size := fields.get(name), int) and size > 0), None)


ENDPOINTS: dict[asyncio.AbstractEventLoop, dict[tuple[object, ...], Endpoint]] = {}


def endpoint_for(settings: ModelSettings) -> Endpoint:
    for closed in [loop for loop in list(ENDPOINTS) if loop.is_closed()]:
        ENDPOINTS.pop(closed, None)
    endpoints = ENDPOINTS.setdefault(asyncio.get_running_loop(), {})
    key = (settings.base_url, settings.api_key, settings.proxy, settings.concurrency)
    if key not in endpoints:
        endpoints[key] = Endpoint(settings)
    return endpoints[key]


async def close_endpoints() -> None:
    for endpoint in ENDPOINTS.pop(asyncio.get_running_loop(), {}).values():
        await endpoint.client.close()
