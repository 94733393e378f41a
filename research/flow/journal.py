"""What the engine needs from whoever stores a run."""

from collections.abc import Collection, Mapping
from typing import Any, Protocol

from research.llm.types import CallRecord


class Journal(Protocol):
    # The JSON result of every finished step, by key.
    steps: dict[str, str]

    async def store(self, key: str, result: str, seconds: float) -> None:
        """Returns once the step, and all that was emitted before it, is safe."""

    async def forget(self, keys: Collection[str]) -> None: ...

    def emit(self, type: str, data: Mapping[str, Any]) -> None:
        """An event that an earlier attempt at this run already stored is not stored again."""

    def record(self, call: CallRecord) -> None: ...
