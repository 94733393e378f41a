"""Settings for accounts, mail and single sign-on."""

from email.utils import parseaddr
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from portal.environment import one_of

LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "ask"
CSRF_FAILURE_VIEW = "portal.accounts.expiry.csrf_failure"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

ACCOUNT_ADAPTER = "portal.accounts.adapter.Accounts"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_SESSION_REMEMBER = True
SOCIALACCOUNT_ADAPTER = "portal.accounts.sign_on.SignOn"

MAIL_CONFIGURED = False
# What the sign-on button calls the provider. Empty when there is none.
SIGN_ON_NAME = ""

MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465, "smtps": 465}


def from_environment(env: dict[str, str]) -> dict[str, Any]:
    return {**mail_settings(env), **sign_on_settings(env)}


def mail_settings(env: dict[str, str]) -> dict[str, Any]:
    if "EMAIL_URL" not in env:
        return {}
    url = server_address(env, "EMAIL_URL", *MAIL_PORTS, example="smtp+tls://user:password@mail.example.org:587")
    sender = env.get("EMAIL_FROM", "")
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured("EMAIL_URL needs EMAIL_FROM, the sender's address, such as research@example.org.")
    return {
        "MAIL_CONFIGURED": True,
        "DEFAULT_FROM_EMAIL": sender,
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": url.port or MAIL_PORTS[url.scheme],
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_TLS": url.scheme == "smtp+tls",
        "EMAIL_USE_SSL": url.scheme in ("smtp+ssl", "smtps"),
        "EMAIL_TIMEOUT": 15,
    }


def sign_on_settings(env: dict[str, str]) -> dict[str, Any]:
    if not env.keys() & {"OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET"}:
        return {}
    if missing := [name for name in ("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET") if name not in env]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    url = server_address(env, "OIDC_ISSUER", "https", "http", example="https://id.example.org/realms/team")
    if url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        # OpenID Connect relies on TLS to know that a token came from the provider.
        raise ImproperlyConfigured("OIDC_ISSUER must start with https://, unless the provider runs on this machine.")
    name = env.get("OIDC_NAME", url.hostname)
    client = {"server_url": env["OIDC_ISSUER"].rstrip("/"), "oauth_pkce_enabled": True}
    if "OIDC_TOKEN_AUTH_METHOD" in env:
        client["token_auth_method"] = one_of(env, "OIDC_TOKEN_AUTH_METHOD", "client_secret_basic", "client_secret_post")
    app = {
        "provider_id": "sso",
        "name": name,
        "client_id": env["OIDC_CLIENT_ID"],
        "secret": env["OIDC_CLIENT_SECRET"],
        "settings": client,
    }
    return {"SIGN_ON_NAME": name, "SOCIALACCOUNT_PROVIDERS": {"openid_connect": {"APPS": [app]}}}


def server_address(env: dict[str, str], name: str, *schemes: str, example: str) -> SplitResult:
    # The value is not shown: an address can hold a password.
    wrong = ImproperlyConfigured(
        f"{name} must look like {example}. Its scheme is one of {', '.join(schemes)}, "
        "and a / ? or # in a password is written %2F, %3F or %23."
    )
    try:
        url = urlsplit(env[name])
        port = url.port
    except ValueError:
        raise wrong from None
    if url.scheme not in schemes or not url.hostname or port == 0 or url.query or url.fragment or "@" in url.path:
        raise wrong
    return url
