"""Every page route, as each kind of visitor."""

import uuid
from itertools import product

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.http import Http404
from django.test import Client
from django.urls import reverse
from lxml import html

from research.models import Comment, Document, Member, Podcast, Query, Template, Turn
from research.report.report import Paragraph, Report, Section, Sentence
from research.web import access, urls
from tests.doubles.stored import store_query, store_report

pytestmark = pytest.mark.django_db

READERS, EDITORS, OWNER, STAFF = {"owner", "editor", "reader"}, {"owner", "editor"}, {"owner"}, {"staff"}
# The id of the reader's membership and comment, and of the owner's file and template.
ROW = 9000
ROUTES = {
    "query": ("get", READERS),
    "progress": ("get", READERS),
    "source": ("get", READERS, "prices"),
    "image": ("get", READERS, "unit.jpg"),
    "export": ("get", READERS, "bib"),
    "artifact": ("get", READERS, 0),
    "podcast_audio": ("get", READERS),
    "podcast_progress": ("get", READERS),
    "comment_ids": ("get", READERS),
    "thread": ("get", READERS),
    "send_message": ("post", READERS),
    "clear_thread": ("post", READERS),
    "forget_turn": ("post", READERS, ROW),
    "add_answer": ("post", OWNER, ROW),
    "add_comment": ("post", READERS),
    "delete_comment": ("post", {"owner", "reader"}, ROW),
    "remove_member": ("post", {"owner", "reader"}, ROW),
    "review": ("post", EDITORS),
    "follow_up": ("post", EDITORS),
    "cancel": ("post", OWNER),
    "retry": ("post", OWNER),
    "run_again": ("post", OWNER),
    "run_with_search": ("post", OWNER),
    "run_without_search": ("post", OWNER),
    "rename": ("post", OWNER),
    "delete": ("post", OWNER),
    "share": ("post", OWNER),
    "revoke": ("post", OWNER),
    "watch": ("get", OWNER),
    "stop_watch": ("post", OWNER),
    "rerun_now": ("post", OWNER),
    "log": ("get", OWNER),
    "invite": ("post", OWNER),
    "switch_role": ("post", OWNER, ROW),
    "make_podcast": ("post", OWNER),
    "cancel_podcast": ("post", OWNER),
    "record_podcast": ("post", OWNER),
    "correct_cell": ("post", OWNER),
    "review_cell": ("post", OWNER),
    "change_sentence": ("post", OWNER),
    "delete_sentence": ("post", OWNER),
    "other_passages": ("get", OWNER),
    "cite_passage": ("post", OWNER),
    "change_title": ("post", OWNER),
    "check_again": ("post", OWNER),
    "read_rest": ("post", OWNER),
    "cancel_rest": ("post", OWNER),
    "cancel_check": ("post", OWNER),
    "version": ("get", OWNER, 1),
    "revise_section": ("post", OWNER),
    "cancel_revision": ("post", OWNER),
    "restore_version": ("post", OWNER),
    "editing_progress": ("get", OWNER),
    "admin_replay": ("get", STAFF),
    "admin_progress": ("get", STAFF),
    "admin_image": ("get", STAFF, "unit.jpg"),
}
OWN_PAGES = {
    **dict.fromkeys(["inbox", "unread", "inbox_settings", "watches"], "get"),
    **dict.fromkeys(["read_inbox", "save_inbox_settings"], "post"),
    **dict.fromkeys(["ask", "factcheck", "history", "shared_with_me", "library", "templates", "new_template"], "get"),
    **dict.fromkeys(["example", "estimate", "measure_file", "add_files"], "post"),
    "new_collection": "post",
}
OWN_ROWS = {"edit_template": "get", "delete_template": "post", "remove_file": "post"}
# The id of an earlier version of the owner's file.
VERSION, OWN_VERSIONS = ROW + 1, ("restore_file", "keep_both_files")
# Tried as each kind of visitor in tests/library/test_collections.py.
IN_A_COLLECTION = {route.name for route in [*urls.one_library, *urls.one_collection]}
PUBLIC = {"permalink", "shared_image", "set_language"}
# Tried as each kind of visitor in test_pages_original.py.
NEED_A_PDF = {"original_page"}
SENT = {"question": "And the noise?", "depth": "quick", "name": "reader", "role": "editor", "section": "summary"}
SENT |= {"row": 0, "column": 0}
SENT |= {
    "version": 1,
    "number": 1,
    "text": "It costs more.",
    "instruction": "Shorter",
    "passage": "a:0",
    "message": "Why?",
}


@pytest.fixture
def query(user):
    return store_report(user)


