from http.client import HTTPConnection

import pytest
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.contrib.auth import get_user
from django.contrib.auth.models import User

from portal.accounts.first_admin import setup_link
from portal.accounts.models import Invitation
from tests.doubles.identity import Identity

pytestmark = pytest.mark.django_db
START = "/accounts/oidc/sso/login/"


@pytest.fixture
def identity(environment, monkeypatch):
    # The provider's app is installed only when the portal starts with OIDC_ISSUER.
    monkeypatch.setitem(registry.provider_map, "openid_connect", OpenIDConnectProvider)
    with Identity() as provider:
        environment(**provider.environment)
        yield provider


@pytest.fixture
def sign_on(client, identity):
    """Goes to the provider and back as a browser would, and returns the portal's answer."""

    def go(**form):
        address = client.post(START, form)["Refresh"].partition("url=")[2]
        browser = HTTPConnection("127.0.0.1", identity.port)
        browser.request("GET", address.removeprefix(identity.url))
        back = browser.getresponse().headers["Location"]
        browser.close()
        return client.get(back)

    return go


def test_an_open_portal_admits_the_providers_people_and_no_others(client, settings, sign_on, join, admin_user):
    settings.PORTAL_SIGNUP = "open"
    assert "Continue with Team ID" in client.get("/accounts/login/").text

    assert sign_on(next="/account/").url == "/account/"
    join("/accounts/signup/")

    new = User.objects.get(is_staff=False)
    assert (get_user(client), new.username, new.email) == (new, "colleague", "colleague@example.org")
    assert not new.has_usable_password()
    assert client.get("/accounts/password/change/", follow=True).redirect_chain[-1][0] == "/account/"


def test_by_default_a_newcomer_needs_an_invitation_once(client, sign_on, invite):
    assert "Ask one of them for an invitation" in sign_on().text

    client.get(invite())
    sign_on()
    client.logout()
    sign_on()

    assert get_user(client).username == "colleague"
    assert not Invitation.objects.exists()


@pytest.mark.parametrize("first_release", [False, True])
def test_another_issuers_subject_is_another_person(client, settings, sign_on, identity, admin_user, first_release):
    settings.PORTAL_SIGNUP = "open"
    sign_on()
    if first_release:
        SocialAccount.objects.update(uid=identity.person["sub"])
    client.logout()
    sign_on()
    assert get_user(client).username == "colleague"

    client.logout()
    identity.issuer = "https://other.example.org"
    identity.person |= {"preferred_username": "stranger", "email": "stranger@example.org"}
    sign_on()
    assert get_user(client).username == "stranger"


def test_only_the_setup_link_lets_sign_on_take_an_empty_portal(client, settings, sign_on):
    settings.PORTAL_SIGNUP = "open"
    sign_on()
    assert not User.objects.exists()

    client.get(setup_link(""))
    sign_on()
    assert get_user(client).is_superuser


def test_an_account_is_never_taken_over_by_its_address_but_can_be_connected(client, settings, identity, sign_on, user):
    settings.PORTAL_SIGNUP = "closed"
    identity.person["email"] = "Owner@example.org"
    assert sign_on().status_code == 409
    assert get_user(client).is_anonymous

    client.force_login(user)
    assert sign_on(process="connect").url == "/account/"
    assert "Connect again" in client.get("/account/").text
    client.logout()
    sign_on()
    assert get_user(client) == user


@pytest.mark.parametrize("name", ["command line", "ADMIN", None])
def test_a_name_that_cannot_be_used_is_replaced(client, settings, identity, sign_on, admin_user, name):
    settings.PORTAL_SIGNUP = "open"
    identity.person["preferred_username"] = name
    sign_on()
    assert get_user(client).username == "colleague"


@pytest.mark.parametrize("claims", [{"aud": "another-client"}, {"iss": "https://elsewhere.example"}, {"exp": 1}])
def test_a_token_that_is_not_for_us_signs_nobody_in(client, settings, identity, sign_on, admin_user, claims):
    settings.PORTAL_SIGNUP = "open"
    identity.claims = claims
    assert "Signing on did not work" in sign_on().text
    assert get_user(client).is_anonymous


def test_a_refusal_at_the_provider_is_explained(client, identity, sign_on):
    identity.refusal = "access_denied"
    assert "cancelled" in client.get(sign_on().url).text


def test_a_wrong_issuer_is_explained_and_logged(client, identity, environment, caplog):
    environment(**identity.environment | {"OIDC_ISSUER": f"{identity.url}/no-such-realm"})
    assert client.post(START).status_code == 502
    assert "OIDC_ISSUER" in caplog.text


def test_without_a_provider_there_is_no_sign_on(client):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert client.post(START).status_code == 404
    assert client.get(f"{START}callback/").status_code == 404


def test_the_secret_is_sent_as_the_client_was_registered(
    client, settings, environment, identity, sign_on, admin_user, caplog
):
    settings.PORTAL_SIGNUP, identity.auth_method = "open", "client_secret_basic"
    sign_on()
    assert not get_user(client).is_authenticated
    assert "OIDC_TOKEN_AUTH_METHOD" in caplog.text

    environment(**identity.environment, OIDC_TOKEN_AUTH_METHOD="client_secret_basic")
    sign_on()
    assert get_user(client).username == "colleague"
