"""Asks MCP servers, side by side. Each call is a durable step, and what it returns is a private source."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from research.agents.common.plans import Plan
from research.agents.researcher.gathering import announce, digest
from research.agents.researcher.tool_calls import Call, next_calls, search_parameter
from research.evidence.sources import Source
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.messages import Wording, msg
from research.reading.formats import detect_format
from research.reading.isolation import parse_safely
from research.reading.text import one_line
from research.reading.types import Unreadable
from research.tools.results import Returned, readable, without_echo
from research.tools.servers import Server, ServerError, Tool

if TYPE_CHECKING:
    from research.tools.connection import Connection

# Beyond the depth's own: to find out what a server holds, and to find the right thing in it.
ROUNDS_TO_LOOK = 2
NEEDS_MODEL = msg("It has no plain search, so asking it takes a model.")


class Answer(BaseModel):
    """A failure is a result too, so a resumed run meets it again."""

    tools: list[Tool] = []
    returned: Returned = Returned()
    failure: Wording = ""


async def with_tool_results(run: Run, plan: Plan, given: list[Source]) -> list[Source]:
    """`given`, and what the servers return. That replaces what the same call returned for an earlier report."""
    if not run.services.servers:
        return given
    # The SDK takes a second to load, which would hold up the other runs on the loop.
    await asyncio.to_thread(import_module, "research.tools.connection")
    found = results(await parallel(consult(run, plan, server) for server in run.services.servers))
    sources = [source for own in found for source in own]
    run.sources.update((source.key, source) for source in sources)
    read = [source for source in sources if source.status == "read"]
    renewed = tuple(source.key.rpartition("-")[0] for source in read)
    run.sources.given = [*(source for source in given if not source.key.startswith(renewed)), *read]
    return run.sources.given


async def consult(run: Run, plan: Plan, server: Server) -> list[Source]:
    from research.tools.connection import Connection

    sources: list[Source] = []
    try:
        async with Connection(server) as connection:
            await converse(run, plan, connection, sources)
    except ServerError as error:
        cause = msg("The MCP server “%(name)s” could not be used. %(cause)s", name=server.name, cause=error)
        run.progress.fall_short("short_step", cause, title=server.name)
        key = f"tool-{digest(server.name)}"
        sources.append(Source(key=key, kind="tool", title=server.name, status="failed", reason=str(error)))
        announce(run.progress, None, sources[-1])
    return sources


async def converse(run: Run, plan: Plan, connection: "Connection", sources: list[Source]) -> None:
    """Adds to `sources` as it goes, so that they are kept if the server then fails."""
    server, made = connection.server, list[tuple[Call, Returned]]()
    listed = await durably(run, server, "list", "tools", connection.tools)
    tools = {tool.name: tool for tool in server.usable(listed.tools)}

    async def make(call: Call) -> Returned:
        run.progress.log(msg("Asking %(name)s: %(call)s", name=server.name, call=f"{call.tool} {call.arguments}"[:300]))
        name, tool = digest(call.model_dump_json()), tools[call.tool]
        return (await durably(run, server, name, "returned", lambda: connection.call(tool, call.arguments))).returned

    for left in reversed(range(run.depth.rounds + ROUNDS_TO_LOOK)):
        if made and not await run.may_gather(f"tools/{server.digest[:16]}/{left}"):
            break
        if not (calls := await next_calls(run, plan, server, list(tools.values()), made, left)):
            break
        for call in calls:
            made.append((call, returned := await make(call)))
            source = await as_source(run, server, tools[call.tool], call, returned)
            if source and all(source.content.text != other.content.text for other in sources):
                sources.append(source)
                announce(run.progress, None, source)
    if made and all(returned.error for _, returned in made):
        raise ServerError(msg("Every call failed: %(cause)s", cause=made[-1][1].error))
    if not (made or run.has_model):
        if run.options.servers:
            raise ServerError(NEEDS_MODEL)
        run.progress.notice(msg("%(name)s: %(cause)s", name=server.name, cause=NEEDS_MODEL))
    elif not sources and run.options.servers:
        run.progress.notice(msg("The MCP server “%(name)s” gave nothing for this question.", name=server.name))


async def durably(run: Run, server: Server, name: str, field: str, request: Callable[[], Awaitable[Any]]) -> Answer:
    async def attempt() -> Answer:
        try:
            return Answer(**{field: await request()})
        except ServerError as error:
            return Answer(failure=str(error))

    answer = await run.step(f"tool/{server.digest[:16]}/{name}", attempt, Answer)
    if answer.failure:
        raise ServerError(answer.failure)
    return answer


async def as_source(run: Run, server: Server, tool: Tool, call: Call, returned: Returned) -> Source | None:
    """The words that were searched for are ours, so they must not turn into evidence, in the title or the text."""
    arguments = {name: value for name, value in call.arguments.items() if isinstance(value, str)}
    query, what = arguments.pop(search_parameter(tool), ""), one_line(" ".join(arguments.values()))
    title = f"{server.name}: {tool.name} {what if len(what) <= 100 else '…' + what[-99:]}".strip()
    for part in returned.left_out:
        run.progress.notice(msg("%(name)s: %(cause)s", name=title, cause=part))
    if not (data := without_echo(readable(returned), query).encode()).strip():
        return None
    try:
        content = await parse_safely(detect_format(title, data), data, name=title, charset="utf-8")
    except Unreadable as error:
        run.progress.notice(msg("%(name)s: %(cause)s", name=title, cause=error))
        return None
    key = f"tool-{digest(server.name + call.model_dump_json())}-{digest(content.text)[:8]}"
    return Source(key=key, kind="tool", title=title, retrieved=run.today, content=content)
