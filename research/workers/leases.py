"""Renews this process's leases, and stops the runs that have lost theirs."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

from django.db import Error, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from research.db.statements import prepared
from research.models import Job
from research.runs.jobs import LEASE, Lease

logger = logging.getLogger(__name__)

# Cancelling takes the lease away, so this is also how soon a cancelled run stops spending.
LOOK_SECONDS = 0.25
RENEW_SECONDS = 3


class LeaseKeeper:
    """A thread with its own connection, so that neither a busy loop nor a queue of writes can cost a lease."""

    def __init__(self) -> None:
        self.stoppers: dict[Lease, partial[Any]] = {}
        self.closing = threading.Event()
        self.thread = threading.Thread(target=self.keep, name="leases", daemon=True)

    def __enter__(self) -> Self:
        self.thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.closing.set()
        self.thread.join()

    @contextmanager
    def holding(self, lease: Lease, work: asyncio.Task[Any]) -> Iterator[None]:
        self.stoppers[lease] = partial(work.get_loop().call_soon_threadsafe, work.cancel)
        try:
            yield
        finally:
            self.stoppers.pop(lease, None)

    def keep(self) -> None:
        renewed = time.monotonic()
        while not self.closing.wait(LOOK_SECONDS):
            try:
                held = self.stop_lost()
                if time.monotonic() - renewed > RENEW_SECONDS:
                    renew(held)
                    renewed = time.monotonic()
            except Error as error:
                logger.warning("Leases could not be renewed: %s", error)
                connection.close()
        connection.close()

    def stop_lost(self) -> list[Lease]:
        leases = list(self.stoppers)
        epochs = dict[int, int](epochs_of(*(lease.job_id for lease in leases)))
        for lease in leases:
            if epochs.get(lease.job_id) != lease.epoch and (stop := self.stoppers.pop(lease, None)):
                stop()
        return [lease for lease in leases if lease in self.stoppers]


@prepared
def epochs_of(*job_ids: int) -> QuerySet[Job, Any]:
    return Job.objects.filter(pk__in=job_ids).values_list("pk", "epoch")


def renew(leases: list[Lease]) -> None:
    for epoch in {lease.epoch for lease in leases}:
        ours = [lease.job_id for lease in leases if lease.epoch == epoch]
        Job.objects.filter(pk__in=ours, epoch=epoch).update(lease_until=Now() + LEASE)
