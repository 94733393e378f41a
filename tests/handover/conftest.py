import io

import pytest
from django.core.management import call_command
from django.test import Client

from portal.accounts.tokens import create_token
from tests.doubles.speech import SpeechServer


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
