"""The sandbox's `sql()`: queries on tables that are too large for it, answered by a process of their own."""

import asyncio
import json
import re
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Any

from research.reading.isolation import STALLED
from research.reading.tables.packing import packed
from research.reading.types import JOINT, Table

# Of CPU time for one program's queries together, and of memory with the tables.
SECONDS = 20
MEGABYTES = 512
LONGEST_REPLY = 4 << 20
# By these a query may use columns that it does not name.
UNNAMED = re.compile(r"\*\s*(,|from\b|--|/\*)|\bnatural\b", re.I)


def may_use(query: str, column: str) -> bool:
    """A quotation mark in a name may be doubled."""
    return bool(UNNAMED.search(query)) or all(part in query.lower() for part in re.split("[\"'`]", column.lower()))


class Queries:
    """The process starts with the columns of the first query, and once more with all if a later one needs others."""

    def __init__(self, tables: dict[str, Table]) -> None:
        self.tables = tables
        self.process: Process | None = None
        self.left_out: set[str] = set()

    async def sql(self, query: str) -> list[dict[str, Any]]:
        """Raises ValueError, which the code sees."""
        line = b""
        with suppress(ConnectionError, TimeoutError):
            async with asyncio.timeout(SECONDS * STALLED):
                if not self.process or any(may_use(query, column) for column in self.left_out):
                    await self.start(query)
                await self.send(query=query)
                assert self.process
                assert self.process.stdout
                line = await self.process.stdout.readline()
        if not line.endswith(b"\n"):
            if await self.close() == -signal.SIGPROF:
                raise ValueError(f"The queries took longer than their limit of {SECONDS} s")
            raise ValueError(f"The query was stopped. It may need more than its limit of {MEGABYTES} MB")
        reply = json.loads(line)
        if "error" in reply:
            raise ValueError(reply["error"])
        return list(reply["rows"])

    async def start(self, query: str) -> None:
        is_first, self.left_out = await self.close() is None, set()
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "research.agents.coder.engine", str(SECONDS), str(MEGABYTES), JOINT),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            # Python imports from the working folder first, and the user's may hold anything.
            cwd=Path(__file__).parents[3],
            limit=LONGEST_REPLY,
        )
        for name, rows in self.tables.items():
            table = await asyncio.to_thread(packed, rows)
            self.left_out.update(head for head in table.columns if is_first and not may_use(query, head))
            columns = dict(zip(table.columns, table.packed, strict=True))
            # Rows must be there to be counted.
            heads = [head for head in columns if head not in self.left_out] or table.columns[:1]
            kinds = {head: columns[head].kind for head in heads}
            for cells in zip(*(columns[head].parts for head in heads), strict=True):
                await self.send(table=name, columns=kinds, cells=cells)

    async def send(self, **request: object) -> None:
        assert self.process
        assert self.process.stdin
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        await self.process.stdin.drain()

    async def close(self) -> int | None:
        """How the process ended."""
        if self.process is None:
            return None
        assert self.process.stdout
        if not self.process.stdout.at_eof():
            with suppress(ProcessLookupError):
                self.process.kill()
        return await self.process.wait()
