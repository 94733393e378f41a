"""Carries out one claimed job. Workers and the `research` command both come here."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from django.db import transaction

from research.config.configuration import Configuration
from research.db.database import in_database
from research.errors import ResearchError
from research.flow.run import Run
from research.messages import msg
from research.models import Job, Status
from research.reading.turns import reading_for
from research.runs import jobs
from research.runs.jobs import Lease, LeaseLost
from research.runs.journal import DatabaseJournal, Listener
from research.workers.current import current_query
from research.workers.leases import LeaseKeeper
from research.workers.prepare import prepare_run

logger = logging.getLogger(__name__)

# Does a job's work, and returns the writes that keep its result. They are committed together with the job's end.
Work = Callable[[Run, Job], Awaitable[Callable[[], object]]]

WORK_BY_KIND = {
    Job.RESEARCH: "research.workers.researching:research",
    Job.PODCAST: "research.workers.podcasting:write",
    Job.AUDIO: "research.workers.podcasting:record",
    Job.REVISION: "research.workers.revising:revise_section",
    Job.CHAT: "research.workers.chatting:answer_turn",
    Job.CHECK: "research.workers.revising:check_changes",
    Job.REST: "research.workers.reading_on:read_rest",
}
# Each is an async function of the chore's subject. It may be cut off and started again at any point.
CHORES: dict[str, str] = {
    Job.DELIVERY: "research.inbox.delivery:deliver",
    Job.INDEX: "research.workers.indexing:index_libraries",
    Job.ERASURE: "research.workers.indexing:erase",
    Job.WATCH: "research.watches.reruns:start_rerun",
    Job.HOUSEKEEPING: "research.workers.housekeeping:keep_house",
}


async def execute(
    lease: Lease, keeper: LeaseKeeper, configuration: Configuration | None = None, listener: Listener | None = None
) -> None:
    """A failure is stored, not raised. Cancelling this hands the job back with its finished steps kept."""
    current_query.set(lease.query_id)
    try:
        if lease.query_id:
            await work_on_query(lease, keeper, configuration, listener)
        else:
            await do_chore(lease, keeper)
    except LeaseLost:
        logger.info("The job “%s” was cancelled or taken over.", lease)
    except Exception as error:
        await in_database(store_failure, lease, error)
    except asyncio.CancelledError:
        await in_database(jobs.hand_back, lease)
        raise


async def work_on_query(
    lease: Lease, keeper: LeaseKeeper, configuration: Configuration | None, listener: Listener | None
) -> None:
    job, run, journal = await in_database(prepare_run, lease, configuration, listener)
    reading_for.set(job.query.owner_id)
    work = asyncio.create_task(attempt(job, run, journal))
    journal.on_broken = work.cancel
    try:
        await see_through(work, lease, keeper)
    finally:
        await run.steps.abandon()
        await journal.close()
    if error := journal.broken or (not work.cancelled() and work.exception()):
        raise error


async def do_chore(lease: Lease, keeper: LeaseKeeper) -> None:
    if job := await in_database(lease.held().first):
        work = asyncio.create_task(resolve_name(CHORES[job.kind])(job.subject))
        await see_through(work, lease, keeper)
        if work.cancelled():
            raise LeaseLost
        work.result()
        await in_database(jobs.finish_chore, lease)


async def see_through(work: asyncio.Task[None], lease: Lease, keeper: LeaseKeeper) -> None:
    """Waits for the work's end. It is cancelled if the lease is lost, or if this is."""
    try:
        with keeper.holding(lease, work):
            await asyncio.wait([work])
    finally:
        work.cancel()
        await asyncio.wait([work])


async def attempt(job: Job, run: Run, journal: DatabaseJournal) -> None:
    work: Work = resolve_name(WORK_BY_KIND[job.kind])
    keep = await work(run, job)
    journal.batch.actions += [keep, journal.lease.held().delete]
    await journal.flush()


@transaction.atomic
def store_failure(lease: Lease, error: Exception) -> None:
    query = jobs.lock_query(lease.query_id)
    if not (job := lease.held().first()):
        return
    if isinstance(error, ResearchError):
        message = str(error)
        logger.info("The job “%s” failed: %s", job, message)
    else:
        message = msg(
            "Deertrail met an unexpected %(kind)s, which its log describes. Finished steps are kept.",
            kind=type(error).__name__,
        )
        logger.error("The job “%s” met an unexpected error.", job, exc_info=error)
    if query and lease.kind == Job.RESEARCH:
        jobs.end_unheld(query, Status.FAILED, type(error).__name__, message)
    else:
        lease.held().update(error=message, epoch=lease.epoch + 1, worker="", lease_until=None)
