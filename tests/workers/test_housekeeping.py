import subprocess
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.dispatch import Signal
from django.utils import timezone

from research.models import Call, Document, Event, Job, Query, Status, Step
from research.runs import control
from research.runs.results import result_of
from research.workers import housekeeping, supervisor
from tests.doubles.pages import QUESTION

pytestmark = pytest.mark.django_db(transaction=True)


def age(days):
    then = timezone.now() - timedelta(days=days)
    for model in (Call, Document, Event, Step):
        model.objects.update(created=then)
    Query.objects.filter(finished__isnull=False).update(finished=then)


def test_pruning_leaves_a_report_its_passages_and_its_replay(ask, web, model):
    query = ask(QUESTION, depth="quick", web=True, files={"notes.txt": b"Marrow Bay makes tidal power."})

    def lasting():
        events = [*query.events.values("sequence", "type", "data")]
        return result_of(query), events, [*query.sources.values()], query.documents.count()

    before = lasting()
    age(days=29)
    housekeeping.tidy()
    assert query.steps.exists()
    assert query.calls.exclude(reply="").exists()
    age(days=31)
    housekeeping.tidy()
    assert not query.steps.exists()
    assert [*query.calls.values_list("messages", "reply")] == [([], "")] * query.call_count
    assert lasting() == before


def test_a_review_that_nobody_answers_ends_and_can_still_be_resumed(ask, work, web, model):
    query = ask(QUESTION, depth="quick", review=True)
    age(days=6)
    housekeeping.tidy()
    assert Query.objects.get().status == Status.WAITING
    age(days=8)
    housekeeping.tidy()
    query.refresh_from_db()
    assert (query.status, "within 7 days" in query.error) == (Status.CANCELLED, True)
    age(days=400)
    housekeeping.tidy()
    control.retry(query)
    work()
    assert Query.objects.get().status == Status.WAITING
    assert len(model.prompts("plan")) == 1


def test_expired_cache_rows_and_files_that_nothing_holds_are_removed(user):
    cache.clear()
    cache.set("old", 1, timeout=-3 * 24 * 3600)
    cache.set("current", 1)
    for name, in_library in (("stray", False), ("kept", True)):
        Document.objects.create(owner=user, name=name, size=1, data=b"x", in_library=in_library)
    age(days=2)
    housekeeping.tidy()
    assert [document.name for document in Document.objects.all()] == ["kept"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM portal_cache")
        assert cursor.fetchall() == [(cache.make_key("current"),)]


def test_it_is_a_chore_each_hour_which_a_busy_process_can_take(work, user, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *handler: None)
    monkeypatch.setattr(supervisor, "FIRST_TIDY_SECONDS", 0)
    monkeypatch.setattr(supervisor, "connection_created", Signal())
    Document.objects.create(owner=user, name="left over", size=0, created=timezone.now() - timedelta(days=2))
    parent = supervisor.Supervisor()
    parent.run_schedules()
    work()
    assert not Document.objects.exists()
    parent.run_schedules()
    assert not Job.objects.exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite keeps its files in the data folder.")
def test_deleted_research_leaves_no_trace_in_the_databases_files(user, settings):
    def stored():
        # From another process: closing one of these files here would drop this process's SQLite locks.
        files = list(settings.DATA_DIR.glob("deertrail.sqlite3*"))
        return subprocess.run(["grep", "-q", "zanzibar", *files]).returncode == 0

    query = Query.objects.create(owner=user, question="Who leaked the zanzibar plan?")
    assert stored()
    control.delete(query)
    assert not stored()
    Document.objects.create(owner=user, name="plan", size=8, data=b"zanzibar").delete()
    assert stored()
    housekeeping.tidy()
    assert not stored()
