"""Runs one stage alone, for commands that store nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any, TypeVar

from django.utils import timezone

from research.config.configuration import Configuration
from research.db.connections import close_connections
from research.flow.budget import Budget
from research.flow.options import Options
from research.flow.run import Run
from research.flow.services import Services
from research.llm.types import CallRecord
from research.runs.journal import Listener
from research.text.languages import detect
from research.workers.pacing import take_turn

T = TypeVar("T")


class PassingJournal:
    """Keeps steps only while the command runs, and hands events straight on."""

    def __init__(self, listener: Listener) -> None:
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


def run_stage(
    stage: Callable[[Run], Awaitable[T]],
    question: str,
    options: Options,
    configuration: Configuration,
    listener: Listener,
) -> T:
    async def main() -> T:
        services = Services(configuration.model, configuration.search, configuration.reading, take_turn)
        budget = Budget(configuration.ceilings(options.depth))
        language = options.language or detect(question)
        run = Run(question, options, language, timezone.localdate(), services, PassingJournal(listener), budget)
        try:
            return await stage(run)
        finally:
            await run.steps.abandon()
            await close_connections()

    return asyncio.run(main())
