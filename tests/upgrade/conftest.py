import json
import os
import sqlite3
import uuid
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from zipfile import ZipFile

import httpx2
import pytest

from tests.doubles.portal import Portal
from tests.upgrade.outside import outside_services

STORED = Path(__file__).parent / "format-1"
# A plan that has waited for a week is cancelled, and this one has waited since the fixture was made.
JUST_ASKED = "UPDATE research_event SET created = '{now:%Y-%m-%d %H:%M:%S}' WHERE type = 'workflow:waiting'"


@contextmanager
def on_sqlite(folder):
    with ZipFile(STORED / "sqlite.zip") as archive:
        archive.extractall(folder)
    with closing(sqlite3.connect(folder / "data/deertrail.sqlite3")) as database, database:
        database.execute(JUST_ASKED.format(now=datetime.now(UTC)))
    yield {}


@contextmanager
def on_postgresql(folder):
    import psycopg

    with ZipFile(STORED / "postgresql.zip") as archive:
        archive.extractall(folder)
    name, server = f"upgrade_{uuid.uuid4().hex}", os.environ["TEST_DATABASE_URL"]
    url = urlsplit(server)._replace(path=name).geturl()
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        with psycopg.connect(url) as database:
            database.execute((folder / "dump.sql").read_text())
            database.execute("SET search_path TO public")
            database.execute(JUST_ASKED.format(now=datetime.now(UTC)))
        try:
            yield {"DATABASE_URL": url}
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """Today's `serve` on what the release stored. The model and the search are those that its administrator saved."""
    folder = tmp_path_factory.mktemp("upgrade")
    stored = on_postgresql if os.environ.get("TEST_DATABASE_URL") else on_sqlite
    with (
        stored(folder) as database,
        outside_services() as outside,
        Portal(folder / "data", RESEARCH_ALLOW_PRIVATE="127.0.0.1", **database) as portal,
    ):
        facts = json.loads((folder / "facts.json").read_text().replace("PORTAL/", f"{portal.url}/"))
        apis = {
            name: httpx2.Client(base_url=f"{portal.url}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=60)
            for name, key in facts["tokens"].items()
        }
        yield SimpleNamespace(**facts, **apis, portal=portal, outside=outside, folder=folder)
        for api in apis.values():
            api.close()