@pytest.fixture
def people(user, query, django_user_model, grant):
    people = {name: django_user_model.objects.create_user(name) for name in ("stranger", "reader", "editor")}
    people |= {name: django_user_model.objects.create_user(name, is_staff=True) for name in ("idle staff", "staff")}
    grant(people["staff"], "view", Query)
    Member.objects.create(query=query, user=people["editor"], role="editor")
    # A role on another query gives nothing on this one.
    Member.objects.create(query=store_query(user), user=people["stranger"], role="editor")
    Member.objects.create(pk=ROW, query=query, user=people["reader"])
    Comment.objects.create(pk=ROW, query=query, author=people["reader"], section="summary", text="Still so?")
    answer = Report(title="Why?", sections=[Section(heading="", blocks=[Paragraph(sentences=[Sentence(text="So.")])])])
    Turn.objects.create(pk=ROW, query=query, user=user, message="Why?", answer=answer.model_dump(mode="json"))
    Podcast.objects.create(query=query, title="A talk", version=0, audio=b"MP3")
    Template.objects.create(pk=ROW, owner=user, name="Memo", tone="plain", for_everyone=True)
    Document.objects.create(pk=ROW, owner=user, name="lease.txt", size=1, in_library=True)
    Document.objects.create(pk=VERSION, owner=user, name="old.txt", size=1, in_library=True, retired=query.created)
    return people | {"owner": user}


def is_sent_to_sign_in(response):
    return response.status_code == 302 and response.url.startswith(reverse("account_login"))


def test_every_route_is_listed_here():
    names = {getattr(route, "name", None) for route in [*urls.urlpatterns, *urls.one_query]} - {None}
    assert names | IN_A_COLLECTION == {
        *IN_A_COLLECTION,
        *ROUTES,
        *OWN_PAGES,
        *OWN_ROWS,
        *OWN_VERSIONS,
        *PUBLIC,
        *NEED_A_PDF,
    }


def test_a_route_is_open_only_to_those_it_is_for(query, people):
    routes = [(method, who, reverse(name, args=[query.pk, *more])) for name, (method, who, *more) in ROUTES.items()]
    routes += [(method, OWNER, reverse(name, args=[ROW])) for name, method in OWN_ROWS.items()]
    routes += [("post", OWNER, reverse(name, args=[VERSION])) for name in OWN_VERSIONS]
    clients = {who: Client() for who in (*people, "signed out")}
    for who, person in people.items():
        clients[who].force_login(person)
    for (method, allowed, address), (who, client) in product(routes, clients.items()):
        # Each visit is undone, since one may delete what the next needs.
        with transaction.atomic():
            response = getattr(client, method)(address, SENT)
            transaction.set_rollback(True)
        turned_away = response.status_code == 404 or (who == "signed out" and is_sent_to_sign_in(response))
        # This report has no model, no grid and no passage to offer, which only someone with access is told.
        served = response.status_code in (200, 302) or any(
            cause in response.text for cause in ("model", "grid", "offered")
        )
        assert (served and not is_sent_to_sign_in(response)) if who in allowed else turned_away, (address, who)
        assert "default-src 'self'" in response["Content-Security-Policy"]


@pytest.mark.parametrize(("name", "method"), OWN_PAGES.items())
def test_own_pages_need_a_sign_in(client, name, method):
    assert is_sent_to_sign_in(getattr(client, method)(reverse(name)))


def test_a_get_changes_nothing(client, user, query):
    client.force_login(user)
    before = list(Query.objects.values())
    for name, (method, _, *arguments) in ROUTES.items():
        if method == "post":
            status = client.get(reverse(name, args=[query.pk, *arguments])).status_code
            assert status == (200 if name in ("rename", "delete") else 405)
    assert list(Query.objects.values()) == before


@pytest.mark.parametrize("who", ["reader", "editor"])
def test_a_colleague_is_offered_only_what_they_may_use(client, query, people, who):
    Query.objects.filter(pk=query.pk).update(share_token="the-token")
    client.force_login(people[who])
    page = client.get(reverse("query", args=[query.pk]), {"edit": 1}).text
    assert "Vendors compared" in page
    assert "the-token" not in page
    addresses = html.fromstring(page).xpath("//@href | //@action | //@formaction | //@data-action | //@data-progress")
    offered = {address.partition("?")[0] for address in addresses}
    names = {name for name, (_, _, *more) in ROUTES.items() if reverse(name, args=[query.pk, *more]) in offered}
    assert {"export", "add_comment"} <= names
    assert [name for name in names if who not in ROUTES[name][1]] == []


@pytest.mark.parametrize("decide", [access.readable_query, access.editable_query, access.owned_query])
def test_odd_ids_and_visitors_are_not_found(user, query, decide):
    assert decide(user, str(query.pk)) == query
    for visitor, query_id in [(user, "nonsense"), (user, ""), (user, uuid.uuid4()), (AnonymousUser(), query.pk)]:
        with pytest.raises(Http404):
            decide(visitor, query_id)
    user.is_active = False
    with pytest.raises(Http404):
        decide(user, query.pk)


@pytest.mark.parametrize("token", ["", None, "\0", "unknown"])
def test_no_token_finds_an_unshared_query(query, token):
    with pytest.raises(Http404):
        access.shared_query(token)
