"""The queue. A job is claimed with a lease and an epoch; a lease that is not renewed frees the job.

Every transaction locks the query's row before its job's, so that none of them can deadlock.
"""

import logging
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from research.config.configuration import Configuration
from research.db.statements import lock, prepared
from research.messages import msg
from research.models import Job, Query, Status, Turn
from research.runs.events import append_event
from research.runs.telling import Kind, tell_of_run
from research.runs.watched import note_failure
from research.usage import quotas

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
MAX_CRASHES = 5
MAX_WAKE_UPS = 4
CHORES_AT_ONCE = 3


@dataclass(frozen=True)
class Lease:
    job_id: int
    epoch: int
    query_id: UUID | None
    kind: str

    def __str__(self) -> str:
        return f"{self.kind} {self.query_id or self.job_id}"

    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job_id, epoch=self.epoch)


class LeaseLost(Exception):
    """The run was cancelled, deleted or taken over. Whoever held it must stop and write nothing more."""


def enqueue(
    query: Query, kind: str = Job.RESEARCH, *, inline: bool = False, turn: Turn | None = None, **arguments: Any
) -> Job:
    """Replaces any job of this kind, whose holder thereby loses it."""
    Job.objects.filter(query=query, kind=kind, turn=turn).delete()
    # An inline job is born with a lease, so it is noticed if its command dies before it starts.
    lease_until = timezone.now() + LEASE if inline else None
    job = Job.objects.create(
        query=query, kind=kind, turn=turn, arguments=arguments, inline=inline, lease_until=lease_until
    )
    if not inline:
        # Commit first, or the worker may find no row.
        transaction.on_commit(wake_workers, robust=True)
    return job


def wake_workers() -> None:
    """Only hastens the start: the `worker` command also looks for waiting jobs by itself."""
    from django_q.models import OrmQ
    from django_q.tasks import async_task

    if OrmQ.objects.filter(lock__lte=timezone.now()).count() < MAX_WAKE_UPS:
        # No time limit: the task lasts for as long as there is work.
        async_task("research.workers.worker.work", timeout=-1)


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(lease_until=None, error="").exclude(due__gt=Now())


@prepared
def first_waiting() -> QuerySet[Job, Any]:
    return waiting().values_list("pk")[:1]


@prepared
def owners_running() -> QuerySet[Job, Any]:
    return running().values_list("query__owner_id", "kind")


def lane(owner_id: int | None, kind: str) -> tuple[int | None, bool]:
    """Answers in threads are counted apart: someone is waiting for each, and runs take minutes."""
    return owner_id, kind == Job.CHAT


def busy_lanes() -> Counter[tuple[int | None, bool]]:
    return Counter(lane(*row) for row in owners_running())


def startable(configuration: Configuration) -> list[Job]:
    """Waiting jobs, oldest first, without those that their owner's quota holds back."""
    if not first_waiting():
        return []
    queue = list(waiting().select_related("query").only("crashes", "epoch", "kind", "query__owner_id"))
    busy = busy_lanes()
    limits = {owner: at_once(owner, configuration) for owner in set(map(owner_of, queue))}
    allowed = []
    for job in queue:
        own = lane(owner_of(job), job.kind)
        busy[own] += 1
        if busy[own] <= limits[owner_of(job)]:
            allowed.append(job)
    return allowed


def owner_of(job: Job) -> int | None:
    return job.query.owner_id if job.query_id else None


def at_once(owner_id: int | None, configuration: Configuration) -> int:
    return quotas.limits_of(owner_id, configuration).concurrency if owner_id else CHORES_AT_ONCE


def running() -> QuerySet[Job]:
    return Job.objects.filter(lease_until__isnull=False, inline=False)


@transaction.atomic(savepoint=False)
def claim(job: Job, worker: str, configuration: Configuration) -> Lease | None:
    """None when another worker was quicker, or the owner's quota has filled meanwhile."""
    if owner_id := owner_of(job):
        quotas.lock_user(owner_id)
    if busy_lanes()[lane(owner_id, job.kind)] >= at_once(owner_id, configuration):
        return None
    return take(waiting(), job, worker)


