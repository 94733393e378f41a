"""Run a parser where it can cost no more than its own file."""

import asyncio
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from research.messages import loads, msg
from research.reading.formats import Format
from research.reading.parse import REFUSED, parse
from research.reading.parsers.failures import MAX_MEMORY_BYTES
from research.reading.turns import parsers
from research.reading.types import Content, Unreadable

COMMAND = [sys.executable, "-m", "research.reading.parse"]
# Of CPU time, so that a busy machine cannot fail a good file.
MAX_FILE_SECONDS = 120
MAX_PAGE_SECONDS = 15
# A parser that stands still uses no CPU. It is ended after this many times its limit.
STALLED = 30
# Up to these sizes even the worst input is parsed quickly, and a process would cost more than the parsing.
SMALL_BYTES = {"html": 1_500_000, "text": 300_000, "csv": 100_000, "markdown": 100_000}
SMALL_TAGS = 8_000
# The HTML parser's time grows with the square of a tag's attributes. The group is filled past 2,000 of them.
ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
CROWDED_TAG = re.compile(rb"<[a-zA-Z][^\s/>]*+(?:%b){0,2000}+(%b)?" % (ATTRIBUTE, ATTRIBUTE))

# Parsing mostly holds the interpreter's lock, so more threads would only fight over it, and starve the event loop.
# It starts on first use, which is after a worker's fork.
THREAD = ThreadPoolExecutor(1, "parser")


async def parse_safely(
    kind: Format, data: bytes, *, name: str, url: str = "", charset: str = "", linked: bool = False
) -> Content:
    loop = asyncio.get_running_loop()
    if len(data) <= SMALL_BYTES.get(kind, 0):
        content = await loop.run_in_executor(THREAD, parse_if_simple, kind, data, name, url, charset, linked)
        if content:
            return content
    seconds = MAX_PAGE_SECONDS if kind == "html" and url else MAX_FILE_SECONDS
    job = {"kind": kind, "name": name, "url": url, "charset": charset, "linked": linked}
    async with parsers().take() as has_others:
        output = await run_parser([json.dumps(job).encode() + b"\n", data], seconds, gives_way=has_others)
    return await loop.run_in_executor(THREAD, Content.model_validate_json, output)


def parse_if_simple(kind: Format, data: bytes, name: str, url: str, charset: str, linked: bool) -> Content | None:
    if kind == "html" and (data.count(b"<") > SMALL_TAGS or b"\0" in data or any(CROWDED_TAG.findall(data))):
        return None
    return parse(kind, data, name, url, charset, linked)


async def run_parser(
    request: Sequence[bytes], seconds: float, *, gives_way: bool = False, command: Sequence[str] = ()
) -> bytearray:
    process = await asyncio.create_subprocess_exec(
        *(command or COMMAND),
        str(seconds),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        # An unbuffered write stops half-way when its process is paused.
        env=os.environ | {"PYTHONUNBUFFERED": ""},
        # Python imports from the working folder first, and the user's may hold anything.
        cwd=Path(__file__).parents[2],
    )
    too_long = Unreadable(msg("Reading it took longer than the limit of %(seconds)s seconds.", seconds=seconds))
    try:
        if gives_way:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, 10)
        async with asyncio.timeout(seconds * STALLED):
            _, output = await asyncio.gather(feed(process, request), output_of(process))
            await process.wait()
    except TimeoutError as error:
        raise too_long from error
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
    if process.returncode == REFUSED:
        raise Unreadable(loads(output.decode()))
    if process.returncode == -signal.SIGXCPU:
        raise too_long
    if process.returncode:
        raise Unreadable(
            msg(
                "The parser crashed: the file is damaged or needs more than %(limit)s GB of memory.",
                limit=MAX_MEMORY_BYTES // 2**30,
            )
        )
    return output


async def output_of(process: asyncio.subprocess.Process) -> bytearray:
    """In one buffer, which the system gets back. The memory of many small ones would stay with this process."""
    assert process.stdout
    output = bytearray()
    while block := await process.stdout.read(2**20):
        output += block
    return output


async def feed(process: asyncio.subprocess.Process, request: Sequence[bytes]) -> None:
    """A little at a time, since the pipe copies what it cannot send at once."""
    assert process.stdin
    with suppress(ConnectionError), closing(process.stdin):
        for data in request:
            for start in range(0, len(data), 2**20):
                process.stdin.write(data[start : start + 2**20])
                await process.stdin.drain()
