"""One real `serve` and one browser for all of these tests, with a scripted model and a small web."""

import os
import threading

import pytest

from tests.doubles.analyst import Analyst
from tests.doubles.browser import HOW_TO_GET, chromium, create_first_account, find_chromium
from tests.doubles.model import ModelServer
from tests.doubles.pages import PAGES
from tests.doubles.portal import Portal, free_port
from tests.doubles.search import Web
from tests.doubles.speech import SpeechServer

PATIENCE_MS = 20_000


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop on this thread, so it must end before other modules' tests begin."""
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW_TO_GET)
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Under a sub-path, so that an address which a page spells out for itself fails here."""
    analyst, port = Analyst(), free_port()
    with Web(dict(PAGES)) as web, ModelServer(analyst) as model, SpeechServer() as speech:
        settings = {
            "PORTAL_URL": f"http://127.0.0.1:{port}/research",
            "PORTAL_SIGNUP": "open",
            "OPENAI_BASE_URL": model.base_url,
            "RESEARCH_MODEL": "scripted",
            "SPEECH_BASE_URL": speech.base_url,
            "RESEARCH_SEARCH": "searxng",
            "SEARXNG_URL": web.url,
            "RESEARCH_ALLOW_PRIVATE": "127.0.0.1",
        }
        with Portal(tmp_path_factory.mktemp("portal"), port=port, **settings) as portal:
            portal.analyst, portal.web, portal.front = analyst, web, settings["PORTAL_URL"] + "/"
            with browser.new_context() as context:
                create_first_account(context.new_page(), portal.setup_link)
                portal.signed_in = context.storage_state()
            yield portal
            assert "Traceback" not in portal.output


@pytest.fixture
def analyst(site):
    site.analyst.scripts.clear()
    site.analyst.asked.clear()
    return site.analyst


@pytest.fixture
def hold(analyst):
    """`release = hold("summary")` keeps the model from answering that task until `release()`."""
    gates = []

    def hold(task):
        gates.append(gate := threading.Event())
        analyst.on(task, lambda prompt: gate.wait(60) and None)
        return gate.set

    yield hold
    for gate in gates:
        gate.set()


@pytest.fixture
def visit(browser, site):
    """Opens a page in a new browser profile. An error in a script, or anything that the CSP blocks, fails the test."""
    contexts, faults = [], []

    def visit(address="", signed_in=True, **options):
        context = browser.new_context(
            base_url=site.front, storage_state=site.signed_in if signed_in else None, **options
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(address or site.front)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
