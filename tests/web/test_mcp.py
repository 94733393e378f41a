"""Deertrail as an MCP server."""

import json
import subprocess
import sys

import jsonschema
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from portal.accounts.tokens import create_token
from research.models import Member, Query, Quota
from research.web.mcp import pages
from tests.doubles.library import add
from tests.doubles.pages import QUESTION
from tests.doubles.portal import ROOT, Portal
from tests.doubles.stored import store_report

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
LEASES = [
    {"name": "oak.txt", "text": "The rent is 900 euros a month. The tenant may keep pets."},
    {"name": "elm.txt", "text": "The rent is 750 euros a month."},
]


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


class Assistant:
    """Holds each result to its tool's schema, as strict clients do."""

    def __init__(self, user):
        headers = {"Authorization": f"Bearer {create_token(user, 'tests')}", "Accept": "application/json"}
        self.client = Client(enforce_csrf_checks=True, headers=headers)
        self.schemas = {tool["name"]: tool["outputSchema"] for tool in self.send("tools/list")["tools"]}

    def send(self, method, **params):
        return self.client.post("/mcp", request(method, **params), "application/json").json()["result"]

    def __call__(self, name, **arguments):
        result = self.send("tools/call", name=name, arguments=arguments)
        if result.get("isError"):
            return result["content"][0]["text"]
        jsonschema.Draft202012Validator(self.schemas[name]).validate(result["structuredContent"])
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        return result["structuredContent"]


@pytest.fixture
def call(user):
    return Assistant(user)


def test_a_run_gives_its_id_and_then_its_report_in_pages(call, work, web, model, api, monkeypatch):
    started = call("research", question=QUESTION, depth="quick", wait=0)
    assert started["status"] == "queued"
    work()
    monkeypatch.setattr(pages, "PAGE_CHARACTERS", 1200)
    first = call("get_report", id=started["id"])
    read = [call("get_report", id=started["id"], page=number + 1) for number in range(first["pages"])]
    assert len(read) > 1
    assert [bool(page.get("next")) for page in read[-2:]] == [True, False]
    claims = [claim for page in read for claim in page["claims"] if claim["kind"] != "note"]
    expected = api.send("GET", f"queries/{started['id']}").json()["claims"]
    assert [(c["text"], c["verdict"]) for c in claims] == [(c["text"], c["verdict"]) for c in expected]
    assert first["claims"][0]["citations"][0]["source"] == first["sources"][0]["number"]
    assert first["read"]
    assert call("get_report", id=started["id"], page=99)["next"].endswith(f"The last is {len(read)}.")
    assert call("research", question=QUESTION, depth="quick")["cached"]
    assert [item["id"] for item in call("list_history", search="tidal")["items"]] == [started["id"]]


def test_the_library_a_grid_and_a_check(call, work, model, api):
    api.post("/api/v1/files", {"files": [SimpleUploadedFile(one["name"], one["text"].encode()) for one in LEASES]})
    assert call("search_library", query="pets")["not_searched"] == 2
    grid = call("make_grid", columns=["May they keep pets?"], library=True, wait=0)
    check = call("check_text", text="The rent is 950 euros a month [oak.txt].", sources=LEASES[:1], wait=0)
    work()
    (found,) = call("search_library", query="pets")["items"]
    assert (found["name"], "keep pets" in found["excerpt"]) == ("oak.txt", True)
    cells = call("get_report", id=grid["id"])["cells"]
    assert {cell["file"]: cell["status"] for cell in cells} == {"oak.txt": "found", "elm.txt": "absent"}
    assert call("get_report", id=check["id"])["verdicts"] == {"unsupported": 1}


def test_a_sentence_keeps_its_subheading_and_none_fills_the_window(call, work):
    text = f"# Flats\n\n## Rents\n\n### Oak\n\nThe rent is 900 euros{', and so on' * 2000} [oak.txt]."
    check = call("check_text", text=text, sources=LEASES[:1], wait=0)
    work()
    page = call("get_report", id=check["id"])
    assert page["claims"][0]["section"] == "Rents › Oak"
    assert len(json.dumps(page)) < pages.PAGE_CHARACTERS


def test_a_watchs_rerun_has_its_changes(call, work, user, api):
    add(user, "oak.txt", before := LEASES[1]["text"])
    first = call("research", question="What is the rent?", library=True, wait=0)
    work()
    add(user, "oak.txt", after := before.replace("750", "800"))
    rerun = api.send("POST", f"queries/{first['id']}/watch/now").json()
    work()
    assert "changes" not in call("get_report", id=first["id"])
    changes = call("get_report", id=rerun["id"])["changes"]
    assert changes == [{"kind": "changed", "before": before, "after": after, "title": "oak.txt"}]


@pytest.mark.django_db
def test_access_quotas_and_bad_input_are_as_in_the_api(call, user, stranger):
    theirs = store_report(stranger)
    assert "not yours" in call("get_report", id=str(theirs.pk))
    assert call("list_history")["count"] == 0
    Member.objects.create(query=theirs, user=user)
    assert call("get_report", id=str(theirs.pk))["claims"]
    assert "depth: Input should be" in call("research", question=QUESTION, depth="bottomless")
    assert "no field “qestion”" in call("research", qestion=QUESTION)
    assert "empty" in call("research", question=" ")
    Quota.objects.create(user=user, daily_runs=0)
    assert "limit" in call("research", question=QUESTION)
    assert not user.queries.exists()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Authorization": ""}, 401), ({"Authorization": "Bearer dt_wrong"}, 401), ({"Origin": "http://else.test"}, 403)],
)
def test_only_a_token_lets_in(call, user, headers, status):
    call.client.force_login(user)
    assert call.client.post("/mcp", request("ping"), "application/json", headers=headers).status_code == status


def test_the_token_page_gives_the_lines_to_paste(db, client, user, settings):
    settings.PORTAL_URL = "https://example.org/research"
    client.force_login(user)
    page = client.post("/account/", {"name": "Assistant"}, follow=True)
    line = (
        f"deertrail https://example.org/research/mcp --header &#x27;Authorization: Bearer {page.context['new_token']}"
    )
    assert line in page.text


def test_stdio_prints_only_json_rpc_and_needs_no_worker(transactional_db):
    asked = {"question": "What is the rent?", "texts": LEASES[:1], "wait": 50}
    greeted = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    sent = [
        request("initialize", **HELLO),
        greeted,
        request("tools/call", name="research", arguments=asked) | {"id": 2},
    ]
    command, pipes = [sys.executable, ROOT / "manage.py", "mcp"], {"stdin": -1, "stdout": -1, "text": True}
    with subprocess.Popen(command, env=Portal.on_test_database().env, **pipes) as server:
        print(*map(json.dumps, sent), sep="\n", file=server.stdin, flush=True)
        hello, answer = (json.loads(server.stdout.readline())["result"] for _ in range(2))
        assert server.communicate(timeout=30)[0] == ""
    assert (hello["serverInfo"]["name"], server.returncode) == ("deertrail", 0)
    assert "900 euros" in answer["structuredContent"]["claims"][0]["text"]
    assert Query.objects.get().status == "done"
