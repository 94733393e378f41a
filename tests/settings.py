"""The real settings, on a scratch data folder and without whatever the developer has configured."""

import atexit
import os
import shutil
import tempfile

from tests.doubles.portal import is_setting

for name in list(filter(is_setting, os.environ)):
    del os.environ[name]
os.environ.update(RESEARCH_EMBEDDING_MODEL="none", RESEARCH_LOCAL_PORTS="none", HF_HUB_OFFLINE="1")
os.environ["PORTAL_ENV_FILE"] = os.devnull
os.environ["PORTAL_DATA_DIR"] = folder = tempfile.mkdtemp(prefix="deertrail-test-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)
if url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

from portal.settings import *  # noqa: E402, F403
from portal.settings import DATA_DIR, DATABASES  # noqa: E402

if not url:
    # A file, since workers reach it from other threads and processes.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "deertrail.sqlite3"}
    # No test cuts the power.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["tests.doubles.passwords.QuickHasher"]
# Or every test client would index all static files first.
WHITENOISE_AUTOREFRESH = True
