"""Django's settings. This is the only module that reads the environment; docs/settings.md lists every name."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from portal.accounts.settings import *  # noqa: F403
from portal.environment import one_of, open_data_folder, read_environment

env = read_environment()

# A wheel carries templates/, static/ and docs/ inside the package.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR / "bundled" if (PACKAGE_DIR / "bundled").is_dir() else PACKAGE_DIR.parent
MANUAL_DIR = ASSETS_DIR / "docs"
DATA_DIR = Path(env.get("PORTAL_DATA_DIR") or user_data_path("deertrail")).expanduser().resolve()

SECRET_KEY = open_data_folder(DATA_DIR)
DEBUG = False
PORTAL_URL = env.get("PORTAL_URL", "").rstrip("/")
PORTAL_SIGNUP = one_of(env, "PORTAL_SIGNUP", "invite", "open", "closed")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

# Kept as text: `research.runs.configuration` joins these with what an administrator saved, and checks them.
RESEARCH = {
    name: value
    for name, value in env.items()
    if name.startswith(("RESEARCH_", "OPENAI_", "SEARXNG_", "TAVILY_", "BRAVE_", "OPENALEX_", "SPEECH_", "HTTPS_PROXY"))
}

INSTALLED_APPS = [
    "research",
    "portal.accounts",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "django_q",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.security.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "portal.urls"
ASGI_APPLICATION = "portal.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "deertrail.sqlite3",
        "OPTIONS": {
            # With the defaults, several writers meet lock errors. Deleted research is overwritten, not just unlinked.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {
    # Limits on sign-in attempts must hold across processes.
    "default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "portal_cache"},
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

Q_CLUSTER = {"name": "deertrail", "orm": "default", "cache": "local", "timeout": 3600, "retry": 7200}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"
USE_TZ = True
