"""The ways to an MCP server. Each is bounded in size, and keeps what may explain a failure."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryFile
from typing import Any

import httpx2
from mcp.client.sse import sse_client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from research.messages import msg
from research.reading.http.transport import ssl_context
from research.tools import warden
from research.tools.complaints import TOO_MUCH, complaint_in
from research.tools.servers import Server


class Program:
    """It gets its own `env`, and of ours only what the SDK passes on: PATH, HOME and the like."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.errors = TemporaryFile("w+")  # noqa: SIM115  It is read after the program has ended.

    def open(self) -> Any:
        server = self.server
        command, *arguments = warden.watching([server.command, *server.args])
        program = StdioServerParameters(command=command, args=arguments, env=server.env, cwd=server.cwd)
        return stdio_client(program, errlog=self.errors)

    def clue(self) -> str:
        return complaint_in(self.errors, self.server.without_secrets)

    def close(self) -> None:
        self.errors.close()


class Address:
    """The operator named it, so it needs no leave to be private."""

    def __init__(self, server: Server) -> None:
        self.server, self.status, self.received = server, 200, 0

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        if self.server.type == "sse":
            async with sse_client(self.server.url, httpx_client_factory=self.client) as streams:
                yield streams
        else:
            async with self.client() as client, streamable_http_client(self.server.url, http_client=client) as streams:
                yield streams

    def client(self, *ignored: Any, **also_ignored: Any) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            # Uncompressed, so that what is counted is what is held.
            headers={**self.server.headers, "Accept-Encoding": "identity"},
            timeout=httpx2.Timeout(self.server.seconds + 1),
            verify=ssl_context(),
            proxy=self.server.proxy or None,
            trust_env=False,
            event_hooks={"response": [self.watch]},
        )

    async def watch(self, response: httpx2.Response) -> None:
        if response.request.method == "POST" or self.server.type == "sse":
            self.status = response.status_code
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = Counted(response.stream, self)

    def clue(self) -> str:
        if self.received > warden.MOST_BYTES:
            return TOO_MUCH
        if self.status in (401, 403):
            return msg("It refused the token (HTTP %(status)s). Check its headers.", status=self.status)
        return msg("It answered HTTP %(status)s. Check its address.", status=self.status) if self.status >= 300 else ""

    def close(self) -> None:
        """Nothing outlasts `open`."""


class Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, address: Address) -> None:
        self.stream, self.address = stream, address

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self.stream:
            self.address.received += len(chunk)
            if self.address.received > warden.MOST_BYTES:
                raise httpx2.ReadError("too much")
            yield chunk

    async def aclose(self) -> None:
        await self.stream.aclose()
