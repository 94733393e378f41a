import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.test import Client
from ninja.openapi.schema import OpenAPISchema

from research.models import Query


def fault(response, status):
    assert (response.status_code, response["Content-Type"]) == (status, "application/json"), response.content
    assert set(response.json()) == {"error"}
    assert set(response.json()["error"]) == {"code", "message", "field"}
    return response.json()["error"]


def test_a_wrong_field_is_refused_by_name_and_starts_nothing(api, tmp_path):
    module = tmp_path / "flow.py"
    module.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    wrong = [
        ("dept", "quick"),
        ("depth", "bottomless"),
        ("question", " \n"),
        ("question", "x" * 10_001),
        ("question", None),
        ("max_results", 0),
        ("language", "not a language"),
        ("allow_domains", ["not a domain"]),
        ("template", "no such template"),
        ("files", [7]),
        ("parent", "7"),
        ("no_search", True),
        ("workflow", str(module)),
        ("workflow", "os:system"),
        ("arguments", {"topic": "tides"}),
    ]
    for name, value in wrong:
        assert fault(api.ask(**{"question": "Why?", name: value}), 422)["field"] == name
    assert not Query.objects.exists()
    assert not (tmp_path / "ran").exists()


def test_a_misspelt_field_is_named_before_the_one_that_is_missing(api):
    assert fault(api.ask(query="Why?"), 422)["field"] == "query"
    assert fault(api.post("/api/v1/queries", {"question": "Why?", "dept": ""}), 422)["field"] == "dept"
    upload = {"question": "Why?", "file": SimpleUploadedFile("a.txt", b"Text")}
    assert fault(api.post("/api/v1/queries", upload), 422)["field"] == "file"


def test_an_unknown_field_is_refused_in_the_address_and_where_no_body_is_taken(api):
    id = api.ask(question="Why?").json()["id"]
    assert fault(api.send("GET", "queries?limit=5&serach=eel"), 422)["field"] == "serach"
    assert fault(api.send("POST", "queries?depth=quick", {"question": "How?"}), 422)["field"] == "depth"
    assert fault(api.send("POST", f"queries/{id}/cancel", {"after": 60}), 422)["field"] == "after"
    assert fault(api.send("POST", f"queries/{id}/again", {"depth": "deep"}), 422)["field"] == "depth"
    assert Query.objects.get().status == "queued"
    assert api.send("POST", f"queries/{id}/cancel", {}).status_code == 200


@pytest.mark.parametrize("step", ["\0", {"title": "Costs", "queries": ["\x12 \0"]}])
def test_a_step_of_control_characters_is_empty(api, step):
    id = api.ask(question="Why?").json()["id"]
    assert fault(api.send("POST", f"queries/{id}/plan", {"steps": [step]}), 422)["field"].startswith("steps.0.")


def test_a_body_that_cannot_be_read_says_why(api):
    id = api.ask(question="Why?").json()["id"]
    for path in ("queries", f"queries/{id}/plan"):
        assert "line 2" in fault(api.send("POST", path, '{"question":\n}'), 400)["message"]
        fault(api.send("POST", path, b"\xff\xfe\xfd"), 400)
        fault(api.send("POST", path, "[" * 100_000), 400)
        assert "JSON object" in fault(api.send("POST", path, "[1]"), 422)["message"]
        assert "limit" in fault(api.send("POST", path, {"question": "x" * 3_000_000}), 413)["message"]
    fault(api.generic("POST", "/api/v1/queries", "broken", "multipart/form-data"), 400)


def test_text_that_no_database_takes_is_cleaned_or_refused(api):
    asked = api.ask(question="Why\0 \ud800not?", include=["a\0b"])
    assert asked.status_code in (202, 422)
    id = api.ask(question="Why\0 not?", include=["a\0b"]).json()["id"]
    assert api.send("PATCH", f"queries/{id}", {"title": "a\0b"}).json()["title"] == "ab"
    assert api.send("GET", "queries?search=%00").status_code == 200
    fault(api.send("GET", f"queries/{id}/sources/%00"), 404)
    fault(api.send("POST", "queries", '{"question": "Why?", "\\ud800": 1}'), 422)


