"""Django's settings. This is the only module that reads the environment; docs/settings.md lists every name."""

import sys
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from portal.accounts.settings import *  # noqa: F403
from portal.accounts.settings import from_environment
from portal.address import public_address, trusted_proxies
from portal.environment import env_file, one_of, open_data_folder, outgoing_proxy, read_environment, system_zone
from portal.logs import logging_settings
from portal.machines import channel_layer_from, database_from, shared_secret_key

env = read_environment()

# A wheel carries templates/, static/ and docs/ inside the package.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR / "bundled" if (PACKAGE_DIR / "bundled").is_dir() else PACKAGE_DIR.parent
MANUAL_DIR = ASSETS_DIR / "docs"
DATA_DIR = Path(env.get("PORTAL_DATA_DIR") or user_data_path("deertrail")).expanduser().resolve()
ENV_FILE = env_file()
LOG_FILE = DATA_DIR / "deertrail.log"

SECRET_KEY = open_data_folder(DATA_DIR)
DEBUG = False
PORTAL_SIGNUP = one_of(env, "PORTAL_SIGNUP", "invite", "open", "closed")

address = public_address(env.get("PORTAL_URL", ""))
PORTAL_URL = address.origin + address.path
TRUSTED_PROXIES = trusted_proxies(env.get("PORTAL_TRUSTED_PROXIES", ""))
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([address.host] if PORTAL_URL else [])]
CSRF_TRUSTED_ORIGINS = [address.origin] if PORTAL_URL else []
FORCE_SCRIPT_NAME = address.path or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = LANGUAGE_COOKIE_PATH = f"{address.path}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = address.secure
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if address.secure else 0
# These two ask for HSTS on subdomains and in browsers' own lists, which would bind sites that are not ours.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"] if address.secure else []

# Daphne holds a whole body in memory, so `portal.server` refuses a larger one before it arrives.
MAX_REQUEST_BYTES = 256 * 2**20
# Above the limit of a run, so that it is the run's own message that names the limit.
DATA_UPLOAD_MAX_NUMBER_FILES = 1500
# The ask form has a field for each of a grid's thousand files.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
FILE_UPLOAD_HANDLERS = ["portal.uploads.PathKeepingHandler"]

# Kept as text: `research.config.configuration` joins these with what an administrator saved, and checks them.
RESEARCH = outgoing_proxy(env) | {
    name: value
    for name, value in env.items()
    if name.startswith(("RESEARCH_", "OPENAI_", "SEARXNG_", "TAVILY_", "BRAVE_", "OPENALEX_", "SPEECH_"))
    or name in ("EXA_API_KEY", "SERPER_API_KEY", "NCBI_API_KEY", "SEMANTIC_SCHOLAR_API_KEY")
}

# Mail and single sign-on.
globals().update(from_environment(env))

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
    *(["allauth.socialaccount.providers.openid_connect"] if "OIDC_ISSUER" in env else []),
    "django_q",
]

MIDDLEWARE = [
    "portal.security.known_hosts_only",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.security.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "portal.accounts.zones.in_own_zone",
    "portal.accounts.recipients.note_recipient",
    "portal.accounts.expiry.way_back",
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
            ],
            "builtins": ["research.templatetags.wording"],
        },
    }
]

STATIC_URL = f"{address.path}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "deertrail.sqlite3",
        "OPTIONS": {
            # With the defaults, several writers meet lock errors. Deleted research is overwritten, not just unlinked.
            # Each commit reaches the disk, so that a power cut takes back no upload, edit or revoked link.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
}
if "DATABASE_URL" in env:
    DATABASES["default"] = database_from(env["DATABASE_URL"])
    SECRET_KEY = shared_secret_key(DATABASES["default"], proposal=SECRET_KEY)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS = {"default": channel_layer_from(env["REDIS_URL"])} if "REDIS_URL" in env else {}

CACHES = {
    # Limits on sign-in attempts must hold across processes, and not be culled to make room for others.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "portal_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

# A task only wakes a process; leases make runs safe. So a task that is lost or delivered twice does no harm.
Q_CLUSTER = {
    "name": "deertrail",
    "orm": "default",
    "cache": "local",
    "poll": 0.05,
    "queue_limit": 1,
    "timeout": 60,
    "retry": 90,
    "save_limit": -1,
    "ack_failures": True,
    # A process that has grown this large is replaced once it is idle. macOS counts bytes, and Linux kilobytes.
    "max_rss": 180_000 * (1024 if sys.platform == "darwin" else 1),
}

LOGGING = logging_settings(LOG_FILE, env, SECRET_KEY)

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
FORMAT_MODULE_PATH = "portal.locale"
TIME_ZONE = system_zone()
USE_TZ = True
