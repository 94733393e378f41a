"""The state of the queue and the workers, for a waiting run's page, the admin and `doctor`."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from research.models import Job, Query, Status, Worker
from research.runs import jobs

RECENT = timedelta(days=1)


@dataclass(frozen=True)
class Overview:
    queued: int
    running: int
    # Those that are alive.
    workers: list[Worker]
    # Runs that failed in the last day: how many, and the newest ten.
    failure_count: int
    failures: list[Query]

    @property
    def capacity(self) -> int:
        return sum(worker.capacity for worker in self.workers)


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=Now() - jobs.LEASE)


def workers_alive() -> bool:
    """A lease that is being renewed shows a worker too, even if its supervisor is late in saying so."""
    return live_workers().exists() or jobs.running().filter(lease_until__gt=Now()).exists()


def queue_place(query: Query) -> int | None:
    """1 for the job that has waited longest, and None when the query's run is not in the queue."""
    job_id = jobs.waiting().filter(query=query, kind=Job.RESEARCH).values_list("pk", flat=True).first()
    return None if job_id is None else jobs.waiting().filter(pk__lte=job_id, query__isnull=False).count()


def overview() -> Overview:
    failures = Query.objects.filter(status=Status.FAILED, finished__gt=timezone.now() - RECENT)
    return Overview(
        queued=jobs.waiting().exclude(query=None).count(),
        running=jobs.running().exclude(query=None).count(),
        workers=list(live_workers().order_by("name")),
        failure_count=failures.count(),
        failures=list(failures.select_related("owner").order_by("-finished")[:10]),
    )
