"""Parse many short files in one process, since starting one takes longer than parsing them."""

import base64
import json
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from research.reading.formats import detect_format
from research.reading.isolation import MAX_FILE_SECONDS, SMALL_BYTES, run_parser
from research.reading.parse import limit_resources, parse
from research.reading.text import one_line
from research.reading.types import Unreadable

COMMAND = [sys.executable, "-m", "research.reading.batches"]
SHORT_BYTES = 1_000_000
# Of CPU time. After that no further file is begun, so that little is lost if the last one ends the process.
BATCH_SECONDS = 20


def needs_process(name: str, data: bytes) -> bool:
    try:
        return len(data) > SMALL_BYTES.get(detect_format(name, data), 0)
    except Unreadable:
        return False


async def read_batch(files: Sequence[tuple[str, bytes]]) -> list[str]:
    """Each file's `Content` as JSON. Where it is empty or missing, read that file alone, which also names the cause."""
    request = json.dumps([(name, base64.b64encode(data).decode()) for name, data in files]).encode()
    try:
        output = await run_parser([request], MAX_FILE_SECONDS, gives_way=True, command=COMMAND)
    except Unreadable:
        return []
    return output.decode().split("\n")[:-1]


def main() -> None:
    limit_resources(float(sys.argv[1]))
    for name, encoded in json.load(sys.stdin.buffer):
        if time.process_time() > BATCH_SECONDS:
            break
        data = base64.b64decode(encoded)
        with suppress(Unreadable):
            content = parse(detect_format(name, data), data, one_line(name), "", "")
            sys.stdout.buffer.write(content.model_dump_json(round_trip=True).encode())
        sys.stdout.buffer.write(b"\n")


if __name__ == "__main__":
    main()
