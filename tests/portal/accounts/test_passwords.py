import pytest
from django.contrib.auth.models import User
from django.db import connection

from research.runs.submit import command_line_owner

pytestmark = pytest.mark.django_db
NEW = {"password1": "another long one", "password2": "another long one"}


def test_a_username_or_an_address_signs_in_whatever_its_case(signs_in):
    User.objects.create_user("Ranger", "Ranger@Example.org", "a long password")
    assert signs_in("ranger")
    assert signs_in(" rANGER@example.ORG ")
    assert not signs_in("ranger", "a wrong password")


def test_accounts_without_an_address_sign_in(signs_in):
    User.objects.create_superuser("operator", password="a long password")
    User.objects.create_user("member", password="a long password")
    assert signs_in("operator")
    assert signs_in("member")


def test_inactive_accounts_and_the_command_lines_owner_do_not_sign_in(signs_in, user):
    User.objects.update(is_active=False)
    assert not signs_in("owner")
    assert not signs_in(command_line_owner().username, "!")


def test_five_wrong_passwords_lock_an_account_from_every_address_and_host(signs_in, user, admin_user):
    for attempt in range(5):
        signs_in("owner", "wrong", REMOTE_ADDR=f"127.0.0.{attempt + 2}", HTTP_HOST=f"localhost:{attempt + 1}")

    assert not signs_in("OWNER")
    assert signs_in("admin", "password")
    with connection.cursor() as cursor:
        # The count is in the database, where every process finds it.
        cursor.execute("DELETE FROM portal_cache")
    assert signs_in("owner")


def test_the_admin_has_no_way_in_of_its_own(client, admin_user):
    response = client.post("/admin/login/?next=/admin/", {"username": "admin", "password": "password"})
    assert response.url == "/accounts/login/?next=%2Fadmin%2F"
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize(("wanted", "reached"), [("/account/", "/account/"), ("https://elsewhere.example/", "/")])
def test_signing_in_leads_on_only_within_the_portal(client, user, wanted, reached):
    form = {"login": "owner", "password": "a long password", "next": wanted}
    assert client.post("/accounts/login/", form).url == reached


def test_signing_out_takes_a_post(owner):
    owner.get("/accounts/logout/")
    assert "_auth_user_id" in owner.session
    assert owner.post("/accounts/logout/").url == "/accounts/login/"
    assert "_auth_user_id" not in owner.session


def test_changing_the_password_needs_the_old_one(owner, signs_in):
    owner.post("/accounts/password/change/", {"oldpassword": "wrong", **NEW})
    assert signs_in("owner")
    assert owner.post("/accounts/password/change/", {"oldpassword": "a long password", **NEW}).url == "/account/"
    assert signs_in("owner", NEW["password1"])


def test_without_mail_the_reset_page_points_to_an_administrator(client, user, mailoutbox):
    assert "Ask an administrator" in client.post("/accounts/password/reset/", {"email": user.email}).text
    assert not mailoutbox


def test_a_mailed_link_resets_the_password_once(client, user, mailbox, signs_in):
    client.post("/accounts/password/reset/", {"email": "Owner@example.org"})

    [message] = mailbox.messages
    assert (message["To"], message["From"]) == (user.email, "Research <research@example.org>")
    client.post(client.get(mailbox.link()).url, NEW)
    assert signs_in("owner", NEW["password1"])
    assert "no longer works" in client.get(mailbox.link(), follow=True).text


def test_a_mailed_link_has_the_portals_address_and_not_the_requests(client, user, mailbox, settings):
    settings.PORTAL_URL = "https://research.example.org"
    client.post("/accounts/password/reset/", {"email": user.email}, HTTP_HOST="localhost:1")
    assert mailbox.link().startswith("https://research.example.org/accounts/password/reset/key/")


def test_unknown_and_passwordless_addresses_get_the_same_page_and_no_mail(client, user, mailbox):
    User.objects.create_user("signs-on", "sso@example.org")
    addresses = [user.email, "nobody@example.org", "sso@example.org"]
    assert len({client.post("/accounts/password/reset/", {"email": email}).url for email in addresses}) == 1
    assert [message["To"] for message in mailbox.messages] == [user.email]


def test_a_mail_server_that_refuses_is_reported(client, user, mailbox):
    mailbox.login = ("someone", "else")
    assert "could not be sent" in client.post("/accounts/password/reset/", {"email": user.email}).text


def test_an_invitation_is_mailed_and_its_link_works(admin_client, mailbox, join):
    admin_client.post("/admin/accounts/invitation/add/", {"email": "new@example.org"})
    assert mailbox.messages[0]["To"] == "new@example.org"
    assert join(mailbox.link()).status_code == 302


def test_an_invitation_that_cannot_be_mailed_is_still_shown(admin_client, mailbox):
    mailbox.login = ("someone", "else")
    page = admin_client.post("/admin/accounts/invitation/add/", {"email": "new@example.org"}, follow=True).text
    assert "could not be sent" in page
    assert "/accounts/invitation/" in page.partition('class="secret"')[2]
