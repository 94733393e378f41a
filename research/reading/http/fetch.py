"""The one guarded way to fetch an address that came from a user, a page or a model."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

import httpx2

from research.loops import per_loop
from research.messages import msg
from research.reading.http.agent import user_agent
from research.reading.http.guard import Guard
from research.reading.http.proxies import proxy_for
from research.reading.http.responses import network_cause, read_download, read_robots, redirect_target, web_address
from research.reading.http.robots import RobotsCache
from research.reading.http.transport import transport_for
from research.reading.types import Download, ReadingSettings, Unreadable

MAX_SECONDS = 15
MAX_REDIRECTS = 5
TOO_MANY_REDIRECTS = msg("The page redirects more often than the limit of %(limit)s times.", limit=MAX_REDIRECTS)
# Of one run, and of all the runs of a process together.
REQUESTS_PER_HOST, SHARED_PER_HOST = 4, 32
# How long one of a host's several addresses may take to answer before the next is tried.
CONNECT_SECONDS = 3

# Whether the user lets an address be asked for. Runs whose filters are equal share a site's robots.txt.
SiteFilter = Callable[[str], bool]


class LeftOut(Unreadable):
    """The way to a page leads through a site that the user has ruled out, and which was not asked."""


def check_site(url: httpx2.URL, allows: SiteFilter | None) -> None:
    if allows and not allows(str(url)):
        raise LeftOut(msg("It leads to a site that the filters leave out."))


@dataclass(frozen=True)
class Posted:
    body: bytes
    headers: Mapping[str, str]


robots = per_loop(RobotsCache)
shared_slots: Callable[[], WeakValueDictionary[str, asyncio.Semaphore]] = per_loop(WeakValueDictionary)


class Allowance:
    """The time that one page may take. It runs only inside `spend`, so waiting for a turn is free."""

    def __init__(self) -> None:
        self.left: float = MAX_SECONDS

    @asynccontextmanager
    async def spend(self) -> AsyncIterator[None]:
        start = time.monotonic()
        try:
            async with asyncio.timeout(self.left):
                yield
        except TimeoutError as error:
            raise Unreadable(
                msg("The site took longer than the limit of %(limit)s seconds.", limit=MAX_SECONDS)
            ) from error
        except (httpx2.HTTPError, OSError) as error:
            raise Unreadable(network_cause(error)) from error
        finally:
            self.left -= time.monotonic() - start


class Fetcher:
    """One for each run."""

    def __init__(self, settings: ReadingSettings) -> None:
        self.settings = settings
        self.guard = Guard(settings)
        # The addresses whose pages have come, so that any wait that is left is our own.
        self.in_hand: set[str] = set()
        self.slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(REQUESTS_PER_HOST))
        self.headers = {
            "User-Agent": user_agent(settings.contact),
            "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
            "Accept-Encoding": "gzip, deflate",
        }

    async def get(self, url: str, allows: SiteFilter | None = None) -> Download:
        target, allowance = web_address(url), Allowance()
        for _ in range(MAX_REDIRECTS + 1):
            check_site(target, allows)
            async with allowance.spend():
                addresses = await self.guard.addresses(target.raw_host.decode())
                await self.check_robots(target, allows)
            async with (
                self.slots[target.host],
                shared_slots().setdefault(target.host, asyncio.Semaphore(SHARED_PER_HOST)),
                allowance.spend(),
                aclosing(await self.send(target, addresses)) as response,
            ):
                if not response.has_redirect_location:
                    return await read_download(response, target)
                target = redirect_target(response, target)
        raise Unreadable(TOO_MANY_REDIRECTS)

    async def post(self, url: str, body: bytes, headers: Mapping[str, str]) -> None:
        """Follows no redirect, and reads no more of the answer than its status."""
        target = web_address(url)
        async with Allowance().spend():
            addresses = await self.guard.addresses(target.raw_host.decode())
            async with aclosing(await self.send(target, addresses, Posted(body, headers))) as response:
                if not response.is_success:
                    raise Unreadable(msg("The server answered with HTTP %(status)s.", status=response.status_code))

    async def check_robots(self, url: httpx2.URL, allows: SiteFilter | None) -> None:
        site = (self.settings, allows, url.scheme, url.netloc)
        rules = await robots().rules(site, lambda: self.get_robots(url.copy_with(raw_path=b"/robots.txt"), allows))
        rules.check(str(url))

    async def get_robots(self, url: httpx2.URL, allows: SiteFilter | None) -> bytes:
        async with Allowance().spend():
            for _ in range(MAX_REDIRECTS + 1):
                check_site(url, allows)
                addresses = await self.guard.addresses(url.raw_host.decode())
                async with aclosing(await self.send(url, addresses)) as response:
                    if not response.has_redirect_location:
                        return await read_robots(response)
                    url = redirect_target(response, url)
        # The RFC counts a file behind more redirects than that as absent.
        return b""

    async def send(self, url: httpx2.URL, addresses: list[str], posted: Posted | None = None) -> httpx2.Response:
        proxy = self.settings.proxy and proxy_for(str(url), self.settings.proxy, self.settings.no_proxy)
        transport = transport_for(proxy)
        if proxy and url.scheme == "https":
            # Proxies filter tunnels by name. The certificate does the pinning: no private host has one for this name.
            addresses = [url.host]
        for address in addresses[:-1]:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return await transport.handle_async_request(self.request(url, address, CONNECT_SECONDS, posted))
        request = self.request(url, addresses[-1], None, posted)
        # A site may close a kept connection just as it is used again.
        with suppress(httpx2.RemoteProtocolError, httpx2.ReadError):
            return await transport.handle_async_request(request)
        return await transport.handle_async_request(request)

    def request(
        self, url: httpx2.URL, address: str, connect_seconds: float | None, posted: Posted | None
    ) -> httpx2.Request:
        return httpx2.Request(
            "POST" if posted else "GET",
            url.copy_with(host=address),
            headers={"Host": url.netloc.decode(), **self.headers, **(posted.headers if posted else {})},
            content=posted.body if posted else None,
            extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": connect_seconds}},
        )
