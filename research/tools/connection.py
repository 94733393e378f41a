"""The one way to an MCP server. It connects on first use, so a resumed run that has its answers starts nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Literal, Self, TypeVar

from mcp import Client, MCPError, types
from pydantic import ValidationError

from research.messages import msg, series
from research.reading.text import one_line
from research.tools.results import Returned, returned_from
from research.tools.servers import Server, ServerError, Tool
from research.tools.transports import Address, Program

T = TypeVar("T")

MOST_TOOLS = 500
# Many servers greet on standard output before they begin.
MOST_STRAY_LINES = 200
NO_HANDSHAKE = (types.METHOD_NOT_FOUND, types.UNSUPPORTED_PROTOCOL_VERSION)
RUBBISH = msg("It printed text that is not JSON-RPC.")


class Connection:
    """Every failure is a `ServerError`."""

    def __init__(self, server: Server) -> None:
        self.server, self.stray_lines = server, 0
        self.transport = Program(server) if server.command else Address(server)
        self.client: asyncio.Future[Client] = asyncio.Future()
        # The SDK's client must be opened and closed by one task, and each step of a run is a task of its own.
        self.holder: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self.holder:
            self.stop()
            await asyncio.gather(asyncio.shield(self.holder), return_exceptions=True)
        self.transport.close()

    async def tools(self) -> list[Tool]:
        """All that it has, whether or not they may be used."""

        async def listed(client: Client) -> list[types.Tool]:
            page = await client.list_tools()
            tools = list(page.tools)
            while page.next_cursor and len(tools) < MOST_TOOLS:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
            return tools[:MOST_TOOLS]

        return [
            Tool(
                name=tool.name,
                description=tool.description or "",
                parameters=tool.input_schema,
                read_only=bool(tool.annotations and tool.annotations.read_only_hint),
            )
            for tool in await self.request(listed)
        ]

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> Returned:
        """A tool that turns its arguments down is no failure of the server."""
        if not self.server.allows(tool):
            raise ServerError(msg("The tool “%(name)s” may not be used.", name=tool.name))

        async def called(client: Client) -> Returned:
            try:
                return returned_from(await client.call_tool(tool.name, arguments), self.server)
            except MCPError as error:
                if error.code != types.INVALID_PARAMS:
                    raise
                return Returned(error=self.quoted(error))

        return await self.request(called)

    async def request(self, work: Callable[[Client], Awaitable[T]]) -> T:
        if self.server.fault:
            raise ServerError(self.server.fault)

        async def once_connected() -> T:
            return await work(await asyncio.shield(self.client))

        self.holder = self.holder or asyncio.create_task(self.hold())
        job = asyncio.create_task(once_connected())
        try:
            await asyncio.wait([job, self.holder], timeout=self.server.seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            job.cancel()
        ended = [task for task in (self.holder, job) if task.done() and not task.cancelled()]
        errors = [error for task in ended if (error := task.exception())]
        if job in ended and not job.exception():
            return job.result()
        cause = self.cause_of(errors[0] if errors else None)
        raise ServerError(series([cause, RUBBISH if self.stray_lines else "", self.transport.clue()]))

    async def hold(self) -> None:
        # Older servers may hang or crash when they are asked anything before the handshake, so that is tried first.
        try:
            await self.hold_in("legacy")
        except Exception as error:
            refusal = innermost(error)
            if self.client.done() or not (isinstance(refusal, MCPError) and refusal.code in NO_HANDSHAKE):
                raise
            await self.hold_in("auto")

    async def hold_in(self, mode: Literal["legacy", "auto"]) -> None:
        transport = self.transport.open()
        async with Client(transport, mode=mode, message_handler=self.hear, validate_tool_results=False) as client:
            self.client.set_result(client)
            await asyncio.Event().wait()

    async def hear(self, message: object) -> None:
        self.stray_lines += isinstance(message, ValueError)
        if self.stray_lines > MOST_STRAY_LINES:
            self.stop()

    def stop(self) -> None:
        """Only once: a second cancellation would cut the SDK's own ending of the program short."""
        if self.holder and not self.holder.cancelling():
            self.holder.cancel()

    def cause_of(self, failure: BaseException | None) -> str:
        if self.stray_lines > MOST_STRAY_LINES:
            return ""
        match failure and innermost(failure):
            case None:
                return msg("It did not answer within %(seconds)s s.", seconds=f"{self.server.seconds:g}")
            case MCPError(code=types.CONNECTION_CLOSED):
                return msg("It stopped before it answered.")
            case ValidationError():
                return msg("Its reply has the wrong shape.")
            case error:
                return msg("It failed: %(cause)s.", cause=self.quoted(error).rstrip("."))

    def quoted(self, error: BaseException) -> str:
        return one_line(self.server.without_secrets(str(error)))[:300] or type(error).__name__


async def check(server: Server) -> str:
    """Which of its tools a run would use, for the operator."""
    async with Connection(server) as connection:
        tools = await connection.tools()
    used = ", ".join(tool.name for tool in server.usable(tools))
    others = ", ".join(tool.name for tool in tools if not server.allows(tool))
    return series([msg("Used: %(names)s.", names=used), others and msg("Not allowed: %(names)s.", names=others)])


def innermost(error: BaseException) -> BaseException:
    return innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
