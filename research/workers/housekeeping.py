"""The hourly chore. It removes nothing that a report, its passages, its replay or a resumable run needs."""

import asyncio
from contextlib import closing
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone
from django_q.models import Task

from research.db.database import empty_write_ahead_log
from research.db.scratch import remove_abandoned_scratch
from research.library.readings import HAS_REST
from research.messages import msg
from research.models import Call, Document, Job, Notification, Pace, Query, Source, Status, Step, Worker
from research.runs import jobs, loans
from research.workers import indexing

LOGS_KEPT = timedelta(days=30)
NOTIFICATIONS_KEPT = timedelta(days=90)
REVIEW_PATIENCE = timedelta(days=7)
LEFTOVERS_KEPT = timedelta(days=1)
MAX_LOG_BYTES = 10 * 2**20
# Rows a transaction, so that running jobs never wait long to write.
BATCH = 200


async def keep_house(subject: str) -> None:
    """On a thread and a connection of its own, so that the runs in this process can write meanwhile."""

    def tidy_and_close() -> None:
        with closing(connection):
            tidy()

    await asyncio.to_thread(tidy_and_close)


def tidy() -> None:
    indexing.catch_up()
    end_unanswered_reviews()
    remove_leftovers()
    set_log_aside()
    prune_logs()
    remove_abandoned_scratch()
    empty_write_ahead_log(patience=5)


def end_unanswered_reviews() -> None:
    waiting = Query.objects.filter(status=Status.WAITING).annotate(asked=Max("events__created"))
    for query_id in list(waiting.filter(asked__lt=timezone.now() - REVIEW_PATIENCE).values_list("pk", flat=True)):
        with transaction.atomic():
            query = jobs.lock_query(query_id)
            if query and query.status == Status.WAITING:
                message = msg(
                    "Nobody reviewed the plan within %(days)s days. Retry the run to review it.",
                    days=REVIEW_PATIENCE.days,
                )
                jobs.end_unheld(query, Status.CANCELLED, "ReviewExpired", message)


def remove_leftovers() -> None:
    before = timezone.now() - LEFTOVERS_KEPT
    Worker.objects.filter(seen__lt=before).delete()
    Pace.objects.filter(next_turn__lt=before).delete()
    Notification.objects.filter(created__lt=timezone.now() - NOTIFICATIONS_KEPT).delete()
    Task.objects.filter(stopped__lt=timezone.now() - LOGS_KEPT).delete()
    # Files of a submission that was cut off before it became a query.
    Document.objects.filter(in_library=False, queries=None, created__lt=before).only("pk").delete()
    # A follow-up that was under way may have stored borrowed text after its lender was deleted.
    loans.forget_deleted()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    # Django's database cache has no call for this, and by itself drops expired rows only once it is full.
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM portal_cache WHERE expires < %s", [before])


def set_log_aside() -> None:
    file = settings.LOG_FILE
    if file.exists() and file.stat().st_size > MAX_LOG_BYTES:
        file.replace(file.with_suffix(".log.1"))


def prune_logs() -> None:
    before = timezone.now() - LOGS_KEPT
    for calls in batches(Call.objects.filter(created__lt=before).exclude(messages=[], reply="")):
        calls.update(messages=[], reply="")
    # Steps hold every page that was read. Once there is a report, only reading the rest resumes from them.
    finished = Query.objects.filter(pk__in=Step.objects.values("query"), report__isnull=False, finished__lt=before)
    idle = finished.exclude(Exists(Job.objects.filter(query=OuterRef("pk")))).exclude(pk__in=finished.filter(HAS_REST))
    for steps in batches(Step.objects.filter(query__in=idle, created__lt=before)):
        steps.delete()
    for pages in batches(Source.objects.filter(kept_until__lt=timezone.localdate())):
        pages.update(content=None, kept_until=None)


def batches(rows: QuerySet[Any]) -> list[QuerySet[Any]]:
    keys = list(rows.values_list("pk", flat=True))
    return [rows.model.objects.filter(pk__in=keys[start : start + BATCH]) for start in range(0, len(keys), BATCH)]
