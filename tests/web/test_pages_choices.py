"""The library, templates and workflows, and how a question takes them up."""

from typing import Literal

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html
from pydantic import BaseModel

from research.models import Query
from research.web.argument_fields import argument_fields
from tests.doubles.stored import store_report


@pytest.fixture(autouse=True)
def _signed_in(client, user):
    client.force_login(user)


def send(client, **fields):
    return client.post("/", {"question": "What is the notice period?", "depth": "quick", **fields})


def error_beside(response, field):
    return html.fromstring(response.text).get_element_by_id(f"id_{field}_errors").text_content()


def test_library_files_are_added_chosen_and_removed(client, user, django_user_model):
    files = [SimpleUploadedFile(*file) for file in {"a.txt": b"One.", "empty.txt": b"", "b.txt": b"Two."}.items()]
    answer = client.post(reverse("add_files"), {"files": files}).json()
    assert answer == {"added": 2, "replaced": 0, "refused": ["empty.txt: The file is empty."]}
    first, second = user.documents.all()
    assert html.fromstring(client.get("/", {"file": second.pk}).text).xpath("//dialog//*[@checked]/@value") == [
        str(second.pk)
    ]
    send(client, from_library=second.pk)
    send(client, library="on")
    assert [list(query.documents.all()) for query in Query.objects.all()] == [[first, second], [second]]
    client.post(reverse("remove_file", args=[first.pk]))
    assert html.fromstring(client.get(reverse("library")).text).xpath("//*[@class='file-name']/text()") == ["b.txt"]
    client.force_login(django_user_model.objects.create_user("stranger"))
    assert "no longer in your library" in error_beside(send(client, from_library=second.pk), "from_library")


def test_a_template_is_made_changed_and_used(client, user):
    copy = html.fromstring(client.get(reverse("new_template"), {"from": "briefing"}).text).forms[-1].fields
    refused = client.post(reverse("new_template"), {**copy, "name": "Memo", "words": 5})
    assert "from 100" in error_beside(refused, "words")
    assert "what a newcomer must know" in refused.text
    client.post(reverse("new_template"), {**copy, "name": "Memo"})
    row = user.templates.get()
    client.post(reverse("edit_template", args=[row.pk]), {"name": "Memo", "outline": "Decision\r\nRisks"})
    send(client, template="Memo", podcast="on", images="on")
    options = Query.objects.get().options
    assert (options["template"]["outline"], options["podcast"], options["images"]) == (
        ["Decision", "Risks"],
        True,
        True,
    )
    client.post(reverse("delete_template", args=[row.pk]))
    assert "Memo" in error_beside(send(client, template="Memo"), "template")


def test_a_workflow_gets_its_own_arguments_and_no_others(client):
    assert "at least 2 items" in error_beside(send(client, workflow="compare", **{"compare.items": "Gas"}), "workflow")
    send(client, workflow="compare", **{"compare.items": "Gas\r\n\r\nOil, heavy", "blog.words": 300})
    query = Query.objects.get()
    assert (query.options["workflow"], query.options["arguments"]) == ("compare", {"items": ["Gas", "Oil, heavy"]})
    fields = html.fromstring(client.get("/", {"from": query.pk}).text).get_element_by_id("ask").fields
    assert (fields["workflow"], fields["compare.items"].strip()) == ("compare", "Gas\nOil, heavy")


def test_each_kind_of_argument_has_a_field():
    class Arguments(BaseModel):
        brief: bool = True
        level: Literal[0, 1] = 1
        share: float | None = None
        weights: dict[str, int] = {}

    form = forms.Form({"brief": "False", "level": "0", "share": "0.5", "weights": '{"a": 1}'})
    form.fields = argument_fields(Arguments.model_json_schema())
    assert form.is_valid()
    assert form.cleaned_data == {"brief": False, "level": 0, "share": 0.5, "weights": {"a": 1}}


def test_an_api_follow_up_keeps_the_files_and_filters_that_it_does_not_replace(client, user):
    def follow(**fields):
        body = {"question": "And the rent?", "parent": str(parent.pk), **fields}
        query = Query.objects.get(pk=client.post("/api/v1/queries", body, "application/json").json()["id"])
        filters = query.options["filters"]
        return query.documents.get().name, query.options["web"], filters["when"], filters["deny_domains"]

    parent = store_report(user, options={"web": True, "filters": {"when": "year", "deny_domains": ["a.com"]}})
    parent.documents.create(owner=user, name="lease.txt", size=1, sha256="not cited")
    other = user.documents.create(name="secret.txt", size=1)
    assert follow() == ("lease.txt", True, "year", ["a.com"])
    assert follow(web=False, deny_domains=[]) == ("lease.txt", False, "year", [])
    assert follow(files=[other.pk], when="day") == ("secret.txt", False, "day", ["a.com"])
