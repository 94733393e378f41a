"""django-q2's pusher, workers and monitor.

Its own guard replaces a dead process but keeps the queues, whose lock that process may have held. The supervisor
replaces the whole cluster instead, and lets the workers that have runs in hand finish them.
"""

import multiprocessing
import time
from multiprocessing.process import BaseProcess
from typing import Any

from django.db import Error, connection
from django.db.models import Manager
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.models import OrmQ
from django_q.monitor import monitor
from django_q.pusher import pusher
from django_q.queues import Queue
from django_q.worker import worker

from research.db.database import patiently
from research.db.statements import rows
from research.workers import processes

# Asked twenty times a second, before django-q2's own and slower query.
FIRST_TASK = 'SELECT id FROM django_q_ormq WHERE "key" = %s AND "lock" < %s LIMIT 1'


class Broker(ORM):  # type: ignore[misc]
    """Keeps its connection, where django-q2's would open one for every poll, and outlasts a database restart."""

    @staticmethod
    def get_connection(list_key: str | None = None) -> Manager[Any]:
        manager: Manager[Any] = OrmQ.objects
        return manager

    def dequeue(self) -> object:
        try:
            if rows(FIRST_TASK, [self.list_key, connection.ops.adapt_datetimefield_value(timezone.now())]):
                return super().dequeue()
            time.sleep(Conf.POLL)
            return None
        except Error:
            connection.close()
            time.sleep(0.5)
            return None

    def acknowledge(self, task_id: int) -> None:
        patiently(lambda: self.delete(task_id))


class Cluster:
    def __init__(self, size: int) -> None:
        context, broker = multiprocessing.get_context("fork"), Broker(Conf.CLUSTER_NAME)
        tasks, results = Queue(maxsize=Conf.QUEUE_LIMIT), Queue()
        self.workers = [
            processes.fork("worker", worker, tasks, results, context.Value("f", -1), Conf.TIMEOUT) for _ in range(size)
        ]
        self.helpers = [
            processes.fork("monitor", monitor, results, broker),
            processes.fork("pusher", pusher, tasks, context.Event(), broker),
        ]

    @property
    def members(self) -> list[BaseProcess]:
        return [*self.workers, *self.helpers]
