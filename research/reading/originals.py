"""Pictures of a file's own pages."""

import asyncio
import json
import sys

from research.reading.isolation import TURNS, run_parser
from research.reading.turns import Turns
from research.reading.types import Content

COMMAND = [sys.executable, "-m", "research.reading.parsers.pdf.highlight"]
MAX_SECONDS = 20


async def page_picture(data: bytes, content: Content, number: int, passage: range) -> bytes:
    """A WebP picture, drawn in a parser's process. `passage` is a place in `content`, which was read from `data`."""
    first, last = [*content.page_starts, len(content.text)][number - 1 : number + 1]
    job = {
        "number": number,
        "text": content.text[first:last],
        "start": passage.start - first,
        "end": passage.stop - first,
        "is_recognised": number in content.recognised_pages,
    }
    async with TURNS.setdefault(asyncio.get_running_loop(), Turns()).take():
        return await run_parser(json.dumps(job).encode() + b"\n" + data, MAX_SECONDS, command=COMMAND)
