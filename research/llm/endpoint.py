"""One model server, as all the runs on an event loop share it: turns, and what was learned."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any

import httpx2

from research.llm.address import Address
from research.llm.answer import Answer, decode
from research.llm.dialect import Dialect, first_guess, least_effort
from research.llm.faults import Fault, Kind, fault_from
from research.llm.prices import provider_of, published_window
from research.llm.types import ModelSettings
from research.llm.windows import LOADED, OLLAMA_PATH, listed_window, objects_in
from research.loops import per_loop
from research.messages import msg
from research.reading.http.transport import transport_for

HOSTED_CALLS_AT_ONCE = 256
CONNECT_SECONDS = 4
LISTING_SECONDS = 5
# Operators restart servers with other models and windows, and should not have to restart us too.
MEMORY_SECONDS = 1800
ASSUMED_WINDOW = 32_768
# Of a model that Ollama or LM Studio has yet to load: the least that they give by default.
UNLOADED_WINDOW = 4096


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self.address = Address(settings)
        self.local = settings.local
        self.effort = settings.reasoning
        self.provider = "azure" if self.address.is_azure else provider_of(self.address.url)
        self.turns = asyncio.Semaphore(settings.concurrency or (1 if self.local else HOSTED_CALLS_AT_ONCE))
        self.has_answered = False
        self.listing_lock = asyncio.Lock()
        self.forget()

    def forget(self) -> None:
        self.dialects: dict[str, Dialect] = {}
        # What the server or its maker says of each model's window.
        self.windows: dict[str, int | None] = {}
        self.listing: dict[str, dict[str, Any]] | None = None
        # Where the server tells of the models that it has loaded, if it does.
        self.loaded_path = ""
        self.unloaded: set[str] = set()
        self.forget_at = time.monotonic() + MEMORY_SECONDS

    def dialect(self, model: str) -> Dialect:
        if time.monotonic() > self.forget_at:
            self.forget()
        if model not in self.dialects:
            self.dialects[model] = first_guess(model, self.provider, local=self.local, effort=self.effort)
        return self.dialects[model]

    async def window(self, model: str, stated: int | None) -> int:
        """`stated` is the operator's figure, which holds unless the server is known to have less."""
        dialect = self.dialect(model)
        if model not in self.windows and (self.local or not stated):
            # Not every server can tell, and the call itself will say what else is wrong.
            with suppress(Fault):
                await self.ask_window(model)
        told = self.windows.get(model)
        # What a server says of a loaded model is exact. Other figures give way to what an overflow has shown.
        known = (told if self.loaded_path else None) or dialect.window or told
        if stated:
            return min(stated, known or stated)
        return known or (UNLOADED_WINDOW if model in self.unloaded else ASSUMED_WINDOW)

    async def ask_window(self, model: str) -> None:
        told = published_window(model, self.address.url) if self.provider else None
        told = told or listed_window(await self.entry(model))
        if not (told or self.provider):
            told = await self.loaded_window(model)
            if self.loaded_path and not told:
                self.unloaded.add(model)
        self.windows[model] = told

    async def loaded_window(self, model: str) -> int | None:
        for path in [self.loaded_path] if self.loaded_path else LOADED:
            try:
                document = await self.get(path, base=self.address.url.removesuffix("/v1"))
            except Fault:
                continue
            if isinstance(document, dict) and "models" in document:
                self.loaded_path = path
                if path == OLLAMA_PATH:
                    dialect = self.dialect(model)
                    dialect.drops_overflow = True
                    dialect.effort = dialect.effort or ("" if self.effort else least_effort(model))
                return LOADED[path](objects_in(document["models"]), model)
        return None

    async def ask_loaded_window_again(self, model: str) -> int | None:
        """After each reply, since the model may have been loaded for it, with any window."""
        if self.loaded_path:
            self.windows[model] = await self.loaded_window(model) or self.windows.get(model)
            self.unloaded.discard(model)
        return self.windows.get(model) if self.loaded_path else None

    async def entry(self, model: str) -> dict[str, Any]:
        """What the server's list says of the model. Raises a Fault only if asking again later may help."""
        try:
            listing = await self.models()
        except Fault as fault:
            if fault.kind is Kind.UNREACHABLE and not self.has_answered:
                raise
            return {}
        # A server with one model, such as llama.cpp, answers to any name.
        return listing.get(model, next(iter(listing.values())) if len(listing) == 1 else {})

    async def models(self) -> dict[str, dict[str, Any]]:
        """The server's chat models."""
        try:
            async with asyncio.timeout(LISTING_SECONDS), self.listing_lock:
                if self.listing is None:
                    self.listing = await self.fetch_models()
                return self.listing
        except TimeoutError:
            raise Fault(Kind.UNREACHABLE, msg("no answer in %(limit)s s", limit=LISTING_SECONDS)) from None

    async def fetch_models(self) -> dict[str, dict[str, Any]]:
        return {entry["id"]: entry for entry in await self.all_models() if "embed" not in entry["id"].lower()}

    async def all_models(self) -> list[dict[str, Any]]:
        document = await self.get("/models")
        entries = document.get("data", document) if isinstance(document, dict) else document
        if not isinstance(entries, list | None):
            raise Fault(Kind.ADDRESS, msg("the reply is not a list of models"))
        return [entry for entry in objects_in(entries) if isinstance(entry.get("id"), str)]

    async def get(self, path: str, base: str = "") -> Any:
        try:
            async with asyncio.timeout(LISTING_SECONDS), self.request((base or self.address.url) + path) as response:
                return decode(await response.aread())
        except TimeoutError:
            raise Fault(Kind.UNREACHABLE, msg("no answer in %(limit)s s", limit=LISTING_SECONDS)) from None

    async def stream(self, body: dict[str, Any], answer: Answer, on_progress: Callable[[], None]) -> None:
        async with self.request(f"{self.address.url}/chat/completions", body) as response:
            try:
                await answer.read(response.aiter_bytes(), on_progress)
            except httpx2.TransportError:
                if not answer.finish_reason:  # After it, only the usage is lost.
                    raise

    @asynccontextmanager
    async def request(self, url: str, body: object = None) -> AsyncIterator[httpx2.Response]:
        """A successful response, or a Fault. The libraries' errors are not chained, since they may quote a secret."""
        address, method, timeout = self.address, "POST" if body else "GET", {"connect": CONNECT_SECONDS}
        request = httpx2.Request(
            method, url + address.query, headers=address.headers, json=body, extensions={"timeout": timeout}
        )
        try:
            response = await transport_for(str(address.proxy or "")).handle_async_request(request)
        except httpx2.HTTPError as error:
            raise Fault(Kind.UNREACHABLE, str(error) or msg("the connection broke")) from None
        self.has_answered = True
        try:
            async with aclosing(response):
                if not response.is_success:
                    raise fault_from(response.status_code, decode(await response.aread()), response.headers)
                yield response
        except httpx2.HTTPError as error:
            raise Fault(Kind.OUTAGE, str(error) or msg("the connection broke")) from None


endpoints_here: Callable[[], dict[tuple[object, ...], Endpoint]] = per_loop(dict)


def endpoint_for(settings: ModelSettings) -> Endpoint:
    endpoints = endpoints_here()
    key = (
        settings.base_url,
        settings.api_key,
        settings.proxy,
        settings.concurrency,
        settings.local,
        settings.reasoning,
    )
    if key not in endpoints:
        endpoints[key] = Endpoint(settings)
    return endpoints[key]
