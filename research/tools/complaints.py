"""What a program's standard error says of why it failed."""

import os
from collections.abc import Callable
from typing import IO, Any

from research.messages import msg
from research.reading.text import one_line
from research.tools import warden

TOO_MUCH = msg("It sent more than the limit of %(limit)s MB.", limit=warden.MOST_BYTES // 10**6)


def complaint_in(errors: IO[Any], without_secrets: Callable[[str], str]) -> str:
    file = errors.fileno()
    end = os.pread(file, 4000, max(0, os.fstat(file).st_size - 4000)).decode(errors="replace")
    lines = [line for line in map(one_line, without_secrets(end).splitlines()) if line]
    if warden.FLOODED in lines:
        return TOO_MUCH
    # Node ends a crash with its stack and its version.
    telling = [line for line in lines if "error" in line.lower() and not line.startswith("at ")] or lines
    return msg("Its log says: %(line)s", line=telling[-1][:300]) if lines else ""
