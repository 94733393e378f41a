import pytest
from django.db import transaction
from django.test import Client

from portal.accounts.tokens import create_token
from research.models import Query, Status
from research.runs import jobs
from research.runs.events import append_event


class Api(Client):
    """Sends JSON under /api/v1 with a user's token, and checks CSRF as a real server does."""

    def __init__(self, user):
        self.token = create_token(user, "tests")
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})

    def send(self, method, path, body="", **options):
        return self.generic(method, f"/api/v1/{path}", self._encode_json(body, "application/json"), **options)

    def ask(self, headers=None, **fields):
        return self.send("POST", "queries", fields, headers=headers)


@pytest.fixture
def api(user):
    return Api(user)


@pytest.fixture
def stranger(django_user_model):
    return django_user_model.objects.create_user("stranger")


@pytest.fixture
def strangers_api(stranger):
    return Api(stranger)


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
