"""Every page route, as each kind of visitor."""

import uuid

import pytest
from django.contrib.auth.models import AnonymousUser, Permission
from django.http import Http404
from django.urls import reverse

from research.models import Member, Query
from research.web import access, urls
from tests.doubles.stored import store_query, store_report

pytestmark = pytest.mark.django_db

READERS, EDITORS, OWNER, STAFF = {"owner", "editor", "reader"}, {"owner", "editor"}, {"owner"}, {"staff"}
ROUTES = {
    "query": ("get", READERS),
    "progress": ("get", READERS),
    "source": ("get", READERS, "prices"),
    "image": ("get", READERS, "unit.jpg"),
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
    "admin_replay": ("get", STAFF),
    "admin_progress": ("get", STAFF),
    "admin_image": ("get", STAFF, "unit.jpg"),
}
OWN_PAGES = {"ask": "get", "history": "get", "example": "post"}
PUBLIC = {"permalink", "shared_image"}


@pytest.fixture
def query(user):
    return store_report(user)


@pytest.fixture
def people(user, query, django_user_model):
    people = {name: django_user_model.objects.create_user(name) for name in ("stranger", "reader", "editor")}
    people |= {name: django_user_model.objects.create_user(name, is_staff=True) for name in ("idle staff", "staff")}
    people["staff"].user_permissions.add(Permission.objects.get(codename="view_query"))
    for role in ("reader", "editor"):
        Member.objects.create(query=query, user=people[role], role=role)
    # A role on another query gives nothing on this one.
    Member.objects.create(query=store_query(user), user=people["stranger"], role="editor")
    return people | {"owner": user}


def is_sent_to_sign_in(response):
    return response.status_code == 302 and response.url.startswith(reverse("account_login"))


def test_every_route_is_listed_here():
    names = {getattr(route, "name", None) for route in [*urls.urlpatterns, *urls.one_query]} - {None}
    assert names == {*ROUTES, *OWN_PAGES, *PUBLIC}


@pytest.mark.parametrize("name", ROUTES)
def test_a_route_is_open_only_to_those_it_is_for(client, query, people, name):
    method, allowed, *arguments = ROUTES[name]
    address = reverse(name, args=[query.pk, *arguments])

    def visit():
        return getattr(client, method)(address, {"question": "And the noise?", "depth": "quick"})

    signed_out = visit()
    assert is_sent_to_sign_in(signed_out) or signed_out.status_code == 404
    for who, person in people.items():
        client.force_login(person)
        response = visit()
        assert response.status_code in ((200, 302) if who in allowed else (404,)), who
        assert not is_sent_to_sign_in(response)
        assert "default-src 'self'" in response["Content-Security-Policy"]


@pytest.mark.parametrize(("name", "method"), OWN_PAGES.items())
def test_own_pages_need_a_sign_in(client, name, method):
    assert is_sent_to_sign_in(getattr(client, method)(reverse(name)))


def test_a_get_changes_nothing(client, user, query):
    client.force_login(user)
    before = list(Query.objects.values())
    for name, (method, *_) in ROUTES.items():
        if method == "post":
            status = client.get(reverse(name, args=[query.pk])).status_code
            assert status == (200 if name in ("rename", "delete") else 405)
    assert list(Query.objects.values()) == before


def test_a_reader_is_offered_nothing_of_the_owners(client, query, people):
    Query.objects.filter(pk=query.pk).update(share_token="the-token")
    client.force_login(people["reader"])
    page = client.get(reverse("query", args=[query.pk])).text
    assert "Vendors compared" in page
    assert "the-token" not in page
    assert not [name for name in ("delete", "revoke", "follow_up") if reverse(name, args=[query.pk]) in page]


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
