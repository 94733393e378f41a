import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import html

from research.models import Document, Query, Report, Source
from research.report.report import Citation, Sentence
from tests.doubles.stored import store_query, store_report


@pytest.fixture(autouse=True)
def _signed_in(client, user):
    client.force_login(user)


def listed(client, **parameters):
    page = html.fromstring(client.get(reverse("history"), parameters).text)
    return [link.text for link in page.find_class("history-title")]


def test_history_is_ones_own_paged_and_newest_first(client, user, django_user_model):
    assert "No tracks yet" in client.get(reverse("history")).text
    for number in range(22):
        store_query(user, f"Question {number}")
    store_query(django_user_model.objects.create_user("stranger"), "Question of a stranger")
    assert listed(client) == listed(client, page="x") == [f"Question {number}" for number in range(21, 1, -1)]
    assert listed(client, page=2) == listed(client, page=99) == ["Question 1", "Question 0"]
    assert "?q=question&amp;page=2" in client.get(reverse("history"), {"q": "question"}).text


def test_history_takes_as_many_queries_for_many_rows(client, user):
    counts = []
    for rows in (1, 6):
        for _ in range(rows):
            store_report(user, parent=Query.objects.first())
        with CaptureQueriesContext(connection) as queries:
            listed(client)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("ÜBER preise", ["Preise über 100% (Ökostrom)"]),
        ("(ökostrom", ["Preise über 100% (Ökostrom)"]),
        ("100%", ["Preise über 100% (Ökostrom)"]),
        ("潮汐", ["My name"]),
        ("my NAME\0", ["My name"]),
        ("payback", ["Reported"]),
        ("payback preise", []),
        ("pay%back", []),
    ],
)
def test_search_covers_questions_names_and_titles_in_any_case(client, user, search, found):
    store_query(user, "Preise über 100% (Ökostrom)")
    store_query(user, "青湾潮汐电站", title="My name")
    store_report(user, question="Reported")
    assert listed(client, q=search) == found


def test_search_finds_and_shows_the_shown_text_its_quotes_and_files(client, user, django_user_model):
    def saying(text):
        quote = Citation(source="file-1", start=0, end=9, quote="青湾电站的\n装机容量 <b>很大</b>")
        return {"title": "T", "summary": [{"sentences": [Sentence(text=text, citations=[quote]).model_dump()]}]}

    def shown(search, together=True):
        page = html.fromstring(client.get(reverse("history"), {"q": search}).text)
        lines = [line.text_content() for line in page.find_class("history-match")]
        matches = [item["match"] for item in client.get("/api/v1/queries", {"search": search}).json()["items"]]
        # A program is given a report only for words that stand together in it.
        assert matches == (lines if together else [])
        return lines, page.xpath("//mark/text()")

    stranger = django_user_model.objects.create_user("stranger")
    for owner in (stranger, user):
        query = store_query(owner, "Why?")
        Report.objects.create(query=query, data=saying("Deleted words."))
        query.report = Report.objects.create(query=query, version=2, data=saying("The **Große** Straße is shut."))
        query.save()
        query.documents.add(Document.objects.create(owner=owner, name="Übersicht.txt", size=1, data=b"a"))

    assert shown("strasse IS shut")[0] == ["The Große Straße is shut."]
    assert shown("grosse SHUT why", together=False) == (["The Große Straße is shut."], ["Große", "shut"])
    assert shown("装机容量") == (["青湾电站的 装机容量 <b>很大</b>"], ["装机容量"])
    assert shown("übersicht") == (["Übersicht.txt"], ["Übersicht"])
    assert shown("deleted") == shown("unchecked") == ([], [])
    query.loans.create(source="file-1", lender=stranger.queries.get())
    assert shown("shut") == shown("装机容量") == ([], [])


def test_a_search_that_was_cut_short_says_so(client, user, monkeypatch):
    monkeypatch.setattr("research.web.views.history.MAX_MATCHES", 2)
    for name in ("Tide one", "Tide two", "Tide three"):
        store_query(user, name)
    assert listed(client, q="tide") == ["Tide three", "Tide two"]
    assert "The newest 2 matches" in client.get(reverse("history"), {"q": "tide"}).text
    assert "3 questions" in client.get(reverse("history")).text


def test_rename_returns_only_to_our_own_pages(client, user):
    address = reverse("rename", args=[store_query(user, "Asked").pk])
    assert html.fromstring(client.get(address).text).xpath("//input[@autofocus]/@name") == ["title"]
    assert client.post(f"{address}?next=/history/%3Fpage%3D2", {"title": " New\tname "}).url == "/history/?page=2"
    assert client.post(address, {"title": "x" * 201}).status_code == 400
    assert listed(client) == ["New name"]
    assert client.post(f"{address}?next=//example.org/", {"title": ""}).url == "/history/"
    assert listed(client) == ["Asked"]


def test_delete_takes_the_report_and_the_files(client, user):
    query = store_report(user)
    query.documents.add(Document.objects.create(owner=user, name="a.txt", size=1, data=b"a"))
    response = client.post(f"{reverse('delete', args=[query.pk])}?next={reverse('query', args=[query.pk])}")
    assert response.url == reverse("history")
    assert [model.objects.count() for model in (Query, Report, Source, Document)] == [0, 0, 0, 0]


def test_run_again_starts_one_new_run_with_the_same_files(client, user):
    query = store_report(user)
    query.documents.add(Document.objects.create(owner=user, name="a.txt", size=1, data=b"a"))
    for _ in range(2):
        client.post(reverse("run_again", args=[query.pk]), {"once": "token"})
    again = Query.objects.exclude(pk=query.pk).get()
    assert (again.question, again.status, again.documents.get().name) == (query.question, "queued", "a.txt")
