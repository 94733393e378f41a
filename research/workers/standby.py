"""Carries out one user's queued jobs in this process, whenever no worker is there to."""

import asyncio
import os

from research.db.connections import close_connections
from research.db.database import in_database
from research.models import Job
from research.runs import jobs
from research.workers.execute import execute
from research.workers.health import live_workers
from research.workers.leases import LeaseKeeper
from research.workers.machine import Machine, queue_configuration

LOOK_SECONDS = 0.25


async def stand_by(owner_id: int) -> None:
    """Until it is cancelled, which hands its runs back to the queue."""
    runs: set[asyncio.Task[None]] = set()
    with LeaseKeeper() as keeper:
        try:
            while True:
                runs = {run for run in runs if not run.done()}
                runs |= {asyncio.create_task(execute(one, keeper)) for one in await in_database(claim_own, owner_id)}
                await asyncio.sleep(LOOK_SECONDS)
        finally:
            for run in runs:
                run.cancel()
            await asyncio.gather(*runs, return_exceptions=True)
            await close_connections()


def claim_own(owner_id: int) -> list[jobs.Lease]:
    """Indexing too, which searching a library needs."""
    if live_workers().exists():
        return []
    jobs.recover_expired()
    if not jobs.first_waiting():
        return []
    configuration, name = queue_configuration(), Machine.name_for(os.getpid())
    own = [job for job in jobs.startable(configuration) if jobs.owner_of(job) == owner_id or job.kind == Job.INDEX]
    return [lease for job in own if (lease := jobs.claim(job, name, configuration))]
