import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from portal.accounts.invitations import issue
from portal.accounts.models import Invitation
from research.admin.site import site
from research.models import Collection, Query, Setting, Template
from research.usage.quotas import add_usage
from tests.doubles.history import stored_query

pytestmark = pytest.mark.django_db
INLINE = re.compile(r"<script(?![^>]*\ssrc=)|<style|<[^>]*\s(style|on[a-z]+)=")


@pytest.fixture
def pages(user, admin_user):
    """Every list, a row's page for each, and the admin's own pages."""
    query = stored_query(user, "<script>alert(1)</script>")
    add_usage(user.pk, runs=1)
    Template.objects.create(owner=user, name="<style>")
    Collection.objects.create(name="<style>").seats.create(user=user)
    issue(Invitation(inviter=admin_user))
    paths = ["", "connections/", "accounts/invitation/add/", "auth/user/add/", f"research/query/{query.pk}/delete/"]
    for model in site._registry:
        listing = f"{model._meta.app_label}/{model._meta.model_name}/"
        paths += [listing, f"{listing}{model.objects.order_by('pk')[0].pk}/change/"]
    return [f"/admin/{path}" for path in paths]


def test_every_page_opens_for_an_administrator_without_inline_script_or_style(admin_client, pages):
    for path in pages:
        response = admin_client.get(path)
        assert (path, response.status_code, INLINE.search(response.text)) == (path, 200, None)


def test_no_page_opens_for_a_member_or_a_visitor(client, user, pages):
    client.force_login(user)
    for path in pages:
        for visitor in (client, Client()):
            assert visitor.get(path).url.startswith("/admin/login/")
            assert visitor.post(path).url.startswith(("/admin/login/", "/accounts/login/"))
    assert client.get("/admin/login/").status_code == 403
    assert Client().get("/admin/login/").url.startswith("/accounts/login/")


def test_staff_get_only_what_they_were_given_and_never_people_or_connections(client, user, grant):
    query = stored_query(user, "A private matter", status="failed")
    staff = User.objects.create_user("staff", is_staff=True)
    client.force_login(staff)
    assert "A private matter" not in client.get("/admin/").text

    for action, model in (("view", Query), ("change", User), ("add", Invitation)):
        grant(staff, action, model)
    assert "A private matter" in client.get("/admin/").text
    client.post("/admin/research/query/", {"action": "retry", "_selected_action": query.pk})
    assert Query.objects.get().status == "failed"
    for path in ("connections/", "accounts/invitation/add/", f"auth/user/{staff.pk}/change/"):
        assert client.post(f"/admin/{path}", {"RESEARCH_MODEL": "mine"}).status_code == 403
    assert not Setting.objects.exists()


def test_the_admin_leaves_passwords_and_signing_out_to_the_portal(admin_client):
    assert admin_client.get(reverse("admin:password_change")).url == "/accounts/password/change/"
    assert admin_client.get(reverse("admin:logout")).url == "/accounts/logout/"
