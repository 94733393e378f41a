"""The django-q2 task: one event loop that claims jobs, carries out many at once, and ends when it has none."""

import asyncio
import faulthandler
import logging
import os
import signal
import sys
import time

from research.db.connections import close_connections
from research.db.database import in_database
from research.runs import jobs
from research.workers.execute import execute
from research.workers.leases import LeaseKeeper
from research.workers.machine import Machine, queue_configuration

logger = logging.getLogger(__name__)

# To a process that is not in this task, either signal simply means the end.
HAND_BACK, RETIRE = signal.SIGTERM, signal.SIGUSR1
LOOK_SECONDS = 0.05
# While quotas or capacity hold every waiting job back, going through them all is done less often.
HELD_BACK_SECONDS = 0.2
OVERDUE_SECONDS = 1
# Leases are renewed by a thread, so without this a run that blocks the loop would hold its neighbours for ever.
BLOCKED_SECONDS = 120
# The database's thread waits this long for a busy loop after every statement, and holds the write lock meanwhile.
SWITCH_SECONDS = 0.0005


def work() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    shift = Shift(Machine.name_for(os.getppid()))
    asyncio.run(shift.run())
    if shift.last:
        raise SystemExit


class Shift:
    def __init__(self, machine_name: str) -> None:
        self.machine_name = machine_name
        self.runs: set[asyncio.Task[None]] = set()
        # The process has been told to go.
        self.last = False
        self.waiting_since: dict[int, float] = {}
        self.next_look = 0.0

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        handing_back = asyncio.Event()
        loop.add_signal_handler(HAND_BACK, handing_back.set)
        loop.add_signal_handler(RETIRE, self.retire)
        pulse = asyncio.create_task(prove_life())
        with LeaseKeeper() as keeper:
            try:
                while not handing_back.is_set():
                    for lease in [] if self.last else await self.claim_some():
                        self.start(lease, keeper)
                    if not self.runs:
                        break
                    await asyncio.sleep(LOOK_SECONDS)
            finally:
                await self.hand_back()
                await close_connections()
                pulse.cancel()
                self.last |= handing_back.is_set()

    def retire(self) -> None:
        """Finishes the runs in hand, and takes no more."""
        self.last = True

    async def claim_some(self) -> list[jobs.Lease]:
        leases: list[jobs.Lease] = []
        try:
            await in_database(self.claim_into, leases)
        except Exception:
            # The runs in hand go on, and the next look may fare better.
            logger.exception("Waiting jobs could not be claimed.")
            await asyncio.sleep(1)
        return leases

    def claim_into(self, leases: list[jobs.Lease]) -> None:
        if time.monotonic() < self.next_look or not jobs.first_waiting():
            return
        machine, now = Machine(self.machine_name, queue_configuration()), time.monotonic()
        process = machine.process_name(os.getpid())
        queue = jobs.startable(machine.configuration) if len(machine.held()) < machine.capacity else []
        self.next_look = 0 if queue else now + HELD_BACK_SECONDS
        self.waiting_since = {job.pk: self.waiting_since.get(job.pk, now) for job in queue}
        overdue = any(now - since > OVERDUE_SECONDS for since in self.waiting_since.values())
        candidates, count = machine.portion(process, queue, overdue=overdue)
        for job in candidates:
            if len(leases) < count and (lease := machine.claim(job, process)):
                leases.append(lease)

    def start(self, lease: jobs.Lease, keeper: LeaseKeeper) -> None:
        logger.info("Process %d takes up the job “%s”.", os.getpid(), lease)
        run = asyncio.create_task(execute(lease, keeper), name=str(lease))
        self.runs.add(run)
        run.add_done_callback(self.ended)

    def ended(self, run: asyncio.Task[None]) -> None:
        self.runs.discard(run)
        self.next_look = 0
        if not run.cancelled() and (error := run.exception()):
            logger.error("The job “%s” could not store its end, and is taken up again: %s", run.get_name(), error)

    async def hand_back(self) -> None:
        # A task that is cancelled before its first step never runs, and would keep its lease.
        await asyncio.sleep(0)
        for run in self.runs:
            run.cancel()
        await asyncio.gather(*self.runs, return_exceptions=True)


async def prove_life() -> None:
    """If the loop stands still, the process prints where and exits."""
    try:
        while True:
            faulthandler.dump_traceback_later(BLOCKED_SECONDS, exit=True)
            await asyncio.sleep(BLOCKED_SECONDS / 10)
    finally:
        faulthandler.cancel_dump_traceback_later()
