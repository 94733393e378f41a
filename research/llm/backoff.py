"""How long to wait before asking again, and when to give up."""

import asyncio
import random
import time
from collections.abc import Callable

from research.llm.advice import is_passing
from research.llm.endpoint import Endpoint
from research.llm.faults import Fault, Kind
from research.messages import msg

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 20.0
# About a minute in all. Rate limits are waited out until the deadline.
RETRIES_IN_OUTAGE = 7
REASONS = {
    Kind.RATE_LIMIT: msg("rate limited"),
    Kind.OUTAGE: msg("model server error"),
    Kind.UNREACHABLE: msg("no connection"),
}


class Backoff:
    def __init__(self, endpoint: Endpoint, seconds: float, on_wait: Callable[[str], None]) -> None:
        self.endpoint = endpoint
        self.deadline = time.monotonic() + seconds
        self.on_wait = on_wait
        self.pauses = 0
        self.failures = 0

    async def wait(self, fault: Fault) -> bool:
        """Pauses and returns true, or returns false at once if another try is of no use."""
        if fault.kind not in REASONS:
            return False
        self.failures += fault.kind is not Kind.RATE_LIMIT
        if self.failures > (RETRIES_IN_OUTAGE if is_passing(fault, self.endpoint) else 1):
            return False
        step = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(self.pauses, 10))
        # The jitter keeps calls that failed together from coming back together.
        pause = random.uniform(step / 2, step) if fault.retry_after is None else fault.retry_after
        pause += random.uniform(0, step / 4)
        if time.monotonic() + pause >= self.deadline:
            return False
        self.pauses += 1
        self.on_wait(msg("%(cause)s, waiting %(seconds)s s", cause=REASONS[fault.kind], seconds=max(1, round(pause))))
        await asyncio.sleep(pause)
        return True
