from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from portal.accounts import entrance
from portal.accounts.first_admin import setup_link
from portal.accounts.invitations import issue
from portal.accounts.models import Invitation
from portal.accounts.people import accounts
from research.config.configuration import load_configuration
from research.runs.submit import command_line_owner

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("signup", ["invite", "open", "closed"])
def test_the_setup_link_makes_one_administrator_and_signs_them_in(settings, join, signup):
    settings.PORTAL_SIGNUP = signup
    command_line_owner()
    link, other = setup_link("http://testserver/"), setup_link("http://testserver")

    response = join(link)

    first = accounts().get()
    assert (first.is_staff, first.is_superuser, response.url) == (True, True, "/")
    assert response.client.get("/admin/").status_code == 200
    assert [join(used, "second").status_code for used in (link, other)] == [404, 404]
    assert setup_link("http://testserver") is None


def test_an_invitation_to_one_address_cannot_take_another(invite, join):
    join(invite(email="newcomer@example.org"), email="director@example.org")
    assert User.objects.get(username="newcomer").email == "newcomer@example.org"


def test_an_empty_portal_cannot_be_taken_without_the_link(settings, client, join):
    settings.PORTAL_SIGNUP = "open"
    command_line_owner()
    setup_link("")

    join("/accounts/signup/")
    join("/accounts/setup/guess/")

    assert not accounts().exists()
    assert "<code>deertrail serve</code>" in client.get("/accounts/login/").text


def test_the_setup_link_dies_when_an_account_is_made_another_way(join):
    link = setup_link("")
    User.objects.create_superuser("operator")
    assert join(link).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_people_who_submit_setup_links_together_make_one_administrator(join, monkeypatch):
    links = [setup_link(""), setup_link("")]
    together, form_valid = Barrier(3, timeout=20), entrance.Join.form_valid

    def after_all_have_passed_the_first_check(view, form):
        together.wait()
        return form_valid(view, form)

    def submit(number):
        try:
            return join(links[number % 2], f"racer{number}").status_code
        finally:
            connection.close()

    monkeypatch.setattr(entrance.Join, "form_valid", after_all_have_passed_the_first_check)
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(submit, range(3))) == [302, 404, 404]
    assert accounts().count() == 1


@pytest.mark.parametrize("administrator", [False, True])
def test_an_invitation_makes_one_account_with_its_role(client, invite, join, administrator):
    link = invite(email="new@example.org", administrator=administrator)
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    assert 'value="new@example.org"' in client.get(link).text

    join(link)

    new = User.objects.get(username="newcomer")
    assert (new.is_staff, new.is_superuser) == (administrator, administrator)
    assert join(link, "second").status_code == 404


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"password": "password"}, "too common"),
        ({"username": "ADMIN"}, "already exists"),
        ({"username": "command line"}, "Enter a valid username"),
        ({"email": "Admin@example.com"}, "already registered"),
    ],
)
def test_a_refused_form_says_why_and_keeps_the_invitation(invite, join, fields, reason):
    link = invite()
    assert reason in join(link, **fields).text
    assert join(link).status_code == 302


def test_an_expired_invitation_is_refused(invite, join):
    link = invite()
    Invitation.objects.update(expires=timezone.now())
    assert join(link).status_code == 404


def test_invitations_end_with_their_inviters_role(invite, join):
    link = invite(administrator=True)
    User.objects.update(is_superuser=False)
    assert join(link).status_code == 404


def test_someone_signed_in_does_not_use_up_a_link(admin_client, invite, join):
    link = invite()
    assert "already have an account" in admin_client.get(link).text
    assert join(link).status_code == 302


@pytest.mark.parametrize(
    ("signup", "admitted"), [("open", {"invited", "uninvited"}), ("invite", {"invited"}), ("closed", set())]
)
def test_portal_signup_decides_who_may_join(settings, invite, join, signup, admitted):
    settings.PORTAL_SIGNUP = signup
    join(invite(), "invited")
    join("/accounts/signup/", "uninvited")
    assert {user.username for user in User.objects.filter(is_staff=False)} == admitted


def test_the_first_administrator_is_asked_for_a_contact_and_nobody_else(client, join):
    link = setup_link("http://testserver")
    assert "Wikipedia" in client.get(link).text
    join(link, contact="ops@example.org")
    assert load_configuration().reading.contact == "ops@example.org"
    join(f"/accounts/invitation/{issue(Invitation(inviter=User.objects.get()))}/", "second", contact="x@example.org")
    assert (User.objects.count(), load_configuration().search.contact) == (2, "ops@example.org")
