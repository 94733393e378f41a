"""The services that a stored data folder names. Their ports are saved in it, so they cannot be chosen freely."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from filelock import FileLock

from tests.doubles.analyst import Analyst
from tests.doubles.model import ModelServer
from tests.doubles.pages import PAGES
from tests.doubles.search import Web

MODEL_KEY, SEARCH_KEY, PASSWORD = "sk-saved-in-the-admin", "tvly-saved-in-the-admin", "a long password"


@contextmanager
def outside_services():
    analyst = Analyst()
    with (
        FileLock(Path(tempfile.gettempdir(), "deertrail-upgrade-test.lock")),
        Web(dict(PAGES), port=18611) as web,
        ModelServer(analyst, port=18612) as model,
    ):
        yield SimpleNamespace(web=web, model=model, analyst=analyst)
