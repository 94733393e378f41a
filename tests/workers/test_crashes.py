"""Real `worker` processes, killed in the middle of real runs."""

import os
import signal
from collections import Counter

import pytest
from django.db import connection, transaction
from django.db.models.functions import Now

from research.flow.options import Options
from research.models import Job, Query, Status
from research.runs import jobs
from research.runs.submit import Submission, submit
from research.workers import health
from tests.doubles.gate import Gate
from tests.doubles.pages import QUESTION
from tests.doubles.portal import Portal, is_alive, wait_until

pytestmark = pytest.mark.lengthy


@pytest.fixture
def workers(transactional_db, web, model):
    with Portal.on_test_database("worker", RESEARCH_WORKERS=2) as portal:
        yield portal


@pytest.fixture
def start(user):
    return lambda question=QUESTION: submit(Submission(user, question, Options(depth="quick"), fresh=True)).query


def holder(query):
    return int(Job.objects.get(query=query).worker.rpartition("/")[2])


def ended(query, seconds=30):
    return wait_until(lambda: (now := Query.objects.get(pk=query.pk)).ended and now, seconds)


def assert_done_once(query):
    query = ended(query)
    assert (query.status, query.error) == (Status.DONE, "")
    events = list(query.events.values_list("sequence", "type"))
    assert [sequence for sequence, _ in events] == list(range(1, query.sequence + 1))
    types = Counter(type for _, type in events)
    assert (types["workflow:start"], types["plan"], types["workflow:end"]) == (1, 1, 1)


def test_runs_outlive_kills_and_a_run_that_kills_its_worker_is_given_up(workers, start, web, model):
    gate, query = Gate(web), start()
    gate.wait_for_visit(1)
    os.kill(holder(query), signal.SIGKILL)
    gate.wait_for_visit(2, seconds=10)
    gate.open()
    assert_done_once(query)
    assert len(model.prompts("plan")) == 1

    # One of the idle processes holds the queue's lock.
    for process in workers.processes()[1:]:
        process.kill()
    assert_done_once(start())

    def kill_the_caller(request):
        os.kill(holder(Query.objects.get(question__endswith="Poison?")), signal.SIGKILL)
        connection.close()
        return web.search("")

    web.add("/search", kill_the_caller)
    poisoned = ended(start(f"{QUESTION} Poison?"))
    assert poisoned.status == Status.FAILED
    assert f"died {jobs.MAX_CRASHES} times" in poisoned.error


def test_a_paused_worker_cannot_write_after_another_took_over(workers, start, web):
    gate, query = Gate(web), start()
    gate.wait_for_visit(1)
    paused = pause_between_transactions(holder(query))
    Job.objects.update(lease_until=Now() - jobs.LEASE)
    gate.wait_for_visit(2)
    gate.open()
    assert_done_once(query)
    before = (query.events.count(), query.steps.count(), query.versions.count())
    os.kill(paused, signal.SIGCONT)
    assert workers.stop() == 0
    assert (query.events.count(), query.steps.count(), query.versions.count()) == before


def pause_between_transactions(pid):
    """SQLite has one write lock, and a process that is paused with it stops everyone."""
    with transaction.atomic():
        list(Query.objects.select_for_update())
        list(Job.objects.select_for_update())
        os.kill(pid, signal.SIGSTOP)
    return pid


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_when_the_parent_goes_runs_are_handed_back_and_no_process_is_left(workers, start, web, work, number):
    gate, query = Gate(web), start()
    gate.wait_for_visit(1)
    assert health.workers_alive()
    family = workers.processes()
    workers.process.send_signal(number)
    wait_until(lambda: not any(map(is_alive, family)), 6)
    assert (health.queue_place(query), Job.objects.get().crashes) == (1, 0)
    gate.open()
    work()
    assert_done_once(query)
