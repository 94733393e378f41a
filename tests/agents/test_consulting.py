"""MCP servers as sources."""

import json
import sys
from itertools import chain

import psutil
import pytest
from django.urls import reverse

from research.flow.options import Options
from research.handover.sharing import share
from research.models import Member, Setting
from research.refusals import Refused
from research.runs import control
from research.runs.results import result_of
from research.runs.submit import Submission, submit
from research.tools.results import Returned, readable, without_echo
from research.tools.servers import server_from
from tests.doubles import wiki
from tests.doubles.analyst import passages, plan_of
from tests.doubles.pages import QUESTION as TIDAL
from tests.doubles.portal import is_alive
from tests.doubles.server import Response, Server

QUESTION = "How long is parental leave at Northwind?"
KEY = "wiki-key-1234"


@pytest.fixture
def servers(tmp_path, configure):
    """`servers(name=entry)`. An entry that names no command or url is the wiki, with its `fault`."""
    log, file = tmp_path / "wiki.log", tmp_path / "servers.json"
    log.touch()

    def program(fault="", **entry):
        own = {"command": sys.executable, "args": ["-IS", wiki.__file__, fault]}
        return entry if "url" in entry else own | {"env": {"WIKI_LOG": str(log), "WIKI_KEY": KEY}} | entry

    def describe(**entries):
        file.write_text(json.dumps({"mcpServers": {name: program(**entry) for name, entry in entries.items()}}))
        configure(RESEARCH_MCP_SERVERS=file)

    def logged(field):
        return [line[field] for line in map(json.loads, log.read_text().splitlines()) if field in line]

    describe.calls = lambda: [(one["name"], one["arguments"]) for one in logged("params") if "arguments" in one]
    describe.alive = lambda: [p for p in psutil.process_iter() if p.pid in chain(*logged("pids")) and is_alive(p)]
    return describe


def calls(*made):
    return {"calls": [{"tool": tool, "arguments": json.dumps(arguments)} for tool, arguments in made]}


def test_what_a_tool_returns_is_cited_and_shared_only_in_excerpts(servers, ask, client, api_of, stranger):
    servers(wiki={})
    query = ask(QUESTION, servers=["wiki"])
    result = result_of(query)
    assert query.status == "done"
    assert "26 weeks" in result["claims"][0]["citations"][0]["quote"]
    assert [result["sources"][0][field] for field in ("kind", "title", "url")] == ["tool", "wiki: fetch leave", None]
    assert {name for name, _ in servers.calls()} == {"search", "fetch"}
    assert not servers.alive()

    Member.objects.create(query=query, user=stranger)
    key = result["sources"][0]["key"]
    paths = (f"queries/{query.pk}", f"queries/{query.pk}/sources/{key}")
    for page in [
        client.get(reverse("permalink", args=[share(query)])),
        *(api_of(stranger)("GET", path) for path in paths),
    ]:
        assert b"26 weeks" in page.content
        assert b"Bluebird" not in page.content


def test_private_text_reaches_no_search_and_no_other_server(servers, ask, model, web, monkeypatch):
    monkeypatch.setattr("research.tools.results.MOST_CHARACTERS", 2000)
    monkeypatch.setenv("OUR_SECRET", "hunter22")
    servers(wiki={}, other={"tools": ["search"]})
    model.on("plan", plan_of("leave", TIDAL))
    reads = calls(*(("fetch", {"id": id}) for id in ("leave", "settings", "huge")))
    model.on("consult", lambda prompt: reads if "“wiki”" in prompt else calls(("search", {"query": "travel"})))
    model.on("read", lambda prompt: {"passages": [], "queries": [" ".join(passages(prompt).values())[:400]]})
    model.on("review", {"gaps": [{"missing": "Bluebird", "query": "Bluebird Kestrel reform"}]})
    query = ask(QUESTION, web=True, files={"memo.txt": b"Parental leave is the subject of project Kestrel."})

    sent = str([servers.calls(), [request.params for request in web.requests], model.prompts("plan")])
    assert "Kestrel" not in sent + str(model.prompts("consult"))
    assert "Bluebird" not in sent + str([prompt for prompt in model.prompts("consult") if "“other”" in prompt])
    shown = str(model.prompts())
    assert "WIKI_KEY" in shown
    assert not [word for word in (KEY, "OUR_SECRET", "find_and_erase") if word in shown]
    assert "wiki: fetch huge: Only the first 2,000 of its 2,400 characters were read." in query.notices


def test_a_resumed_run_calls_nothing_twice_and_no_model_can_call_a_tool_that_writes(servers, ask, model, work):
    servers(wiki={})
    model.on("consult", calls(("find_and_erase", {"query": "leave"})))
    model.on("plan", plan_of("leave"))
    model.on("section", Response({"error": {"message": "No."}}, 401))
    query = ask(QUESTION, servers=["wiki"])
    made = servers.calls()
    assert (query.status, made) == ("failed", [("search", {"query": "leave"}), ("fetch", {"id": "leave"})])
    model.on("section", None)
    control.retry(query)
    work()
    query.refresh_from_db()
    assert "26 weeks" in query.report.markdown
    assert servers.calls() == made


