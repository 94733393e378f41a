"""Runs one stage alone, for commands that store nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from django.utils import timezone

from research.config.configuration import Configuration
from research.db.connections import close_connections
from research.flow.budget import Budget
from research.flow.journal import PassingJournal
from research.flow.options import Options
from research.flow.run import Run
from research.flow.services import Services
from research.runs.journal import Listener
from research.text.languages import detect
from research.workers.pacing import take_turn

T = TypeVar("T")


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
