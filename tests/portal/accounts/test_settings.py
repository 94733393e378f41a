import pytest
from django.core.exceptions import ImproperlyConfigured

from portal.accounts.settings import from_environment

SENDER = {"EMAIL_FROM": "research@example.org"}
CLIENT = {"OIDC_CLIENT_ID": "portal", "OIDC_CLIENT_SECRET": "hunter2"}


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://mail.example.org", (25, False, False)),
        ("SMTP+TLS://a:b@mail.example.org", (587, True, False)),
        ("smtps://a:b@mail.example.org/", (465, False, True)),
        ("smtp+ssl://a@example.org:b@mail.example.org:2465", (2465, False, True)),
    ],
)
def test_the_scheme_of_the_mail_address_decides_port_and_encryption(url, expected):
    values = from_environment({"EMAIL_URL": url, **SENDER})
    assert (values["EMAIL_PORT"], values["EMAIL_USE_TLS"], values["EMAIL_USE_SSL"]) == expected
    assert values["EMAIL_HOST"] == "mail.example.org"


@pytest.mark.parametrize(
    ("env", "named"),
    [
        ({"EMAIL_URL": "mail.example.org:587", **SENDER}, "EMAIL_URL"),
        ({"EMAIL_URL": "smtp://a:hunter2/x@mail.example.org", **SENDER}, "EMAIL_URL"),
        ({"EMAIL_URL": "smtp://a:12#hunter2@mail.example.org", **SENDER}, "EMAIL_URL"),
        ({"EMAIL_URL": "smtp://mail.example.org"}, "EMAIL_FROM"),
        ({"OIDC_ISSUER": "https://id.example.org", "OIDC_CLIENT_SECRET": "hunter2"}, "OIDC_CLIENT_ID"),
        (CLIENT, "OIDC_ISSUER"),
        ({"OIDC_ISSUER": "id.example.org", **CLIENT}, "OIDC_ISSUER"),
        ({"OIDC_ISSUER": "http://id.example.org", **CLIENT}, "https://"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(env, named):
    with pytest.raises(ImproperlyConfigured, match=named) as refusal:
        from_environment(env)
    assert "hunter2" not in str(refusal.value)
