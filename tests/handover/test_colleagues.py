import pytest
from django.db import transaction

from research.handover import colleagues
from research.models import Podcast, Query, Usage
from research.refusals import Refused
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.stored import store_report

OWNER, MEMBERS = {"owner"}, {"owner", "editor", "reader"}
ROUTES = [
    ("GET", "podcast", "", MEMBERS),
    ("POST", "podcast", "", OWNER),
    ("DELETE", "podcast/job", "", OWNER),
    ("GET", "podcast/audio", "", MEMBERS),
    ("POST", "podcast/audio", "", OWNER),
    ("PUT", "sentences/0", {"version": 1, "text": "New words."}, OWNER),
    ("DELETE", "sentences/0?version=1", "", OWNER),
    ("POST", "revision", {"version": 1, "section": "summary", "instruction": "Shorter"}, OWNER),
    ("DELETE", "revision", "", OWNER),
    ("GET", "sentences/0/passages?version=1", "", OWNER),
    ("PUT", "title", {"version": 1, "text": "New words"}, OWNER),
    ("POST", "check", "", OWNER),
    ("DELETE", "check", "", OWNER),
    ("GET", "versions", "", OWNER),
    ("GET", "versions/1", "", OWNER),
    ("POST", "versions/1/restore", "", OWNER),
    ("GET", "artifacts/0", "", MEMBERS),
    ("GET", "images/{image}", "", MEMBERS),
    ("GET", "members", "", MEMBERS),
    ("POST", "members", {"user": "stranger", "role": "editor"}, OWNER),
    ("DELETE", "members/{reader}", "", {"owner", "reader"}),
    ("GET", "comments", "", MEMBERS),
    ("POST", "comments", {"section": "section-0", "text": "Sure?"}, MEMBERS),
    ("DELETE", "comments/{comment}", "", {"owner", "reader"}),
]


@pytest.fixture
def people(user, django_user_model):
    make = django_user_model.objects.create_user
    return {"owner": user, **{name: make(name, f"{name}@example.org") for name in ("editor", "reader", "stranger")}}


def test_every_route_answers_only_those_it_is_for(db, people, api_of, model):
    query = store_report(people["owner"])
    Podcast.objects.create(query=query, title="A talk", audio=b"mp3")
    colleagues.invite(query, "editor", "editor")
    ids = {
        "reader": colleagues.invite(query, "reader").pk,
        "comment": colleagues.add_comment(query, people["reader"], "summary", "Why?").pk,
        "image": query.images.first().name,
    }
    callers = {name: api_of(person) for name, person in {**people, "nobody": None}.items()}
    for method, path, body, allowed in ROUTES:
        for name, api in callers.items():
            with transaction.atomic():
                status = api(method, f"queries/{query.pk}/{path.format(**ids)}", body).status_code
                transaction.set_rollback(True)
            expected = range(200, 205) if name in allowed else [401 if name == "nobody" else 404]
            assert status in expected, (method, path, name)


def test_an_invitation_is_listed_changed_and_withdrawn(db, people, api_of, command):
    query, api = store_report(people["owner"]), api_of(people["reader"])
    assert "reader (reader)" in command("invite", query.pk, " READER@example.org")
    command("invite", query.pk, "Reader", "--role", "editor")
    assert [(item["owner"], item["role"]) for item in api("GET", "shared").json()["items"]] == [("owner", "editor")]
    assert api_of(people["stranger"])("GET", "shared").json()["count"] == 0
    command("invite", query.pk, "reader", "--remove")
    assert (api("GET", "shared").json()["count"], api("GET", f"queries/{query.pk}").status_code) == (0, 404)
    for name, cause in [("", "No account"), ("nobody", "No account"), ("owner", "owns")]:
        with pytest.raises(Refused, match=cause):
            colleagues.invite(query, name)


def test_a_comment_needs_words_and_a_section_of_the_report(db, user, command):
    query = store_report(user)
    assert "owner on references" in command("comments", query.pk, "--add", "references", "Add the survey.")
    for section, text, cause in [
        ("section-9", "A", "summary"),
        ("summary", " \0", "empty"),
        ("gaps", "a" * 4001, "4000"),
    ]:
        with pytest.raises(Refused, match=cause):
            colleagues.add_comment(query, user, section, text)


def test_an_editors_follow_up_is_their_own_and_has_only_the_cited_files(ask, work, people, api_of):
    files = {"station.txt": PAGES["/station"][1].encode(), "pay.txt": b"Salaries rise by 9 percent in spring."}
    query = ask(QUESTION, files=files)
    colleagues.invite(query, "editor", "editor")
    colleagues.invite(query, "reader")
    body = {"question": "Do salaries rise at the Marrow Bay station?", "parent": str(query.pk)}
    assert api_of(people["reader"])("POST", "queries", body).status_code == 404
    assert api_of(people["editor"])("POST", "queries", body).status_code == 202
    work()
    follow_up = Query.objects.get(parent=query)
    assert (follow_up.owner, [source.title for source in follow_up.sources.all()]) == (
        people["editor"],
        ["station.txt"],
    )
    assert dict(Usage.objects.values_list("user__username", "runs")) == {"owner": 1, "editor": 1}


def test_a_calculated_table_downloads_as_csv(db, user, api_of):
    query, api = store_report(user), api_of(user)
    columns = api("GET", f"queries/{query.pk}").json()["artifacts"][0]["columns"]
    response = api("GET", f"queries/{query.pk}/artifacts/0")
    assert response.content.decode("utf-8-sig").splitlines()[0] == ",".join(columns)
    assert ".csv" in response["Content-Disposition"]
    assert api("GET", f"queries/{query.pk}/artifacts/-1").status_code == 404
