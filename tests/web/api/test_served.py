"""Against the real `serve`, under a sub-path: the manual's examples, a browser, and generated requests."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

from tests.doubles.analyst import Analyst
from tests.doubles.model import ModelServer
from tests.doubles.pages import PAGES
from tests.doubles.portal import Portal, free_port
from tests.doubles.search import Web

pytestmark = pytest.mark.lengthy

DOCS = Path(__file__).parents[3] / "docs"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The second user's runs never start, so that what is sent in their name costs no time.
ACCOUNTS = """
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from portal.accounts.tokens import create_token
from research.models import Quota

owner, idle, client = User.objects.create_user("owner"), User.objects.create_user("idle"), Client()
Quota.objects.create(user=idle, concurrency=0, daily_runs=10**6)
client.force_login(owner)
cookie = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
print(create_token(owner, "tests"), cookie, create_token(idle, "tests"))
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The real `serve` under a sub-path, with a model, a web and the user "owner"."""
    port, analyst = free_port(), Analyst()
    url = f"http://127.0.0.1:{port}/research"
    with Web(dict(PAGES)) as web, ModelServer(analyst) as model:
        analyst.server = model
        settings = {
            "PORTAL_URL": url,
            "RESEARCH_SEARCH": "searxng",
            "SEARXNG_URL": web.url,
            "RESEARCH_ALLOW_PRIVATE": "127.0.0.1",
            "OPENAI_BASE_URL": model.base_url,
            "RESEARCH_MODEL": "gpt-5.4-mini",
        }
        with Portal(tmp_path_factory.mktemp("served"), port=port, **settings) as portal:
            made = portal.manage("shell", "--verbosity=0", "--command", ACCOUNTS)
            assert made.returncode == 0, made.stderr
            token, session, idle_token = made.stdout.split()
            yield SimpleNamespace(
                portal=portal, url=url, token=token, session=session, idle_token=idle_token, model=analyst
            )


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)


@pytest.fixture
def address(served, monkeypatch):
    for name, value in {"PORTAL": served.url, "TOKEN": served.token, "NO_PROXY": "*", "no_proxy": "*"}.items():
        monkeypatch.setenv(name, value)


@pytest.mark.skipif(not shutil.which("curl"), reason="Install curl.")
def test_the_shell_examples_work(address):
    [example] = examples("api.md", "sh")
    assert '"status": "' in subprocess.run(["sh", "-c", example], capture_output=True, text=True, check=True).stdout


def test_the_python_examples_work(address, served, capsys):
    names = {}
    for example in examples("api.md", "python"):
        exec(example, names)

    assert "supported The Marrow Bay tidal station makes 240 megawatts" in capsys.readouterr().out
    assert names["permalink"].startswith(f"{served.url}/shared/")
    assert httpx2.get(names["permalink"]).status_code == 404
    assert names["api"].get(f"/queries/{names['reviewed']}").status_code == 404
    manual = (DOCS / "api.md").read_text()
    assert not {event["type"] for event in names["events"] if f"`{event['type']}`" not in manual}


@pytest.fixture
def page(served):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Chromium, as with `apt install chromium`.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--no-first-run"])
        page = browser.new_page()
        name, value = served.session.split("=")
        page.context.add_cookies([{"name": name, "value": value, "url": f"{served.url}/"}])
        page.goto(f"{served.url}/")
        yield page
        browser.close()


def test_a_browsers_event_source_gets_the_report_and_reconnects_without_paying(page, served):
    question = "Who operates the Marrow Bay tidal station?"
    [example] = examples("migrating.md", "js")
    # Beside the manual's client runs one that never closes, so the browser itself connects again.
    frames, careless = page.evaluate(
        """(question) => new Promise((resolve) => {
            const frames = [], careless = [], show = (frame) => frames.push(frame);
            EXAMPLE
            const other = new EventSource(source.url);
            other.onmessage = ({ data }) => careless.push(JSON.parse(data));
            other.onerror = () => other.readyState === EventSource.CLOSED && resolve([frames, careless]);
            setTimeout(() => resolve([frames, "still connecting"]), 60000);
        })""".replace("EXAMPLE", example),
        question,
    )

    assert frames[-1]["type"] == "result"
    assert "Northfirth Energy" in frames[-1]["report"]
    assert careless == frames
    assert served.portal.api("queries?search=operates", served.token)["count"] == 1
    assert page.goto(f"{served.url}/api/run?query=Why").status == 403


def cancelled_query(served):
    id = served.portal.api("queries", served.idle_token, {"question": "Why?"})["id"]
    return served.portal.api(f"queries/{id}/cancel", served.idle_token, {})["id"]


def test_generated_requests_find_no_server_error_and_answers_match_the_document(address, served):
    import schemathesis
    from hypothesis import HealthCheck, Phase, given, settings
    from hypothesis import strategies as st
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi.checks import response_schema_conformance

    schema = schemathesis.openapi.from_url(f"{served.url}/api/v1/openapi.json")
    headers = {"Authorization": f"Bearer {served.idle_token}"}
    statuses = set()
    shared = cancelled_query(served)
    for operation in (result.ok() for result in schema.get_all_operations()):
        # One would delete the shared query, and the other follow it for ever once it has been retried.
        apart = operation.definition.raw["operationId"] in ("delete_query", "follow_run")
        id = cancelled_query(served) if apart else shared
        modes = [schemathesis.GenerationMode.POSITIVE]
        if operation.body or operation.query:
            modes.append(schemathesis.GenerationMode.NEGATIVE)

        @settings(
            max_examples=5 if len(modes) > 1 else 1,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.just(id), st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
        def attempt(id, case):
            if "/queries/" in case.path:
                case.path_parameters["id"] = id
            response = case.call(base_url=served.portal.url, headers=headers)
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
            statuses.add(response.status_code)

        attempt()
    assert {200, 202, 204, 409, 422} <= statuses
