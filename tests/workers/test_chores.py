from datetime import timedelta

import pytest
from django.utils import timezone

from research import chores
from research.config.configuration import load_configuration
from research.db.database import in_database
from research.errors import ResearchError
from research.models import Job
from research.runs import jobs
from research.workers.execute import CHORES

done = []


async def sweep(subject):
    done.append(subject)
    if subject == "broken":
        raise ResearchError("The broom broke.")
    if subject == "twice" and done.count(subject) == 1:
        await in_database(chores.ask_for, "sweep", subject)


@pytest.fixture(autouse=True)
def _sweeping(monkeypatch):
    done.clear()
    monkeypatch.setitem(CHORES, "sweep", f"{__name__}:sweep")


def test_a_chore_waits_once_until_it_is_due_and_is_done_again_if_asked_for_meanwhile(work):
    for subject in ("hall", "hall", "twice", "broken"):
        chores.ask_for("sweep", subject)
    chores.ask_for("sweep", "later", after=timedelta(hours=1))
    work()
    assert done == ["hall", "twice", "twice", "broken"]
    assert list(Job.objects.values_list("subject", "error")) == [("broken", "The broom broke."), ("later", "")]
    chores.ask_for("sweep", "broken")
    assert jobs.waiting().get().subject == "broken"


def test_chores_leave_room_for_runs_and_outlive_their_worker(db):
    configuration = load_configuration()
    for number in range(jobs.CHORES_AT_ONCE + 1):
        chores.ask_for("sweep", str(number))
    assert all(jobs.claim(job, "gone", configuration) for job in jobs.startable(configuration))
    assert jobs.claim(jobs.waiting().get(), "gone", configuration) is None
    jobs.running().update(lease_until=timezone.now() - timedelta(seconds=1))
    jobs.recover_expired()
    assert jobs.waiting().count() == jobs.CHORES_AT_ONCE + 1
