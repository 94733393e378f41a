"""Talking to Chromium: a program that is started for one page, or the DevTools address of one that runs elsewhere."""

import asyncio
import json
import os
import shutil
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any

import httpx2
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from research.messages import msg
from research.reading.http.guard import resolve
from research.reading.types import Unreadable

Message = dict[str, Any]

MAX_MESSAGE_BYTES = 64 * 1024**2
MAX_MEMORY_KB = 2 * 1024**2
# Nothing can listen on port 0. Whatever the browser tries to send by itself goes there, loopback included.
NO_NETWORK = {"proxyServer": "http://127.0.0.1:0", "proxyBypassList": "<-loopback>"}
FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--no-first-run", "--no-startup-window", "--disable-extensions"),
    *("--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking", "--disable-component-update"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--webrtc-ip-handling-policy=disable_non_proxied_udp"),
    *("--disable-features=MediaRouter", "--blink-settings=imagesEnabled=false", "--js-flags=--max-old-space-size=512"),
)
# Chromium speaks on descriptors 3 and 4, and ends when they close, so it does not outlive a worker that is killed.
LAUNCHER = f'ulimit -d {MAX_MEMORY_KB}; exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
FAILED = msg("The page needs JavaScript, and the browser failed. `deertrail doctor` checks RESEARCH_BROWSER.")


class BrowserError(Exception):
    """The browser has gone, or refused a command."""


class DevTools:
    def __init__(self, send: Callable[[str], Awaitable[None]], receive: Callable[[], Awaitable[str | bytes]]) -> None:
        self.send, self.receive = send, receive
        self.numbers = count(1)
        self.replies: dict[int, asyncio.Future[Message]] = {}
        self.on_event: Callable[[Message], None] = lambda event: None
        self.listener = asyncio.create_task(self.listen())

    async def listen(self) -> None:
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError, WebSocketException):
            while True:
                message = json.loads(await self.receive())
                if "id" not in message:
                    self.on_event(message)
                elif reply := self.replies.pop(message["id"], None):
                    reply.set_result(message)

    async def call(self, method: str, session: str = "", **params: Any) -> Message:
        number = next(self.numbers)
        reply = self.replies[number] = asyncio.get_running_loop().create_future()
        command = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        with suppress(OSError, WebSocketException):
            await self.send(json.dumps(command))
        await asyncio.wait([reply, self.listener], return_when=asyncio.FIRST_COMPLETED)
        if not reply.done() or "error" in reply.result():
            raise BrowserError(method)
        return dict(reply.result()["result"])


@asynccontextmanager
async def open_browser(setting: str) -> AsyncIterator[DevTools]:
    try:
        async with (remote if "://" in setting else started)(setting) as tools:
            try:
                yield tools
            finally:
                tools.listener.cancel()
    except (BrowserError, OSError, httpx2.HTTPError, httpx2.InvalidURL, WebSocketException) as error:
        raise Unreadable(FAILED) from error


@asynccontextmanager
async def started(program: str) -> AsyncIterator[DevTools]:
    with TemporaryDirectory(prefix="deertrail-", ignore_cleanup_errors=True) as home:
        # Chromium's sandbox cannot start as root.
        flags = [*FLAGS, f"--user-data-dir={home}", *["--no-sandbox"] * (os.geteuid() == 0)]
        process = await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", LAUNCHER, "sh", shutil.which(program) or program, *flags),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            # Ours holds keys.
            env={"HOME": home, "TMPDIR": home, "PATH": os.defpath},
            limit=MAX_MESSAGE_BYTES,
            start_new_session=True,
        )
        commands, answers = process.stdin, process.stdout
        assert commands
        assert answers

        async def send(text: str) -> None:
            commands.write(text.encode() + b"\0")

        async def receive() -> bytes:
            return (await answers.readuntil(b"\0"))[:-1]

        try:
            yield DevTools(send, receive)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            commands.close()
            await process.wait()


@asynccontextmanager
async def remote(address: str) -> AsyncIterator[DevTools]:
    url = httpx2.URL(address)
    if url.scheme == "http":
        # Chromium answers to no name but localhost, and in a container it has another.
        url = url.copy_with(host=str((await resolve(url.host))[0]))
    if url.scheme in ("http", "https"):
        async with httpx2.AsyncClient(trust_env=False) as client:
            version = await client.get(url.copy_with(path="/json/version"))
        try:
            path = httpx2.URL(version.json()["webSocketDebuggerUrl"]).path
        except (ValueError, LookupError, TypeError) as error:
            raise BrowserError("/json/version") from error
        url = url.copy_with(scheme=url.scheme.replace("http", "ws"), path=path)
    async with connect(str(url), proxy=None, max_size=MAX_MESSAGE_BYTES, close_timeout=1) as socket:
        yield DevTools(socket.send, socket.recv)