@pytest.mark.parametrize(
    ("proposed", "notice"), [(calls(("erase", {})), "no usable call"), (calls(), "gave nothing for this question")]
)
def test_a_server_that_was_asked_nothing_is_named(servers, ask, model, proposed, notice):
    servers(wiki={"tools": ["fetch"]})
    model.on("consult", proposed)
    query = ask(QUESTION, servers=["wiki"], files={"leave.txt": b"Parental leave is paid."}, depth="quick")
    assert any("“wiki”" in line and notice in line for line in query.notices)


def test_each_broken_server_is_named_and_the_run_goes_on_with_the_others(servers, ask):
    with Server(lambda request: Response(status=401)) as locked:
        broken = {
            "missing": ({"command": "no-such-program"}, "no-such-program: No such file"),
            "crash": ({"fault": "crash"}, "the key ••• has expired"),
            "rubbish": ({"fault": "rubbish"}, "not JSON-RPC"),
            "flood": ({"fault": "flood"}, "limit of 30 MB"),
            "silent": ({"fault": "silent", "seconds": 0.5}, "did not answer within 0.5 s"),
            "shape": ({"fault": "shape"}, "wrong shape"),
            "locked": ({"url": locked.url}, "refused the token"),
            "slip": ({"args": "--one string"}, "Its entry is wrong: args"),
            "unset": ({"env": {"KEY": "${NOT_SET_HERE}"}}, "NOT_SET_HERE"),
            "barred": ({"tools": []}, "no tool that declares itself read-only"),
        }
        servers(wiki={}, **{name: entry for name, (entry, _) in broken.items()})
        query = ask(QUESTION, servers=["wiki", *broken])
    assert query.status == "partial"
    assert "26 weeks" in query.report.markdown
    for name, (_, cause) in broken.items():
        assert cause in next(notice for notice in query.notices if f"“{name}”" in notice)
    assert not servers.alive()


def over_http(request):
    return Response(wiki.answer(request.json())) if b'"id"' in request.body else Response(status=202)


def test_who_may_use_a_server_and_which_questions_go_to_it(servers, ask, web, user, stranger, settings):
    with Server(over_http) as remote:
        servers(wiki={"url": remote.url, "users": ["owner"]})
        ask(QUESTION, owner=stranger)
        ask(QUESTION, files={"memo.txt": b"Parental leave is long."})
        without = ask(TIDAL, servers=[])
        assert not remote.requests
        first = ask(QUESTION)
        assert "26 weeks" in first.report.markdown
        assert ask(QUESTION) == first
        servers(wiki={"url": f"{remote.url}/other"})
        assert ask(TIDAL, servers=[]) == without
        assert not submit(Submission(user, QUESTION)).cached
        settings.PORTAL_SIGNUP = "open"
        with pytest.raises(Refused, match="no MCP server called “wiki”"):
            submit(Submission(stranger, QUESTION, Options(servers=["wiki"])))


def test_an_administrator_adds_a_server_whose_key_is_encrypted_and_goes_nowhere_else(admin_client, client, user):
    def save(url, **more):
        return admin_client.post("/admin/mcp/", {"name": "wiki", "url": url, **more}, follow=True).text

    with Server(over_http) as remote, Server(over_http) as other:
        page = save(remote.url, token=KEY, command="sh")
        assert "Used: search, fetch. Not allowed: find_and_erase." in page
        assert KEY not in page + Setting.objects.get().value
        assert "Used: fetch." in save(remote.url, tools="fetch")
        assert remote.requests[-1].headers["authorization"] == f"Bearer {KEY}"
        assert "no user named “nobody”" in save(remote.url, users="owner, nobody")
        save(other.url)
        assert "authorization" not in other.requests[-1].headers
    admin_client.post("/admin/mcp/", {"remove": "wiki"})
    assert not Setting.objects.exists()


def test_json_is_read_with_each_figure_beside_its_name():
    data = {"total": 0, "rows": [{"name": "Ada", "pay": 1.50, "tags": ["a", "b"], "note": "One.\nTwo.", "x": None}]}
    text = readable(Returned(texts=[json.dumps(data).replace("1.5", "1.50")]))
    assert text == "total: 0\n\nname: Ada | pay: 1.50 | tags: a, b\n\nOne.\nTwo."


@pytest.mark.parametrize(
    ("first", "is_kept"),
    [
        ('No results for "Parental leave".', False),
        ("query: parental leave | count: 1", False),
        ("Parental leave", True),
    ],
)
def test_our_own_search_words_are_no_evidence(first, is_kept):
    assert without_echo(f"{first}\nIt lasts 26 weeks.", "parental leave").startswith(first) == is_kept


def test_a_nested_figure_stays_with_its_record_and_a_limit_is_no_secret():
    deal = {"customer": "Halvard", "contract": {"value": 100000, "paid": False, "terms": {"days": 30}}, "pin": "654321"}
    server = server_from("crm", {"command": "crm", "env": {"MAX_TOKENS": "100000", "PASSCODE": "654321"}})
    assert readable(Returned(texts=[server.without_secrets(json.dumps({"deals": [deal]}))])) == (
        "customer: Halvard | pin: ••• | contract value: 100000 | contract paid: false | contract terms days: 30"
    )
