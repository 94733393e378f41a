import pytest
from django.db import transaction

from research.models import Query, Status
from research.runs import jobs
from research.runs.events import append_event


@pytest.fixture
def running(transactional_db, user):
    """A run that the test moves on by hand."""
    return Query.objects.create(owner=user, question="Why?", status=Status.RUNNING)


@pytest.fixture
def tell(running):
    @transaction.atomic
    def add(count=1):
        query = jobs.lock_query(running.pk)
        for _ in range(count):
            append_event(query, "log", message="A line")

    return add
