"""One run's dealings with one provider: waiting for a turn, trying again, and knowing when not to ask."""

import asyncio
import logging
import math
import time
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from research.errors import ResearchError
from research.messages import edited, msg
from research.search.failures import Busy, Unreachable, redacted
from research.search.provider import SearchProvider
from research.search.service import Service
from research.search.types import Pacer, SearchError, SearchSettings

logger = logging.getLogger(__name__)
T = TypeVar("T")

ATTEMPTS = 3
ANSWER_SECONDS = 20
LONGEST_RETRY_AFTER = 10
LONGEST_QUEUE = 120
# After a provider proves unreachable, the run's other searches do not queue for it for this long.
REST_SECONDS = 5


class Gate:
    def __init__(self, name: str, provider: type[SearchProvider], settings: SearchSettings, pacer: Pacer) -> None:
        self.name = name
        self.provider_class = provider
        self._settings = settings
        self._pacer = pacer
        self._provider: SearchProvider | None = None
        self._reached = False
        self._reaching = asyncio.Lock()
        self._failure: SearchError | None = None
        self._closed_until = 0.0
        self._closing = asyncio.Event()

    async def ask(self, call: Callable[[SearchProvider], Awaitable[T]], notices: list[str]) -> T:
        """Run `call` within the provider's limits. Whatever goes wrong with the provider is a SearchError."""
        attempt = 1
        while True:
            provider = await self._turn()
            try:
                return await self._guarded(call(provider))
            except Busy as busy:
                if busy.wait > LONGEST_RETRY_AFTER:
                    raise self._close(busy, busy.wait) from None
                if attempt == ATTEMPTS:
                    raise
                if busy.wait >= 1:
                    notices.append(msg("%(name)s was busy, so the search waited and asked again.", name=self.name))
                await self._wait(busy.wait)
            attempt += 1

    async def _turn(self) -> SearchProvider:
        self._raise_if_closed()
        provider = self._provider = self._provider or await self._guarded(self._make())
        if not provider.interval:
            return provider
        if isinstance(provider, Service):
            await self._reach(provider)
        wait = await self._pacer(self.name, provider.interval)
        if wait > LONGEST_QUEUE:
            message = msg("Too many searches are waiting on its rate limit. Add another provider to RESEARCH_SEARCH.")
            raise self._close(SearchError(message, retryable=True), wait)
        await self._wait(wait)
        return provider

    async def _make(self) -> SearchProvider:
        return self.provider_class(self._settings)

    async def _reach(self, service: Service) -> None:
        """Nobody should queue for a service that cannot be reached."""
        async with self._reaching:
            self._raise_if_closed()
            if not self._reached:
                await self._guarded(service.reach())
                self._reached = True

    async def _guarded(self, work: Awaitable[T]) -> T:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await work
        except Busy:
            raise
        except Unreachable as error:
            self._reached = False
            raise self._close(error, REST_SECONDS if self._provider and self._provider.interval else 0) from None
        except TimeoutError:
            message = msg("It did not answer within %(limit)s s. Try again later.", limit=ANSWER_SECONDS)
            raise SearchError(message, retryable=True) from None
        except ResearchError as error:
            cause = edited(str(error), lambda text: redacted(text, self._settings))
            failure = SearchError(cause, retryable=error.retryable)
            raise failure if failure.retryable else self._close(failure, math.inf) from None
        except Exception as error:
            # An odd reply, or a bug in an operator's provider. The exception's own text may hold a key.
            kind = type(error).__name__
            logger.info("%s raised %s:\n%s", self.name, kind, "".join(traceback.format_tb(error.__traceback__)))
            message = msg("It gave no usable answer (%(kind)s). Try again, or change RESEARCH_SEARCH.", kind=kind)
            raise SearchError(message, retryable=True) from None

    async def _wait(self, seconds: float) -> None:
        """Sleep, unless another search finds meanwhile that there is no point."""
        until = time.monotonic() + seconds
        self._raise_if_closed()
        while (left := until - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), left)
            self._raise_if_closed()

    def _close(self, failure: SearchError, seconds: float) -> SearchError:
        if (until := time.monotonic() + seconds) > self._closed_until:
            self._failure, self._closed_until = failure, until
        self._closing.set()
        self._closing = asyncio.Event()
        return failure

    def _raise_if_closed(self) -> None:
        if self._failure and time.monotonic() < self._closed_until:
            raise self._failure.with_traceback(None)
