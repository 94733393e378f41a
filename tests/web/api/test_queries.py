import json
from collections import defaultdict

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from research.models import Document, Member, Plan, Query, Quota, Template
from research.runs.results import result_of
from research.web.api.outputs import Result
from tests.doubles.pages import QUESTION


def note(name="notes.txt", text=b"The Marrow Bay visitor centre had 48,000 visitors."):
    return SimpleUploadedFile(name, text)


def test_a_question_is_queued_answered_and_then_cached(api, web, model, work):
    asked = api.ask(question=QUESTION, depth="quick")
    assert (asked.status_code, asked.json()["status"], asked.json()["report"]) == (202, "queued", None)
    work()

    result = api.get(asked["Location"]).json()
    assert "240 megawatts" in result["report"]["markdown"]
    assert result == result_of(Query.objects.get())
    assert set(result) == set(Result.model_fields)

    cached = api.ask(question=QUESTION, depth="quick")
    assert (cached.status_code, cached.json()["id"], cached.json()["cached"]) == (200, result["id"], True)
    assert api.ask(question=QUESTION, depth="quick", fresh=True).status_code == 202
    again = api.send("POST", f"queries/{result['id']}/again")
    assert (again.status_code, again.json()["depth"], Query.objects.count()) == (202, "quick", 3)

    cited = result["sources"][0]
    text = api.send("GET", f"queries/{result['id']}/sources/{cited['key']}").json()["text"]
    quotes = [c["quote"] for claim in result["claims"] for c in claim["citations"] if c["source"] == cited["number"]]
    assert quotes
    assert all(quote in text for quote in quotes)
    log = api.send("GET", f"queries/{result['id']}/log").json()
    assert len(log["calls"]) == result["usage"]["calls"] > 0
    download = api.send("GET", f"queries/{result['id']}/export/md")
    assert download["Content-Disposition"].startswith("attachment")
    assert b"240 megawatts" in download.content


def test_options_reach_the_run_from_json_and_from_a_form(api, user):
    Template.objects.create(owner=user, name="Memo", tone="dry")
    fields = {
        "question": "Why?",
        "depth": "deep",
        "when": "week",
        "allow_domains": ["a.example", "b.example"],
        "deny_domains": ["c.example"],
        "include": ["tide"],
        "exclude": ["wind"],
        "max_results": 3,
        "language": "de",
        "template": "Memo",
        "images": True,
        "review": True,
    }
    ids = [api.ask(**fields).json()["id"], api.post("/api/v1/queries", fields).json()["id"]]
    first, second = (Query.objects.get(pk=id).options for id in ids)

    assert first == second
    assert first["filters"] == {name: fields[name] for name in first["filters"]}
    assert all(first[name] == fields[name] for name in ("depth", "max_results", "language", "images", "review"))
    assert first["template"]["tone"] == "dry"


def test_json_is_read_whatever_it_is_called_and_with_a_byte_order_mark(api):
    body = json.dumps({"question": "Why?"}).encode("utf-8-sig")
    assert api.generic("POST", "/api/v1/queries", body, "application/x-www-form-urlencoded").status_code == 202


def test_one_key_starts_one_run(api, strangers_api):
    key = {"Idempotency-Key": "first"}
    first, second = (api.ask(key, question="Why?").json()["id"] for _ in range(2))
    assert first == second
    for other in ({"question": "How?"}, {"question": "Why?", "depth": "deep"}):
        refused = api.ask(key, **other)
        assert (refused.status_code, refused.json()["error"]["field"]) == (409, "Idempotency-Key")
    assert api.send("POST", f"queries/{first}/again", headers=key).status_code == 409
    assert Query.objects.count() == 1
    assert strangers_api.ask(key, question="Why?").json()["id"] != first


def test_null_stands_for_an_options_default(api):
    asked = api.ask(question="Why?", depth=None, language=None, template=None, files=None, when=None, fresh=None)
    assert (asked.status_code, asked.json()["depth"]) == (202, "standard")
    assert api.ask(question="Why?", dept=None).json()["error"]["field"] == "dept"


def test_a_question_is_asked_again_without_search_and_then_with_it(api, model):
    def again(id, **body):
        query = Query.objects.get(pk=api.send("POST", f"queries/{id}/again", body).json()["id"])
        return query.pk, query.options["web"], query.options["no_search"]

    id, *ways = again(api.ask(question="Why?").json()["id"], no_search=True)
    assert (ways, again(id)[1:], again(id, web=True)[1:]) == ([False, True], (False, True), (True, False))


def test_a_result_names_its_sections_and_what_it_lacks_is_not_found(api, web, model, work):
    id = api.ask(question=QUESTION, depth="quick", no_model=True).json()["id"]
    work()
    result = api.send("GET", f"queries/{id}").json()
    sections = result["report"]["sections"]

    assert (result["report"]["kind"], sections[0]) == ("brief", {"id": "summary", "heading": "Summary"})
    assert list(dict.fromkeys(claim["section"] for claim in result["claims"])) == [part["id"] for part in sections]
    for method, end in [("GET", "artifacts/0"), ("POST", "versions/9/restore"), ("DELETE", "sentences/99?version=1")]:
        assert api.send(method, f"queries/{id}/{end}").status_code == 404, end
    links = [api.send(method, f"queries/{id}/share").json()["url"] for method in ("GET", "POST", "GET")]
    assert links[0] is None
    assert links[1] == links[2] is not None


