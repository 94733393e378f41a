"""How requests to models, search services and sites reach the wire.

httpx2's own transport parses HTTP in Python, which took a tenth of a busy worker's CPU. aiohttp's parser is compiled.
"""

import ssl
from collections.abc import AsyncIterator, Callable
from functools import cache

import aiohttp
import httpx2
from yarl import URL

from research.loops import per_loop

IDLE_SECONDS = 15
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


@cache
def ssl_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Transport(httpx2.AsyncBaseTransport):
    """Follows no redirect, keeps no cookie and reads nothing from the environment. It belongs to one event loop.

    A connection serves only the name that its certificate was checked for, even where several share an address.
    """

    def __init__(self, proxy: str = "", connections: int = 0) -> None:
        self.proxy = proxy
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                ssl=ssl_context(), limit=connections, keepalive_timeout=IDLE_SECONDS, use_dns_cache=False
            ),
            proxy=proxy or None,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_line_size=HEADER_BYTES,
            max_field_size=HEADER_BYTES,
            max_headers=MOST_HEADERS,
        )

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        """Of the request's timeouts only "connect" counts. Callers set the others around the whole exchange."""
        try:
            response = await self.session.request(
                request.method,
                # A login in the address has become a header by now.
                URL(str(request.url), encoded=True).with_user(None),
                headers=request.headers.multi_items(),
                data=await request.aread() or None,
                allow_redirects=False,
                server_hostname=request.extensions.get("sni_hostname") if request.url.scheme == "https" else None,
                timeout=aiohttp.ClientTimeout(sock_connect=request.extensions.get("timeout", {}).get("connect")),
            )
        except FAILURES as error:
            if type(error) is aiohttp.ClientResponseError and request.method == "GET":
                # Browsers read a page that states its length twice, or too short. So does the slower parser.
                once = httpx2.Limits(max_keepalive_connections=0)
                lenient = httpx2.AsyncHTTPTransport(ssl_context(), limits=once, proxy=self.proxy or None)
                return await lenient.handle_async_request(request)
            raise translated(error) from error
        return httpx2.Response(response.status, headers=response.raw_headers, stream=Body(response))

    async def aclose(self) -> None:
        await self.session.close()


class Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self.response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            while chunk := await self.response.content.readany():
                yield chunk
        except FAILURES as error:
            raise translated(error) from error

    async def aclose(self) -> None:
        self.response.release()


def translated(error: Exception) -> httpx2.TransportError:
    """aiohttp's own words are left out: they quote the address, which may hold a key or a proxy's password."""
    kind = next(ours for theirs, ours in ERRORS.items() if isinstance(error, theirs))
    return kind(str(error.os_error) if isinstance(error, aiohttp.ClientConnectorError) else "")


transports: Callable[[], dict[tuple[str, str], Transport]] = per_loop(dict)


def transport_for(proxy: str, pool: str = "", connections: int = 0) -> Transport:
    """Shared by all runs on the event loop. A named pool may have a limit on its connections."""
    if (proxy, pool) not in (known := transports()):
        known[proxy, pool] = Transport(proxy, connections)
    return known[proxy, pool]


async def close_connections() -> None:
    """Call before the event loop ends. A later request connects again."""
    while known := transports():
        await known.popitem()[1].aclose()
