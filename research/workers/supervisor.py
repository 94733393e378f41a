"""The parent of a machine's workers. It runs no job itself, so it can look after the queue however busy they are."""

import logging
import os
import pkgutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.process import BaseProcess

from django.db import Error, connection
from django.db.backends.signals import connection_created
from django.db.models.functions import Now

from research import agents, chores
from research.db.database import empty_write_ahead_log, limit_idle_transactions
from research.db.reserve import keep_reserve
from research.models import Job, Worker
from research.runs import jobs
from research.watches import reruns
from research.workers import indexing, processes
from research.workers.cluster import Cluster
from research.workers.execute import CHORES, WORK_BY_KIND
from research.workers.leases import RENEW_SECONDS
from research.workers.machine import Machine, queue_configuration
from research.workers.worker import RETIRE

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.25
STALLED_SECONDS = 10
SCHEDULER_SECONDS = 30
FIRST_TIDY_SECONDS, TIDY_SECONDS = 60, 3600


class Supervisor:
    def __init__(self) -> None:
        self.machine = Machine(Machine.name_for(os.getpid()), queue_configuration())
        self.stopping = False
        self.children: list[BaseProcess] = []
        self.dead: list[int] = []
        # A job that an idle process could take, and since when.
        self.ignored: tuple[int, int] | None = None
        self.ignored_since = self.beat_at = self.schedule_at = self.recover_at = 0.0
        self.tidy_at = time.monotonic() + FIRST_TIDY_SECONDS
        connection_created.connect(limit_idle_transactions)
        processes.allow_many_files()
        signal.signal(signal.SIGINT, self.ask_to_stop)
        signal.signal(signal.SIGTERM, self.ask_to_stop)

    def ask_to_stop(self, *signal_and_frame: object) -> None:
        self.stopping = True

    def run(self, on_ready: Callable[[], object], on_tick: Callable[[], object] = lambda: None) -> None:
        """Returns after SIGTERM or Ctrl-C, when every run has been handed back."""
        try:
            # The pages may already be up, and must not say that there is no worker while this one loads.
            self.beat()
            warm_up()
            if self.stopping:
                return
            indexing.catch_up()
            self.start_cluster()
            self.beat()
            on_ready()
            while not self.stopping:
                on_tick()
                self.tick()
                time.sleep(TICK_SECONDS)
        finally:
            processes.stop(self.children)
            with suppress(Error):
                Worker.objects.filter(name=self.machine.name).delete()

    def tick(self) -> None:
        self.watch_processes()
        try:
            self.beat()
            self.recover()
            self.wake()
            self.run_schedules()
        except Error as error:
            if time.monotonic() > self.recover_at:
                logger.warning("The database cannot be used: %s", error)
            connection.close()
            # No lease could be renewed meanwhile. Their holders get time to do so before any is taken away.
            self.recover_at = time.monotonic() + 2 * RENEW_SECONDS

    def start_cluster(self) -> None:
        self.cluster = Cluster(self.machine.processes)
        self.children += self.cluster.members
        self.ignored = None

    def watch_processes(self) -> None:
        ended = [process for process in self.children if not process.is_alive()]
        for process in ended:
            self.children.remove(process)
            self.dead.append(process.pid or 0)
            if process.exitcode and process in self.cluster.members:
                logger.warning("The %s process %s ended with status %s.", process.name, process.pid, process.exitcode)
        lost_one = any(process in self.cluster.members for process in ended)
        if not self.stopping and (lost_one or len(self.cluster.workers) != self.machine.processes):
            self.start_cluster()
        # Each time, since a worker misses a signal that comes just as its task ends.
        processes.send([process for process in self.children if process not in self.cluster.members], RETIRE)

    def beat(self) -> None:
        if time.monotonic() > self.beat_at:
            self.machine = Machine(self.machine.name, queue_configuration())
            state = {"seen": Now(), "capacity": self.machine.capacity}
            Worker.objects.update_or_create(name=self.machine.name, defaults=state)
            self.beat_at = time.monotonic() + RENEW_SECONDS
            keep_reserve()

    def recover(self) -> None:
        while self.dead:
            jobs.expire(self.machine.process_name(self.dead[-1]))
            self.dead.pop()
        if time.monotonic() > self.recover_at:
            jobs.recover_expired()

    def wake(self) -> None:
        """Busy processes look for more by themselves, so only an idle one needs a task."""
        held = self.machine.held()
        busy = {process for process, _ in held}
        idle = any(self.machine.process_name(process.pid or 0) not in busy for process in self.cluster.workers)
        queue = jobs.startable(self.machine.configuration) if idle and len(held) < self.machine.capacity else []
        first = (queue[0].pk, queue[0].epoch) if queue else None
        if first != self.ignored:
            self.ignored, self.ignored_since = first, time.monotonic()
        if first and time.monotonic() - self.ignored_since > STALLED_SECONDS:
            logger.warning("The workers have taken no job for %d seconds, and are replaced.", STALLED_SECONDS)
            self.start_cluster()
        elif first:
            jobs.wake_workers()

    def run_schedules(self) -> None:
        """As chores. A task of django-q2 would wait until a process has no run at all, and is dropped if it fails."""
        if time.monotonic() > self.schedule_at:
            self.schedule_at = time.monotonic() + SCHEDULER_SECONDS
            reruns.ask_for_due()
            empty_write_ahead_log()
        if time.monotonic() > self.tidy_at:
            chores.ask_for(Job.HOUSEKEEPING)
            self.tidy_at = time.monotonic() + TIDY_SECONDS


def warm_up() -> None:
    """Loads once what every run needs. Forked workers then share that memory, and start a run at once."""
    from research.agents.common import prompting
    from research.evidence.scoring import site_kind
    from research.llm import client
    from research.reading import pages
    from research.text.languages import detect

    client.warm_up()
    pages.warm_up()
    prompting.warm_up()
    detect("Loads the model.")
    site_kind("https://example.org/", "Loads the list of suffixes.")
    import_module("research.search.searcher")
    for work in (WORK_BY_KIND | CHORES).values():
        pkgutil.resolve_name(work)
    for module in pkgutil.walk_packages(agents.__path__, f"{agents.__name__}."):
        import_module(module.name)
