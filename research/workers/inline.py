"""Runs a job in this process, for commands."""

import asyncio

from research.config.configuration import Configuration
from research.db.connections import close_connections
from research.models import Job
from research.runs import jobs
from research.runs.journal import Listener
from research.workers.execute import execute
from research.workers.leases import LeaseKeeper


def run_inline(job: Job, configuration: Configuration | None = None, listener: Listener | None = None) -> None:
    async def run(lease: jobs.Lease) -> None:
        try:
            with LeaseKeeper() as keeper:
                await execute(lease, keeper, configuration, listener)
        finally:
            await close_connections()

    if lease := jobs.take(Job.objects.all(), job, "command line"):
        asyncio.run(run(lease))