def test_attached_files_go_with_their_query_and_uploaded_ones_stay(api, strangers_api):
    uploaded = api.post("/api/v1/files", {"files": [note("kept.txt")]}).json()["items"][0]
    id = api.post("/api/v1/queries", {"question": "Why?", "files": [note(), uploaded["id"]]}).json()["id"]
    assert [file.name for file in Query.objects.get().documents.all()] == ["kept.txt", "notes.txt"]
    assert strangers_api.ask(question="Why?", files=[uploaded["id"]]).json()["error"]["field"] == "files"
    whole = api.ask(question="How?", library=True).json()["id"]
    assert Query.objects.get(pk=whole).documents.get().name == "kept.txt"
    api.send("DELETE", f"queries/{whole}")
    assert strangers_api.send("DELETE", f"files/{uploaded['id']}").status_code == 404

    assert api.send("DELETE", f"queries/{id}").status_code == 204
    assert api.send("GET", "files").json() == {"items": [uploaded], "count": 1}
    assert api.send("DELETE", f"files/{uploaded['id']}").status_code == 204
    assert not Document.objects.exists()


def test_two_hundred_files_are_taken_and_one_more_is_refused(api):
    def attach(count):
        return api.post("/api/v1/queries", {"question": "Why?", "files": [note(f"{n}.txt") for n in range(count)]})

    refused = attach(201)
    assert "200" in refused.json()["error"]["message"]
    assert (refused.status_code, attach(200).status_code) == (413, 202)


def test_a_file_that_cannot_be_read_is_refused_by_name_and_nothing_is_kept(api):
    for path in ("queries", "files"):
        refused = api.post(f"/api/v1/{path}", {"question": "Why?", "files": [note(), note("tool.exe", b"MZ\0\0\0")]})
        assert refused.status_code == 422
        assert refused.json()["error"]["message"].startswith("tool.exe: ")
    assert not Document.objects.exists()


def test_cancel_and_retry_follow_the_state_of_the_run(api):
    id = api.ask(question="Why?").json()["id"]
    assert api.send("POST", f"queries/{id}/retry").status_code == 409
    assert api.send("POST", f"queries/{id}/share").status_code == 409
    assert api.send("GET", f"queries/{id}/export/pdf").status_code == 409
    assert api.send("POST", f"queries/{id}/cancel").json()["status"] == "cancelled"
    assert api.send("POST", f"queries/{id}/retry").json()["status"] == "queued"


@pytest.mark.parametrize(
    ("body", "titles"),
    [
        ("", ["Shown"]),
        ({}, ["Shown"]),
        ({"steps": ["Cost", {"title": "Fish", "queries": ["eels"]}]}, ["Cost", "Fish"]),
        ({"steps": [{"id": "1", "title": "Cost", "queries": [], "status": "pending"}]}, ["Cost"]),
    ],
)
def test_a_plan_is_approved_or_edited(api, user, body, titles):
    query = Query.objects.create(owner=user, question="Why?", status="waiting")
    shown = [{"id": "1", "title": "Shown", "queries": ["why"]}]
    Plan.objects.create(query=query, review={"key": "review", "question": "", "choices": [], "steps": shown})

    assert api.send("POST", f"queries/{query.pk}/plan", body).json()["status"] == "queued"
    steps = json.loads(query.steps.get().result)["steps"]
    assert [step["title"] for step in steps] == titles


def test_history_is_searched_and_paged_in_a_constant_number_of_queries(api, user, stranger):
    def listing(parameters=""):
        with CaptureQueriesContext(connection) as made:
            return api.send("GET", f"queries?{parameters}").json(), len(made)

    Query.objects.create(owner=stranger, question="Tides of others")
    renamed = Query.objects.create(owner=user, question="Why?")
    assert api.send("PATCH", f"queries/{renamed.pk}", {"title": " Spring\ntides "}).json()["title"] == "Spring tides"
    _, for_one = listing()
    Query.objects.bulk_create(Query(owner=user, question=f"Wind {n}", parent=renamed) for n in range(60))

    page, for_many = listing("limit=55&offset=3")
    assert (len(page["items"]), page["count"], for_many) == (55, 61, for_one)
    assert [item["id"] for item in listing("search=TIDES")[0]["items"]] == [str(renamed.pk)]
    assert listing("status=done")[0] == {"items": [], "count": 0}


def test_every_route_of_a_query_is_hidden_from_strangers_and_closed_to_visitors(api, strangers_api, stranger):
    id = api.ask(question="Why?").json()["id"]
    parameters = defaultdict(lambda: 1, id=id, format="md")
    routes = [
        (method.upper(), path.format_map(parameters).removeprefix("/api/v1/"))
        for path, methods in api.send("GET", "openapi.json").json()["paths"].items()
        for method in methods
    ]
    own = [(method, path) for method, path in routes if path.startswith(f"queries/{id}")]
    assert len(own) >= 13

    for method, path in routes:
        assert Client(enforce_csrf_checks=True).generic(method, f"/api/v1/{path}").status_code == 401, path
    for method, path in own:
        # A body that is wrong is refused before the query is looked for.
        body = {"title": "Mine"} if (method, path) == ("PATCH", f"queries/{id}") else ""
        answer = strangers_api.send(method, path, body)
        assert answer.status_code == 404 or (answer.status_code == 422 and not body), path
    assert strangers_api.ask(question="And?", parent=id).status_code == 404

    Member.objects.create(query_id=id, user=stranger)
    assert strangers_api.send("GET", f"queries/{id}").status_code == 200
    for method, end in [("DELETE", ""), ("GET", "/log"), *(("POST", f"/{e}") for e in ("cancel", "plan", "share"))]:
        assert strangers_api.send(method, f"queries/{id}{end}").status_code == 404, end


def test_a_user_over_their_quota_is_told_so(api, user):
    Quota.objects.create(user=user, daily_runs=1)
    assert api.ask(question="Why?").status_code == 202
    refused = api.ask(question="How?")
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "over_quota")
