"""What several machines share: PostgreSQL, Redis and the secret key. The drivers are an extra."""

from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured

# Numbers of PostgreSQL advisory locks. Any will do, so long as every release uses the same.
SECRET_LOCK, MIGRATION_LOCK = 808501, 808502


def require_driver(module: str, setting: str) -> None:
    if not find_spec(module):
        raise ImproperlyConfigured(
            f"{setting} is set, but its driver is not installed. Install the `cluster` extra: "
            "`make run EXTRAS=cluster`, or `pip install '.[cluster]'` in Deertrail's folder."
        )


def database_from(url: str) -> dict[str, Any]:
    from environ import Env

    # The value is not shown: it holds a password.
    wrong = ImproperlyConfigured(
        "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, with any of @ / # ? in the password "
        "percent-encoded. Leave it unset to use SQLite."
    )
    if not url.startswith(("postgres://", "postgresql://")):
        raise wrong
    require_driver("psycopg", "DATABASE_URL")
    try:
        database: dict[str, Any] = Env.db_url_config(url)
    except ValueError as error:
        raise wrong from error
    if not database.get("NAME"):
        raise wrong
    # Without these, a database host that vanishes is waited for for hours.
    patience = {"connect_timeout": 5, "keepalives_idle": 15, "tcp_user_timeout": 30_000}
    return {**database, "OPTIONS": patience | database.get("OPTIONS", {})}


def channel_layer_from(url: str) -> dict[str, Any]:
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:6379/0.")
    require_driver("channels_redis", "REDIS_URL")
    return {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [url]}}


def shared_secret_key(database: dict[str, Any], proposal: str) -> str:
    """The key of the first machine that used this database. Django cannot connect yet: its settings need the key."""
    import psycopg

    names = {"dbname": "NAME", "user": "USER", "password": "PASSWORD", "host": "HOST", "port": "PORT"}
    given = {name: database[key] for name, key in names.items() if database.get(key)}
    try:
        with psycopg.connect(**given, **database["OPTIONS"]) as connection:
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [SECRET_LOCK])
            connection.execute("CREATE TABLE IF NOT EXISTS portal_secret (key text NOT NULL)")
            if row := connection.execute("SELECT key FROM portal_secret").fetchone():
                return str(row[0])
            connection.execute("INSERT INTO portal_secret VALUES (%s)", [proposal])
            return proposal
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        raise ImproperlyConfigured(f"PostgreSQL cannot be used ({cause}). Check DATABASE_URL.") from error
