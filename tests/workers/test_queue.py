from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from research.models import Job, Query, Setting, Status, Worker
from research.runs import jobs
from research.workers import health
from research.workers.machine import Machine, queue_configuration

pytestmark = pytest.mark.django_db
ONE, TWO = "here:1/11", "here:1/12"


@pytest.fixture
def machine(configure, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    configure(RESEARCH_WORKERS=8, RESEARCH_USER_CONCURRENCY=50)
    return Machine("here:1", queue_configuration())


def take_portion(machine, process, overdue=False):
    candidates, count = machine.portion(process, jobs.startable(machine.configuration), overdue=overdue)
    return [machine.claim(job, process).job_id for job in candidates[:count]]


def test_processes_share_a_burst_evenly_and_stop_at_the_machines_capacity(machine, queue):
    waiting = [queue() for _ in range(11)]
    assert [len(take_portion(machine, process)) for process in (ONE, ONE, TWO, TWO)] == [4, 0, 4, 0]
    assert machine.claim(waiting[-1], ONE) is None
    assert health.queue_place(waiting[-1].query) == 3
    assert health.queue_place(waiting[0].query) is None


def test_a_job_is_left_for_the_idle_process_until_it_is_overdue(machine, queue):
    queue()
    take_portion(machine, ONE)
    second = queue()
    assert take_portion(machine, ONE) == []
    assert take_portion(machine, ONE, overdue=True) == [second.pk]


def test_a_job_that_keeps_crashing_runs_alone_until_it_makes_progress(machine, queue):
    suspect, other = queue(crashes=2), queue()
    assert take_portion(machine, ONE) == [suspect.pk]
    assert take_portion(machine, ONE, overdue=True) == []
    Job.objects.update(crashes=0)
    assert take_portion(machine, ONE, overdue=True) == [other.pk]


def test_one_process_runs_dry_for_a_suspect_while_the_other_goes_on(machine, queue):
    first, _ = queue(), queue()
    take_portion(machine, ONE), take_portion(machine, TWO)
    suspect, later = queue(crashes=2), queue()
    assert take_portion(machine, ONE, overdue=True) == []
    assert take_portion(machine, TWO) == [later.pk]
    first.delete()
    assert take_portion(machine, ONE) == [suspect.pk]


def test_one_user_cannot_fill_every_worker(machine, configure, queue, django_user_model):
    configure(RESEARCH_USER_CONCURRENCY=2)
    machine = Machine(machine.name, queue_configuration())
    greedy = [queue() for _ in range(9)]
    colleague = queue(django_user_model.objects.create_user("colleague"))
    assert take_portion(machine, ONE, overdue=True) == [greedy[0].pk, greedy[1].pk, colleague.pk]
    assert machine.claim(greedy[2], TWO) is None


def test_wake_ups_do_not_pile_up_while_no_worker_runs():
    for _ in range(20):
        jobs.wake_workers()
    assert OrmQ.objects.count() == jobs.MAX_WAKE_UPS


def test_a_wrong_saved_setting_does_not_stop_the_queue():
    Setting.objects.create(name="RESEARCH_WORKERS", value="many")
    assert queue_configuration().workers == 8


def test_the_overview_counts_the_queue_live_workers_and_recent_failures(machine, queue, user):
    now = timezone.now()
    Worker.objects.create(name="gone", capacity=4, seen=now - timedelta(minutes=1))
    assert not health.workers_alive()
    Worker.objects.create(name="here", capacity=8, seen=now)
    machine.claim(queue(), ONE), queue(), queue()
    recent = Query.objects.create(owner=user, status=Status.FAILED, finished=now)
    Query.objects.create(owner=user, status=Status.FAILED, finished=now - timedelta(days=2))
    state = health.overview()
    assert health.workers_alive()
    assert (state.queued, state.running, state.capacity, state.failures) == (2, 1, 8, [recent])
    # A supervisor may be late with its sign of life while its workers renew their leases.
    Worker.objects.all().delete()
    assert health.workers_alive()
