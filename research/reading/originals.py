"""Pictures of a file's own pages. As a program, it draws one, as parse.py reads a file."""

import json
import sys

from research.reading.isolation import run_parser
from research.reading.parse import limit_resources
from research.reading.turns import parsers
from research.reading.types import Content

COMMAND = [sys.executable, "-m", "research.reading.originals"]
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
    async with parsers().take():
        return bytes(await run_parser([json.dumps(job).encode() + b"\n", data], MAX_SECONDS, command=COMMAND))


if __name__ == "__main__":
    # Only here, since the web process must not load PDFium.
    from research.reading.parsers.pdf.highlight import draw_page

    limit_resources(float(sys.argv[1]))
    asked = json.loads(sys.stdin.buffer.readline())
    sys.stdout.buffer.write(draw_page(sys.stdin.buffer.read(), **asked))
