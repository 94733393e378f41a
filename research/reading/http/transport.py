"""How requests to models, search services and sites reach the wire.

httpx2's own transport parses HTTP in Python, which took a tenth of a busy worker's CPU. aiohttp's parser is compiled.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable
from functools import cache

import aiohttp
import httpx2
from yarl import URL

from research.loops import per_loop

IDLE_SECONDS = 15
WATCH_SECONDS = 1
# Some sites' security policies are far longer than aiohttp allows by default.
HEADER_BYTES, MOST_HEADERS = 100_000, 500
# The first match wins.
ERRORS: dict[type[Exception], type[httpx2.TransportError]] = {
    aiohttp.ClientHttpProxyError: httpx2.ProxyError,
    aiohttp.ConnectionTimeoutError: httpx2.ConnectTimeout,
    aiohttp.ClientConnectorError: httpx2.ConnectError,
    aiohttp.ClientResponseError: httpx2.RemoteProtocolError,
    aiohttp.ServerDisconnectedError: httpx2.RemoteProtocolError,
    ValueError: httpx2.LocalProtocolError,
    Exception: httpx2.ReadError,
}
FAILURES = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, ValueError)
# The hosts whose replies only the slower parser reads.
IRREGULAR: set[bytes] = set()


@cache
def ssl_context() -> ssl.SSLContext:
    context = httpx2.create_ssl_context()
    context.set_alpn_protocols(["http/1.1"])
    return context


class Transport(httpx2.AsyncBaseTransport):
    """Follows no redirect, keeps no cookie and reads nothing from the environment. It belongs to one event loop.

    A connection serves only the name that its certificate was checked for, even where several share an address.
    """

    def __init__(self, proxy: str = "") -> None:
        self.proxy = proxy
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                ssl=ssl_context(), limit=0, keepalive_timeout=IDLE_SECONDS, use_dns_cache=False
            ),
            proxy=with_utf8_login(URL(proxy)) if proxy else None,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_line_size=HEADER_BYTES,
            max_field_size=HEADER_BYTES,
            max_headers=MOST_HEADERS,
        )

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        """Of the request's timeouts only "connect" counts. Callers set the others around the whole exchange."""
        if request.url.netloc in IRREGULAR:
            return await self.leniently(request)
        seconds = request.extensions.get("timeout", {}).get("connect")
        try:
            response = await self.session.request(
                request.method,
                # A login in the address has become a header by now.
                URL(str(request.url), encoded=True).with_user(None),
                # Names keep their capitals, on which some servers insist.
                headers=[(name.decode(), value.decode()) for name, value in request.headers.raw],
                data=await request.aread() or None,
                allow_redirects=False,
                server_hostname=request.extensions.get("sni_hostname") if request.url.scheme == "https" else None,
                # "connect" takes in the name's lookup and all its addresses, but also a proxy's own wait.
                timeout=aiohttp.ClientTimeout(sock_connect=seconds, connect=None if self.proxy else seconds),
            )
        except FAILURES as error:
            if type(error) is aiohttp.ClientResponseError:
                if request.method == "GET":
                    return await self.leniently(request)
                # It may have cost money, so whether to try again is for the caller to say.
                IRREGULAR.add(request.url.netloc)
            raise translated(error) from error
        return httpx2.Response(response.status, headers=response.raw_headers, stream=Body(response))

    async def leniently(self, request: httpx2.Request) -> httpx2.Response:
        """Browsers read a reply that states its length twice, or too short. So does the slower parser."""
        once = httpx2.Limits(max_keepalive_connections=0)
        lenient = httpx2.AsyncHTTPTransport(ssl_context(), limits=once, proxy=self.proxy or None)
        return await lenient.handle_async_request(request)

    async def aclose(self) -> None:
        await self.session.close()


class Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self.response = response
        self.protocol = response.connection.protocol if response.connection else None
        self.timer: asyncio.TimerHandle | None = None

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self.watch_later()
        try:
            while chunk := await self.response.content.readany():
                yield chunk
        except FAILURES as error:
            raise translated(error) from error
        # aiohttp takes a reset for the end of a body that states no length.
        ending = None if self.protocol is None else self.protocol.exception()
        has_length = "Content-Length" in self.response.headers or "Transfer-Encoding" in self.response.headers
        if isinstance(ending, aiohttp.ClientOSError) and not has_length:
            raise httpx2.ReadError("")

    def watch_later(self) -> None:
        if self.response.connection:
            self.timer = asyncio.get_running_loop().call_later(WATCH_SECONDS, self.watch)

    def watch(self) -> None:
        """At a garbled chunk aiohttp drops the connection, but leaves its reader waiting for ever."""
        connection, content = self.response.connection, self.response.content
        if connection and connection.closed and not content.is_eof():
            content.set_exception(aiohttp.ClientPayloadError())
        else:
            self.watch_later()

    async def aclose(self) -> None:
        if self.timer:
            self.timer.cancel()
        self.response.release()


def with_utf8_login(proxy: URL) -> URL:
    """aiohttp would send it in Latin-1."""
    user, password = (part and part.encode().decode("latin-1") for part in (proxy.user, proxy.password))
    return proxy.with_user(user).with_password(password)


def translated(error: Exception) -> httpx2.TransportError:
    """aiohttp's own words are left out: they quote the address, which may hold a key or a proxy's password."""
    kind = next(ours for theirs, ours in ERRORS.items() if isinstance(error, theirs))
    return kind(str(error.os_error) if isinstance(error, aiohttp.ClientConnectorError) else "")


transports: Callable[[], dict[str, Transport]] = per_loop(dict)


def transport_for(proxy: str) -> Transport:
    """Shared by all runs on the event loop."""
    if proxy not in (known := transports()):
        known[proxy] = Transport(proxy)
    return known[proxy]


async def close_connections() -> None:
    """Call before the event loop ends. A later request connects again."""
    while known := transports():
        await known.popitem()[1].aclose()
