import gc
import io
import ipaddress
import socket

import pytest
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.management import create_contenttypes
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.db.models.signals import post_migrate
from django.test import Client
from django.utils import translation

from portal.accounts.tokens import create_token
from research.llm.locality import SERVERS
from tests.doubles.analyst import Analyst
from tests.doubles.api import Api
from tests.doubles.model import ModelServer
from tests.doubles.pages import PAGES
from tests.doubles.search import Web
from tests.doubles.speech import SpeechServer


def pytest_configure():
    """As `deertrail` itself does."""
    gc.set_threshold(20_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def _in_english():
    """A request leaves its language active in the test's thread."""
    translation.deactivate()


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    """An unplanned call to anything but loopback fails the test, as does one to the developer's own model server."""
    connect = socket.socket.connect

    def guarded(self, address):
        local = self.family == socket.AF_UNIX or address[0] == "localhost"
        if not (local or ipaddress.ip_address(address[0]).is_loopback):
            pytest.fail(f"A test tried to reach {address}.")
        if self.family != socket.AF_UNIX and address[1] in SERVERS:
            pytest.fail(f"A test tried to reach {address}, a model server's port.")
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each test process has a data folder of its own, and the real commands look for SQLite's usual file name there."""
    if connection.vendor != "sqlite":
        request.getfixturevalue("django_db_modify_db_settings_parallel_suffix")


@pytest.fixture(scope="session", autouse=True)
def _no_permission_rows():
    """Making them again after every test took a fifth of the suite's time. `grant` makes those you need."""
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)


@pytest.fixture(autouse=True)
def _no_remembered_content_types():
    """Their rows are made when first needed, and go with the test."""
    ContentType.objects.clear_cache()


@pytest.fixture
def grant(db):
    """`grant(user, "view", Query)`"""

    def add(user, action, model):
        codename, kind = f"{action}_{model._meta.model_name}", ContentType.objects.get_for_model(model)
        user.user_permissions.add(Permission.objects.get_or_create(codename=codename, content_type=kind)[0])

    return add


@pytest.fixture
def configure(settings):
    """Sets the product's settings as if from the environment. `settings.RESEARCH` then holds them for subprocesses."""

    def add(**values):
        settings.RESEARCH = {**settings.RESEARCH, **{name: str(value) for name, value in values.items()}}

    return add


@pytest.fixture
def web(configure):
    with Web(dict(PAGES)) as server:
        configure(RESEARCH_SEARCH="searxng", SEARXNG_URL=server.url, RESEARCH_ALLOW_PRIVATE="127.0.0.1")
        yield server


@pytest.fixture
def model(configure):
    """A capable model. Script a task with `model.on("plan", reply)`; `model.prompts("plan")` are its prompts."""
    analyst = Analyst()
    with ModelServer(analyst) as server:
        configure(OPENAI_BASE_URL=server.base_url, OPENAI_API_KEY="sk-test-secret", RESEARCH_MODEL="gpt-5.4-mini")
        analyst.server = server
        yield analyst


@pytest.fixture
def user(django_user_model):
    return django_user_model.objects.create_user("owner", "owner@example.org", "a long password")


@pytest.fixture
def work(transactional_db):
    """Carries out every queued job in this process, as a worker would."""
    from research.runs import jobs
    from research.workers.inline import run_inline

    def drain():
        while job := jobs.waiting().first():
            run_inline(job)

    return drain


@pytest.fixture
def ask(work, user):
    """Submits a question, runs it and returns its query. Keywords are the run's options."""
    from research.flow.options import Options
    from research.library.documents import Upload
    from research.runs.submit import Submission, submit

    def run(question, *, files=None, owner=None, parent=None, fresh=False, **options):
        uploads = [Upload(name, len(data), lambda data=data: data) for name, data in (files or {}).items()]
        submission = Submission(owner or user, question, Options(**options), uploads, parent=parent, fresh=fresh)
        query = submit(submission).query
        work()
        query.refresh_from_db()
        return query

    return run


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
def speech(configure):
    with SpeechServer() as server:
        configure(SPEECH_BASE_URL=server.base_url)
        yield server


@pytest.fixture
def api_of():
    """`api_of(user)("POST", "queries", body)`. None is someone who is signed out."""

    def connect(user):
        client = Client(headers={"Authorization": f"Bearer {create_token(user, 'tests')}"} if user else {})

        def send(method, path, body="", **headers):
            data = client._encode_json(body, "application/json")
            return client.generic(method, f"/api/v1/{path}", data, headers=headers)

        return send

    return connect


@pytest.fixture
def command():
    def run(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
        return out.getvalue()

    return run
