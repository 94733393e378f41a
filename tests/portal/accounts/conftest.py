import re

import pytest
from django.test import Client

from portal.accounts.invitations import issue
from portal.accounts.models import Invitation
from portal.accounts.settings import from_environment
from tests.doubles.mail import Mailbox


@pytest.fixture
def environment(settings):
    """Applies mail and sign-on settings as if the portal had started with them."""

    def apply(**env):
        for name, value in from_environment(env).items():
            setattr(settings, name, value)

    return apply


@pytest.fixture
def mailbox(environment, settings):
    with Mailbox(login=("portal@example.org", "p/ss word")) as box:
        url = f"smtp://portal%40example.org:p%2Fss%20word@127.0.0.1:{box.port}"
        environment(EMAIL_URL=url, EMAIL_FROM="Research <research@example.org>")
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        box.link = lambda: re.search(r"http\S+", box.messages[-1].get_content())[0]
        yield box


@pytest.fixture
def invite(admin_user):
    return lambda **fields: f"/accounts/invitation/{issue(Invitation(inviter=admin_user, **fields))}/"


@pytest.fixture
def join():
    """Fills in the form at a link, in a browser of its own."""

    def post(link, username="newcomer", password="a long password", **fields):
        return Client().post(link, {"username": username, "password1": password, "password2": password, **fields})

    return post


@pytest.fixture
def signs_in():
    def attempt(login, password="a long password", **request):
        client = Client()
        client.post("/accounts/login/", {"login": login, "password": password}, **request)
        return "_auth_user_id" in client.session

    return attempt


@pytest.fixture
def owner(client, user):
    client.force_login(user)
    return client
