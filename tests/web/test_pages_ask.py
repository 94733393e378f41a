import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html

from research.flow.options import Options
from research.models import Document, Query
from tests.doubles.pages import QUESTION
from tests.doubles.stored import store_query


@pytest.fixture(autouse=True)
def _signed_in(client, user):
    client.force_login(user)


def send(client, question=QUESTION, **fields):
    return client.post("/", {"question": question, "depth": "standard", "once": "token", **fields})


def error_beside(response, field):
    return html.fromstring(response.text).get_element_by_id(f"{field}_errors").text_content()


def words_of(response):
    return " ".join(html.fromstring(response.text).text_content().split())


def test_the_form_becomes_the_runs_options(client):
    response = send(
        client, depth="deep", when="week", allow_domains="https://WHO.int/a; nature.com  who.int", review="on",
        include="heat pump，Grant", language="German", web="on", files=[SimpleUploadedFile("a.md", b"# A\n\n" * 400)],
    )  # fmt: skip
    query = Query.objects.get()
    options = Options.model_validate(query.options)
    assert response.url == reverse("query", args=[query.pk])
    assert (options.depth, options.language, options.review, options.web) == ("deep", "de", True, True)
    assert not options.search_with_file_text
    assert options.filters.allow_domains == ("nature.com", "who.int")
    assert (options.filters.when, options.filters.include) == ("week", ("grant", "heat pump"))
    assert bytes(query.documents.get().data) == b"# A\n\n" * 400


@pytest.mark.parametrize(
    ("question", "fields", "field", "cause"),
    [
        ("  ?", {}, "id_question", "is empty"),
        ("\n</textarea>" + "x" * 10_000, {}, "id_question", "the limit is 10,000"),
        (QUESTION, {"deny_domains": "a.com, site!"}, "id_deny_domains", "'site!' is not a domain"),
        (QUESTION, {"language": "Elvish"}, "id_language", "Elvish"),
        (QUESTION, {"no_search": "on"}, "id_no_search", "needs a model"),
        (QUESTION, {"depth": "bottomless"}, "id_depth", "bottomless"),
    ],
)
def test_a_refusal_stands_beside_its_field_and_the_question_stays(client, question, fields, field, cause):
    response = send(client, question, **fields)
    assert response.status_code == 400
    assert cause in error_beside(response, field)
    assert html.fromstring(response.text).get_element_by_id("id_question").text == f"\n{question}"
    assert not Query.objects.exists()


def test_line_breaks_count_once_against_the_limit(client):
    assert send(client, "a\r\n" * 5000).status_code == 302


def test_every_unreadable_file_is_named_and_none_is_stored(client, monkeypatch):
    monkeypatch.setattr("research.reading.files.MAX_FILE_BYTES", 2**20)
    files = {"good.txt": b"Fine.", "empty.txt": b"", "<b>.bin": bytes(range(256)), "big.txt": b"a" * (2**20 + 1)}
    errors = error_beside(send(client, files=[SimpleUploadedFile(*file) for file in files.items()]), "id_files")
    for cause in ("empty.txt: The file is empty", "<b>.bin: The file is not a document", "big.txt: The file is larger"):
        assert cause in errors
    assert "good.txt" not in errors
    assert not Document.objects.exists()


@pytest.mark.parametrize(("count", "status"), [(200, 302), (201, 400)])
def test_a_run_takes_two_hundred_files(client, count, status):
    response = send(client, files=[SimpleUploadedFile(f"{number}.txt", b"Text.") for number in range(count)])
    assert response.status_code == status
    assert status == 302 or "at most 200" in error_beside(response, "id_files")


def test_a_double_click_starts_one_run_but_a_changed_form_starts_another(client):
    assert send(client).url == send(client).url != send(client, "And the wind farm?").url
    assert Query.objects.count() == 2


def test_a_spent_quota_is_explained_on_the_form(client, configure):
    configure(RESEARCH_USER_DAILY_RUNS=0)
    assert "daily limit" in error_beside(send(client), "form")


def test_a_wrong_setting_is_named_and_the_question_stays(client, configure):
    configure(RESEARCH_SEARCH="brave")
    assert "BRAVE_API_KEY" in words_of(client.get("/"))
    assert QUESTION in send(client).text


@pytest.mark.parametrize(
    ("values", "statements"),
    [
        ({}, ["None is connected", "no model sees them", "engines, Wikipedia", "Estimated 30 s No model cost"]),
        ({"OPENAI_API_KEY": "sk-secret"}, ["gpt-5.4-mini at api.openai.com", "Estimated 3 min Up to $3.00"]),
        (
            {"OPENAI_BASE_URL": "http://me:secret@llm.internal:8000/v1", "RESEARCH_MODEL": "local"},
            ["local at llm.internal:8000", "sent to the model at llm.internal:8000", "Up to 1,000,000 tokens"],
        ),
    ],
)
def test_the_page_says_what_is_in_use_and_no_secret(client, configure, values, statements):
    configure(**values)
    response = client.get("/")
    assert [statement for statement in statements if statement not in words_of(response)] == []
    assert "secret" not in response.text


def test_usual_time_is_the_median_of_like_runs(client, user):
    for seconds, calls in [(10, 0), (20, 0), (900, 0), (500, 7), (500, 7)]:
        store_query(user, status="done", seconds=seconds, call_count=calls)
    words = words_of(client.get("/"))
    assert "Usually 20 s" in words
    assert words.count("Estimated") == 2


def test_an_earlier_question_can_be_changed_only_by_its_owner(client, django_user_model):
    send(client, depth="deep", deny_domains="a.com b.com")
    address = f"/?from={Query.objects.get().pk}"
    fields = html.fromstring(client.get(address).text).get_element_by_id("ask").fields
    assert (fields["question"].strip(), fields["depth"], fields["deny_domains"]) == (QUESTION, "deep", "a.com, b.com")
    client.force_login(django_user_model.objects.create_user("stranger"))
    assert client.get(address).status_code == 404


def test_a_question_for_documents_does_not_go_to_the_web_when_they_are_forgotten(client):
    form = html.fromstring(client.get("/?documents").text).get_element_by_id("ask")
    refused = client.post(form.action, {"question": "What do we pay Dana?", "depth": "quick"})
    assert "Attach the files" in refused.text
    assert "What do we pay Dana?" in refused.text
    assert not Query.objects.exists()


@pytest.mark.parametrize(("language", "label"), [("en", "invented"), ("zh-hans", "虚构")])
@pytest.mark.parametrize("page", ["/", "/?documents", "/check/"])
def test_each_job_has_an_example_that_needs_no_model(client, work, model, configure, page, language, label):
    configure(RESEARCH_EMBEDDING_MODEL="endpoint:any")
    client.cookies["django_language"] = language
    [form] = html.fromstring(client.get(page).text).find_class("example")
    address = client.post(form.action, dict(form.fields)).url
    work()
    query = Query.objects.get()
    assert (query.status, model.server.requests) == ("done", [])
    cited = html.fromstring(client.get(address).text).xpath("//article//a[contains(@class, 'cite')]/text()")
    assert len(set(cited)) >= 2
    assert label in query.report.markdown
