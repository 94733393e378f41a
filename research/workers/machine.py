"""How the processes of one `worker` command share its runs."""

import math
import os
import socket
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from research.config.configuration import Configuration, Values, from_environment, load_configuration, parse
from research.db.statements import lock, prepared
from research.errors import SettingsError
from research.models import Job, Worker
from research.runs import jobs

# A job that has lost its worker this often without progress may be the cause, so it gets a process to itself.
SUSPECT_CRASHES = 2


def queue_configuration() -> Configuration:
    """A wrong saved setting fails each run with its own message. It must not stop the queue."""
    try:
        return load_configuration()
    except SettingsError:
        return parse(Values(from_environment()))


@prepared
def held_on(machine: str) -> QuerySet[Job, Any]:
    here = jobs.running().filter(worker__startswith=f"{machine}/").exclude(kind=Job.DELIVERY)
    return here.values_list("worker", "crashes")


@dataclass(frozen=True)
class Machine:
    name: str
    configuration: Configuration

    @staticmethod
    def name_for(supervisor_pid: int) -> str:
        return f"{socket.gethostname()[:150]}:{supervisor_pid}"

    @property
    def capacity(self) -> int:
        return self.configuration.workers

    @property
    def processes(self) -> int:
        # Runs mostly wait, so one process serves many. More than these would only cost memory.
        return min(os.cpu_count() or 1, self.capacity, 2 + self.capacity // 10)

    def process_name(self, pid: int) -> str:
        return f"{self.name}/{pid}"

    def held(self) -> list[tuple[str, int]]:
        """The process and the count of crashes of each job that runs here. A slow mail takes no run's place."""
        return held_on(self.name)

    def portion(self, process: str, queue: list[Job], *, overdue: bool) -> tuple[list[Job], int]:
        """Which of the startable jobs this process may try to claim, and how many of them.

        It leaves the other processes their even share, unless the queue is `overdue`: they may be stuck.
        """
        held = self.held()
        load = Counter(worker for worker, _ in held)
        alone = {worker for worker, crashes in held if crashes >= SUSPECT_CRASHES}
        room = self.capacity - len(held)
        if process in alone or room <= 0:
            return [], 0
        if suspects := [job for job in queue if job.crashes >= SUSPECT_CRASHES]:
            if not load[process]:
                return suspects, 1
            if len(load) >= self.processes and process == min(load, key=lambda name: (load[name], name)):
                return [], 0  # No process is empty, so the least busy one runs dry.
        others = [job for job in queue if job.crashes < SUSPECT_CRASHES]
        sharing = max(1, self.processes - len(alone))
        even = math.ceil((len(held) - len(alone) + min(room, len(others))) / sharing)
        return others, room if overdue else min(room, max(0, even - load[process]))

    @transaction.atomic
    def claim(self, job: Job, process: str) -> jobs.Lease | None:
        # The row's lock makes this machine's processes take turns, so that they cannot pass its capacity together.
        lock(Worker, self.name, "name")
        return jobs.claim(job, process, self.configuration) if len(self.held()) < self.capacity else None
