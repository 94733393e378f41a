"""Servers that speak HTTP oddly, or badly."""

import asyncio
import base64
import socket
import struct
from contextlib import asynccontextmanager

import httpx2
import pytest

from research.reading.http import transport
from research.reading.http.transport import close_connections, transport_for

OK = b"HTTP/1.1 200 OK\r\n"


@asynccontextmanager
async def answering(reply, then=None):
    async def answer(reader, writer):
        heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(reply)
        if then:
            await asyncio.sleep(0.05)
            then(writer)
        writer.close()

    heads = []
    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", heads
        await close_connections()


async def get(url, proxy="", into=None):
    into = [] if into is None else into
    response = await transport_for(proxy).handle_async_request(httpx2.Request("GET", url))
    async for chunk in response.aiter_bytes():
        into.append(chunk)
    return b"".join(into)


@pytest.mark.parametrize(
    "reply",
    [
        b"HTTP/1.0 200 OK\r\n\r\ntides",
        b"HTTP/1.1 200\nContent-Length: 5\n\ntides",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + OK + b"Content-Length: 5\r\n\r\ntides",
        OK + b"Content-Security-Policy: " + b"a" * 60_000 + b"\r\n\r\ntides",
        OK + b'Set-Cookie: a=b; =;;"\r\n' * 200 + b"\r\ntides",
        OK + b"Server: caf\xe9\r\nX-Folded: a\r\n b\r\n\r\ntides",
        OK + b"Content-Type: text/html\r\nContent-Type: text/html\r\nServer: a\r\nServer: b\r\n\r\ntides",
        OK + b"Content-Length: 5\r\nContent-Length: 5\r\n\r\ntides",
        OK + b"Transfer-Encoding: chunked\r\nContent-Length: 99\r\n\r\n5\r\ntides\r\n0\r\n\r\n",
        OK + b"Transfer-Encoding: chunked\r\n\r\n5 \r\ntides\r\n0\r\n\r\n",
        OK + b"Content-Length: 5\r\n\r\ntides\r\n<!-- more than it announced -->",
    ],
    ids=lambda reply: repr(reply[9:60]),
)
async def test_what_a_browser_reads_is_read(reply):
    async with answering(reply) as (host, _):
        assert await get(f"http://{host}/") == b"tides"


@pytest.mark.parametrize("reply", [b"", b"SSH-2.0\r\n\r\n", OK + b"Content-Length: many\r\n\r\n"])
async def test_a_broken_reply_is_an_error_that_quotes_no_address(reply):
    async with answering(reply) as (host, _):
        with pytest.raises(httpx2.TransportError) as raised:
            await get(f"http://{host}/?key=secret")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "rest", [b"Content-Length: 9\r\n\r\ntides", b"Transfer-Encoding: chunked\r\n\r\n5\r\ntides\r\n"]
)
async def test_what_came_before_a_break_is_given_before_the_error(rest):
    async with answering(OK + rest) as (host, _):
        with pytest.raises(httpx2.ReadError):
            await get(f"http://{host}/", into=(chunks := []))
    assert chunks == [b"tides"]


def garble(writer):
    writer.write(b"HTTP/1.1 502 Bad Gateway\r\n\r\n")


def reset(writer):
    writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


@pytest.mark.parametrize(
    ("rest", "then"), [(b"Transfer-Encoding: chunked\r\n\r\n5\r\ntides\r\n", garble), (b"\r\ntides", reset)]
)
async def test_a_body_that_goes_wrong_later_neither_hangs_nor_passes_for_whole(rest, then, monkeypatch):
    monkeypatch.setattr(transport, "WATCH_SECONDS", 0.01)
    async with answering(OK + rest, then) as (host, _), asyncio.timeout(5):
        with pytest.raises(httpx2.ReadError):
            await get(f"http://{host}/")


async def test_looking_up_the_name_counts_as_connecting(monkeypatch):
    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", lambda *_, **__: asyncio.Event().wait())
    request = httpx2.Request("GET", "http://site.invalid/", extensions={"timeout": {"connect": 0.01}})
    with pytest.raises(httpx2.ConnectTimeout):
        await asyncio.wait_for(transport_for("").handle_async_request(request), 5)
    await close_connections()


async def test_a_signed_address_is_sent_as_it_is_spelt():
    target = "/a%2Fb/%7Ec%3Ad?sig=x%3D%2B%2F&empty=&list[]=1"
    async with answering(OK + b"\r\n") as (host, heads):
        await get(f"http://{host}{target}")
    assert heads[0].split()[1:4] == [target, "HTTP/1.1", "Host:"]


async def test_a_proxy_gets_its_login_and_its_refusal_does_not_quote_it():
    async with answering(b"HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n") as (host, heads):
        with pytest.raises(httpx2.ProxyError) as raised:
            await get("https://site.invalid/", proxy=f"http://me:s%40€cret@{host}")
    assert f"Proxy-Authorization: Basic {base64.b64encode('me:s@€cret'.encode()).decode()}" in heads[0]
    assert "cret" not in str(raised.value)
