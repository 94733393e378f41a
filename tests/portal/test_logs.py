import logging
import uuid
from contextvars import copy_context

import pytest

from portal.logs import logging_settings
from research.workers.current import current_query

QUERY = uuid.UUID("3f0c2a9e-5b1d-4c7a-9e2f-0a1b2c3d4e5f")


def line(message, error=None):
    options = logging_settings("", {"BRAVE_API_KEY": "BSAbrave123", "OPENAI_API_KEY": "x"}, "the-secret-key")
    formatter = options["formatters"]["plain"]
    record = logging.LogRecord("research", logging.ERROR, "", 0, message, (), error and (type(error), error, None))
    return formatter["()"](formatter["secrets"]).format(record)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Internal Server Error: /s/DPVIRgNRKuvh41a7hv67KN3_ox6AaEMQ/", "DPVIRg"),
        ("Forbidden: /accounts/password/reset/key/1-cq4xyz-0123456789abcdef0123456789abcdef/", "0123456789"),
        ("postgres://deer:hunter2@db/deertrail refused", "hunter2"),
        ("GET https://api.example.org/works?q=tides&api_key=abc123 failed", "abc123"),
        ("Authorization: Bearer dt_abc", "dt_abc"),
        ("the key BSAbrave123 was refused", "BSAbrave123"),
        ("Incorrect API key provided: sk-proj-abcdefgh12", "abcdefgh12"),
        ("signed with the-secret-key", "the-secret-key"),
    ],
)
def test_no_secret_reaches_a_log_in_a_message_or_a_traceback(text, secret):
    for logged in (line(text), line("It failed.", ValueError(text))):
        assert secret not in logged
        assert "***" in logged


def test_what_an_operator_needs_is_left_readable():
    text = f'/api/v1/queries/{QUERY}/export/pdf in File "/opt/research/a_module_with_a_long_name.py". Why? x=1'
    assert text in line(text)


def test_a_line_written_during_a_run_names_its_query():
    def during_run():
        current_query.set(QUERY)
        return line("Slow page.")

    assert f"[query {QUERY}]" in copy_context().run(during_run)