@transaction.atomic(savepoint=False)
def take(among: QuerySet[Job], job: Job, worker: str) -> Lease | None:
    lock(Query, job.query_id)
    epochs = list(among.select_for_update().filter(pk=job.pk).order_by().values_list("epoch", flat=True))
    if not epochs:
        return None
    lease = Lease(job.pk, epochs[0] + 1, job.query_id, job.kind)
    Job.objects.filter(pk=job.pk).update(epoch=lease.epoch, worker=worker, lease_until=Now() + LEASE, due=None)
    set_status(lease, Status.RUNNING)
    return lease


@transaction.atomic
def hand_back(lease: Lease) -> None:
    """Lets another worker go on at once. Does nothing if the job is finished or no longer ours."""
    lock(Query, lease.query_id)
    if lease.held().filter(inline=False).update(epoch=lease.epoch + 1, worker="", lease_until=None):
        set_status(lease, Status.QUEUED)


@transaction.atomic
def finish_chore(lease: Lease) -> None:
    """It waits again if it was asked for meanwhile."""
    if lease.held().update(epoch=lease.epoch + 1, worker="", lease_until=None, crashes=0):
        Job.objects.filter(pk=lease.job_id, due=None).delete()


@prepared
def first_expired() -> QuerySet[Job, Any]:
    return Job.objects.filter(lease_until__lt=Now()).values_list("pk")[:1]


def recover_expired() -> int:
    """Queues again the jobs whose worker has vanished, and returns how many there were."""
    if not first_expired():
        return 0
    expired = list(Job.objects.filter(lease_until__lt=Now()).values_list("pk", "query_id"))
    for job_id, query_id in expired:
        with transaction.atomic():
            query = lock_query(query_id)
            job = Job.objects.select_for_update().filter(pk=job_id, lease_until__lt=Now()).first()
            if job:
                recover(query, job)
    return len(expired)


def expire(worker: str) -> None:
    """Ends the leases of a process that is known to be dead, so that its runs need not wait for them to lapse."""
    Job.objects.filter(worker=worker, lease_until__isnull=False).update(lease_until=Now() - LEASE)


def recover(query: Query | None, job: Job) -> None:
    job.epoch, job.crashes, job.worker, job.lease_until = job.epoch + 1, job.crashes + 1, "", None
    if job.inline:
        job.error = msg("The command that was running this stopped. Retry it to go on from the last finished step.")
    elif job.crashes >= MAX_CRASHES:
        job.error = msg(
            "The worker died %(crashes)s times at the same point of this run, so it was given up. "
            "The worker's log may say why; the machine may be short of memory.",
            crashes=job.crashes,
        )
    job.save()
    logger.warning("The job “%s” lost its worker. %s", job, job.error or "It is queued again.")
    if query is None or job.kind != Job.RESEARCH:
        return
    if job.error:
        end_unheld(query, Status.FAILED, "WorkerLost", job.error)
    else:
        Query.objects.filter(pk=query.pk).update(status=Status.QUEUED)


def end_unheld(query: Query, status: Status, name: str, message: str) -> None:
    """Ends a run from outside it. The caller has locked the query's row."""
    own = Job.objects.filter(query=query, kind=Job.RESEARCH)
    inline = own.filter(inline=True).exists()
    own.delete()
    query.status, query.error, query.finished = status, message, timezone.now()
    query.save(update_fields=["status", "error", "finished"])
    error = {"name": name, "message": message}
    append_event(query, "workflow:error", durationMs=round(query.seconds * 1000), error=error)
    if status == Status.FAILED:
        tell_of_run(query, Kind.FAILED, message, inline=inline)
        if query.watched_by_id:
            note_failure(query.watched_by_id, message)


def lock_query(query_id: UUID | None) -> Query | None:
    return Query.objects.select_for_update(no_key=True).filter(pk=query_id).first() if query_id else None


def set_status(lease: Lease, status: Status) -> None:
    if lease.query_id and lease.kind == Job.RESEARCH:
        Query.objects.filter(pk=lease.query_id).update(status=status)
