"""What the engine needs from whoever stores a run."""

from collections.abc import Callable, Collection, Mapping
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


class PassingJournal:
    """Keeps steps only while the command runs, and hands events straight on."""

    def __init__(self, listener: Callable[[dict[str, Any]], None]) -> None:
        self.listener = listener
        self.steps: dict[str, str] = {}

    async def store(self, key: str, result: str, seconds: float) -> None:
        self.steps[key] = result

    async def forget(self, keys: Collection[str]) -> None:
        self.steps = {key: result for key, result in self.steps.items() if key not in keys}

    def emit(self, type: str, data: Mapping[str, Any]) -> None:
        self.listener({"type": type, **data})

    def record(self, call: CallRecord) -> None:
        cost = "" if call.cost_usd is None else f", ${call.cost_usd:.4f}"
        self.emit(
            "log", {"message": f"Asked {call.model}: {call.prompt_tokens + call.completion_tokens:,} tokens{cost}"}
        )
