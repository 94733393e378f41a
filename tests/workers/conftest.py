import pytest

from research.models import Job, Query


@pytest.fixture
def queue(user):
    """Adds a waiting job. Keywords are its fields."""

    def add(owner=None, **fields):
        return Job.objects.create(query=Query.objects.create(owner=owner or user, question="Why?"), **fields)

    return add