def test_a_file_over_the_limit_is_refused(api, monkeypatch):
    monkeypatch.setattr("research.reading.files.MAX_FILE_BYTES", 10)
    monkeypatch.setattr("research.web.api.files.MAX_FILE_BYTES", 10)
    assert api.post("/api/v1/files", {"files": SimpleUploadedFile("a.txt", b"x" * 10)}).status_code == 201
    assert (
        "a.txt" in fault(api.post("/api/v1/files", {"files": SimpleUploadedFile("a.txt", b"x" * 11)}), 413)["message"]
    )


def test_wrong_routes_and_methods_have_the_same_shape(api):
    for path in ("", "nothing", "queries/", "queries/7", "queries/7/nothing"):
        fault(api.send("GET", path), 404)
    fault(api.send("POST", "nothing"), 404)
    fault(api.send("POST", "docs"), 405)
    refused = api.send("PUT", "queries")
    fault(refused, 405)
    assert set(refused["Allow"].split(", ")) == {"GET", "POST"}


def test_a_token_works_only_while_it_and_its_user_last(api, user, client):
    assert api.token not in str(list(user.tokens.values()))
    assert api.send("GET", "queries").status_code == 200
    assert user.tokens.get().last_used
    user.is_active = False
    user.save()
    fault(api.send("GET", "queries"), 401)
    assert "revoked" in fault(client.get("/api/v1/queries", headers={"Authorization": "Bearer dt_é"}), 401)["message"]
    assert client.get("/api/v1/queries")["WWW-Authenticate"] == "Bearer"


def test_a_login_needs_its_csrf_token_to_change_anything(user, settings):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(user)
    browser.cookies[settings.CSRF_COOKIE_NAME] = secret = "s" * 32

    def ask(**headers):
        return browser.post("/api/v1/queries", {"question": "Why?"}, "application/json", headers=headers)

    assert browser.get("/api/v1/queries").status_code == 200
    fault(ask(), 403)
    assert ask(**{"X-CSRFToken": secret}).status_code == 202


def test_wrong_settings_are_not_blamed_on_the_caller(api, configure):
    configure(RESEARCH_USER_DAILY_RUNS="many")
    assert "RESEARCH_USER_DAILY_RUNS" in fault(api.ask(question="Why?"), 503)["message"]


def test_health_follows_the_database(api, client):
    def away(*call):
        raise OperationalError("password secret")

    assert client.get("/healthz").status_code == 200
    with connection.execute_wrapper(away):
        assert client.get("/healthz").status_code == 503
        assert "secret" not in fault(api.send("GET", "queries"), 500)["message"]


@pytest.mark.django_db
def test_the_reference_page_lists_every_route_and_loads_nothing_from_elsewhere(client):
    page = client.get("/api/v1/docs")
    paths = client.get("/api/v1/openapi.json").json()["paths"]

    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert all(f"</b> {path}</code>" in page.text for path in paths)
    assert not any(mark in page.text for mark in ('src="http', 'href="http', "<style", "<script>", " style="))


def test_no_shape_takes_the_place_of_another_with_its_name_in_the_openapi_document(api, monkeypatch):
    shapes, add = [], OpenAPISchema.add_schema_definitions
    monkeypatch.setattr(
        OpenAPISchema, "add_schema_definitions", lambda self, new: [shapes.extend(new.items()), add(self, new)]
    )
    kept = api.send("GET", "openapi.json").json()["components"]["schemas"]
    assert len(shapes) > len(kept)
    assert not {
        name for name, shape in shapes if shape.get("properties", {}).keys() != kept[name].get("properties", {}).keys()
    }


def test_every_reference_in_the_openapi_document_leads_somewhere(api):
    document = api.send("GET", "openapi.json")
    shapes = {f"#/components/schemas/{name}" for name in document.json()["components"]["schemas"]}
    assert set() < set(re.findall(r'"\$ref": "(.*?)"', document.text)) <= shapes
    operations = re.findall(r'"operationId": "(.*?)"', document.text)
    assert len(set(operations)) == len(operations) > 0


def test_odd_arguments_are_refused_and_break_nothing(api):
    for arguments in ('{"a": NaN}', '{"a": ' + "[" * 400 + "]" * 400 + "}", '{"\\u0000": "\\ud800"}'):
        fault(api.send("POST", "queries", f'{{"question": "Why?", "workflow": "blog", "arguments": {arguments}}}'), 422)
