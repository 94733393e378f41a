import re

import pytest
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from django.contrib.admin.models import LogEntry
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from portal.accounts.models import Invitation
from portal.accounts.tokens import create_token, user_for
from research.handover.sharing import share
from research.models import Job, Member, Query, Quota
from research.runs import jobs
from research.runs.submit import command_line_owner
from research.web.access import may_edit
from tests.doubles.history import stored_query

pytestmark = pytest.mark.django_db
PASSWORD = {"password1": "another long one", "password2": "another long one"}
NO_QUOTA = {"quota-TOTAL_FORMS": 1, "quota-INITIAL_FORMS": 0}


def link_on(page):
    return re.search(r'data-copy="(.+?)"', page.text)[1]


def who_chooses_a_password(link):
    browser = Client()
    browser.post(browser.get(link).url, PASSWORD)
    return get_user(browser)


@pytest.fixture
def edit(admin_client):
    def post(user, **changes):
        form = {"username": user.username, "email": user.email, "is_active": True, **NO_QUOTA, **changes}
        return admin_client.post(f"/admin/auth/user/{user.pk}/change/", form)

    return post


def test_an_invitation_is_shown_once_and_can_be_withdrawn(admin_client, client, act):
    link = link_on(admin_client.post("/admin/accounts/invitation/add/", {"administrator": "on"}, follow=True))
    assert link not in admin_client.get("/admin/accounts/invitation/add/").text
    assert Invitation.objects.get().administrator
    assert link not in admin_client.get("/admin/accounts/invitation/").text
    assert client.get(link).status_code == 200

    act("delete_selected", Invitation.objects.get(), post="yes")
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("form", [{"once": "a"}, {"email": "new@example.org"}])
def test_no_spare_invitation_is_left_by_a_form_sent_twice(admin_client, form):
    for _ in range(2):
        admin_client.post("/admin/accounts/invitation/add/", form)
    assert Invitation.objects.count() == 1


def test_an_invitation_that_could_not_work_is_refused(admin_client, settings, user):
    assert "already has an account" in admin_client.post("/admin/accounts/invitation/add/", {"email": user.email}).text
    settings.PORTAL_SIGNUP = "closed"
    assert "PORTAL_SIGNUP is closed" in admin_client.post("/admin/accounts/invitation/add/").text
    assert not Invitation.objects.exists()


def test_a_reset_link_from_the_admin_needs_no_mail_and_no_address(act):
    member = User.objects.create_user("member", password="forgotten")
    assert who_chooses_a_password(link_on(act("make_reset_links", member))) == member


@pytest.mark.parametrize("way", ["link", "command"])
def test_a_reset_ends_tokens_and_other_sign_ins(act, user, monkeypatch, way):
    token, elsewhere = create_token(user, "laptop"), Client()
    elsewhere.force_login(user)
    if way == "link":
        who_chooses_a_password(link_on(act("make_reset_links", user)))
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD["password1"])
        call_command("changepassword", "owner")
    assert (user_for(token), get_user(elsewhere).is_authenticated) == (None, False)


def test_switching_off_stops_runs_permalinks_editors_and_sign_ins(edit, user, admin_user):
    done, elsewhere = stored_query(user), Client()
    elsewhere.force_login(user)
    permalink = f"/shared/{share(done)}/"
    Member.objects.create(query=done, user=admin_user, role="editor")
    jobs.enqueue(done, Job.PODCAST)
    jobs.enqueue(stored_query(user, status="running"))
    stored_query(user, status="waiting")
    others = [jobs.enqueue(stored_query(admin_user, status="queued"))]
    others.append(jobs.enqueue(done, Job.CHAT, turn=done.turns.create(user=admin_user)))
    jobs.enqueue(others[0].query, Job.CHAT, turn=others[0].query.turns.create(user=user))

    edit(user, is_active=False)
    assert sorted(user.queries.values_list("status", flat=True)) == ["cancelled", "cancelled", "done"]
    assert list(Job.objects.all()) == others
    assert (Client().get(permalink).status_code, may_edit(admin_user, done)) == (404, False)

    edit(user, is_active=True)
    assert (Client().get(permalink).status_code, get_user(elsewhere).is_authenticated) == (200, False)


def test_an_added_person_chooses_their_own_password(admin_client, settings):
    settings.PORTAL_SIGNUP = "closed"
    page = admin_client.post(
        "/admin/auth/user/add/", {"username": "newcomer", "is_active": True, **NO_QUOTA}, follow=True
    )
    assert page.redirect_chain
    assert who_chooses_a_password(link_on(page)).username == "newcomer"


def test_inactive_accounts_and_the_command_lines_owner_get_no_link(admin_client, act, user):
    User.objects.filter(pk=user.pk).update(is_active=False)
    assert "data-copy" not in act("make_reset_links", user, command_line_owner()).text
    assert "command line" not in admin_client.get("/admin/auth/user/").text


def test_one_box_makes_and_unmakes_an_administrator(edit, user):
    for role in (True, False):
        edit(user, is_superuser=role)
        assert User.objects.values_list("is_staff", "is_superuser").get(pk=user.pk) == (role, role)


def test_administrators_cannot_lock_themselves_out(edit, act, admin_client, admin_user):
    edit(admin_user, is_active=False, is_superuser=False)
    act("delete_selected", admin_user, post="yes")
    admin_client.post(f"/admin/auth/user/{admin_user.pk}/delete/", {"post": "yes"})
    assert User.objects.filter(is_active=True, is_staff=True, is_superuser=True).get() == admin_user


def test_a_changed_address_no_longer_leads_to_the_account(edit, user):
    EmailAddress.objects.create(user=user, email=user.email, primary=True)
    edit(user, email="New@example.org")
    assert (filter_users_by_email("owner@example.org"), filter_users_by_email("new@example.org")) == ([], [user])


@pytest.mark.parametrize("taken", [{"username": "ADMIN"}, {"email": "Admin@example.com"}])
def test_two_people_cannot_share_a_name_or_an_address(edit, user, taken):
    assert "Someone already has" in edit(user, **taken).text


def test_a_quota_is_saved_unless_it_makes_no_sense(edit, admin_client, user):
    for name, value in (("concurrency", 0), ("monthly_cost_usd", -1), ("monthly_cost_usd", "nan")):
        edit(user, **{f"quota-0-{name}": value})
    assert not Quota.objects.exists()

    edit(user, **{"quota-0-daily_runs": 0, "quota-0-monthly_cost_usd": 12.5})
    assert "0 a day, $12.50 a month" in admin_client.get("/admin/auth/user/").text


def test_deleting_a_person_deletes_their_research(act, user, admin_user):
    stored_query(user)
    kept = stored_query(admin_user)
    act("delete_selected", user, post="yes")
    assert (User.objects.get(), Query.objects.get()) == (admin_user, kept)
    assert not LogEntry.objects.exists()
