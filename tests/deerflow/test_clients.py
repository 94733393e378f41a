"""Go DeerFlow's routes."""

import json
from datetime import datetime

import pytest
from asgiref.sync import async_to_sync
from django.test import Client
from lxml import html

from research.db.database import close_database
from research.deerflow.clients import join_or_submit
from research.models import Podcast, Query, Quota, Report
from research.runs import control
from research.runs.publish import add_version
from tests.doubles.pages import QUESTION

pytestmark = pytest.mark.django_db(transaction=True)


@async_to_sync
async def frames_of(response):
    """Pairs of id and data."""
    try:
        text = b"".join([part async for part in response]).decode() if response.streaming else response.text
    finally:
        await close_database()
    frames = [frame.split("\n") for frame in text.split("\n\n") if frame and not frame.startswith(":")]
    return [(id.removeprefix("id: "), json.loads(data.removeprefix("data: "))) for id, data in frames]


def run(client, last_seen=None, question=QUESTION, **headers):
    headers |= {"Last-Event-ID": last_seen} if last_seen else {}
    return client.get("/api/run", {"query": question}, headers=headers)


def test_asking_again_during_or_after_a_run_pays_once(api, web, model, work):
    first, second = run(api), api.post("/api/run", {"query": QUESTION.upper()})
    work()
    frames = frames_of(first)
    kinds = [data["type"] for _, data in frames]

    assert (set(kinds[:-1]), kinds[-1]) == ({"update", "log"}, "result")
    assert "240 megawatts" in frames[-1][1]["report"]
    assert frames[-1][1]["podcast_script"] == ""
    assert frames_of(second) == frames_of(run(api)) == frames
    assert frames_of(run(api, frames[3][0])) == frames[4:]
    assert run(api, frames[-1][0]).status_code == 204
    assert Query.objects.count() == 1


def test_reconnecting_to_a_run_that_failed_or_is_gone_starts_none(api, strangers_api):
    response, query = run(api), Query.objects.get()
    control.cancel(query)
    (first, _), (last, error) = frames_of(response)

    assert error == {"type": "error", "message": "The run was cancelled. Its finished steps are kept."}
    assert frames_of(run(api, first)) == [(last, error)]
    assert run(strangers_api, first).status_code == 204
    control.delete(query)
    assert [run(api, id).status_code for id in (first, last, "nonsense")] == [204] * 3
    assert not Query.objects.exists()


def test_asking_never_waits_for_another_asker_while_it_holds_the_database(transactional_db, user, monkeypatch):
    monkeypatch.setattr("research.runs.submit.ADMITTING", None)
    assert join_or_submit(user, "Why?").status == "queued"


def test_refusals(api, user, client):
    assert api.get("/api/run").status_code == run(api, question=" ").status_code == 400
    assert api.head("/api/run?query=Why").status_code == 405
    assert run(client).status_code == client.get("/api/history").status_code == 401
    assert run(client, Authorization="Bearer wrong").status_code == 401
    Quota.objects.create(user=user, daily_runs=0)
    [(_, error)] = frames_of(run(api))
    assert (error["type"], "daily limit" in error["message"]) == ("error", True)
    assert not Query.objects.exists()


def test_a_login_counts_only_from_our_own_scripts(user):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(user)
    foreign = [
        {},
        {"Sec-Fetch-Site": "cross-site", "Referer": "http://testserver/"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "none", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-origin", "Sec-Fetch-Dest": "document"},
        {"Origin": "null"},
        {"Origin": "http://testserver:3000", "Referer": "http://testserver/"},
        {"Referer": "http://testserver.elsewhere.example/"},
        {"Referer": "http://testserver/", "Accept": "text/html"},
        {"Authorization": "Basic abc"},
    ]
    assert [run(browser, **headers).status_code for headers in foreign] == [403] * len(foreign)
    assert not Query.objects.exists()
    for headers in (
        {"Sec-Fetch-Site": "same-origin"},
        {"Origin": "http://testserver"},
        {"Referer": "http://testserver/a"},
    ):
        assert run(browser, **headers).status_code == 200


def test_history_lists_ones_own_reports_and_an_imported_one_is_replayed(api, user, stranger):
    def finished(owner, question, **options):
        query = Query.objects.create(owner=owner, question=question, status="done", options=options)
        add_version(query, Report(title="", data={}, html="<p>Stored</p>"))
        return query

    old, new = finished(user, "Old?", deerflow_folder="Old_"), finished(user, "New?")
    finished(stranger, "Theirs?")
    Query.objects.create(owner=user, question="Unfinished?")
    script = {"title": "<script>", "lines": [{"speaker": "Host 1", "content": '</div><img src="x">'}]}
    Podcast.objects.create(query=old, **script)
    history = api.get("/api/history").json()

    assert [(entry["query"], entry["dir_name"]) for entry in history] == [("New?", str(new.pk)), ("Old?", "Old_")]
    assert datetime.fromisoformat(history[1]["timestamp"]) == old.created
    result = frames_of(run(api, question="Old?"))[-1][1]
    page = html.fromstring(result["podcast_script"])
    assert result["report"] == "<p>Stored</p>"
    assert json.loads(page.get_element_by_id("podcastJsonData").text) == script
    assert not page.xpath("//script | //img")
