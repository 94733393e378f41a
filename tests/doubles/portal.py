"""The real `serve` or `worker`, in processes of their own."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import psutil

ROOT = Path(__file__).parents[2]
OWN = ("RESEARCH_", "OPENAI_", "SEARXNG_", "TAVILY_", "BRAVE_", "OPENALEX_", "SPEECH_", "PORTAL_", "EMAIL_", "OIDC_")
OWN += ("EXA_", "SERPER_", "NCBI_", "SEMANTIC_SCHOLAR_")
ALSO_OWN = ("DATABASE_URL", "REDIS_URL", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")


def is_setting(name):
    """Whether the product reads this variable, so that the developer's own value must not reach a test."""
    return name.startswith(OWN) or name.upper() in ALSO_OWN


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=30, explain=lambda: ""):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s. {explain()}"
        time.sleep(0.03)
    return value


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Portal:
    """`with Portal(folder, RESEARCH_WORKERS=2) as portal:` serves at `portal.url`. Keywords are its environment.

    `Portal.on_test_database()` shares the test's own database (use `transactional_db`), secret key and settings.
    `command="worker"` starts the workers alone.
    """

    def __init__(self, data_dir, command="serve", arguments=(), port=None, **settings):
        self.data_dir, self.command, self.port = Path(data_dir), command, port or free_port()
        self.arguments = [*arguments, "--port", str(self.port)] if command == "serve" else list(arguments)
        self.url = f"http://127.0.0.1:{self.port}"
        outer = {name: value for name, value in os.environ.items() if not is_setting(name)}
        own = {
            "PORTAL_DATA_DIR": data_dir,
            "PORTAL_ENV_FILE": os.devnull,
            "RESEARCH_EMBEDDING_MODEL": "none",
            "RESEARCH_LOCAL_PORTS": "none",
        } | settings
        self.env = outer | {name: str(value) for name, value in own.items()}
        self.log = tempfile.TemporaryFile("a+b")  # noqa: SIM115  It outlives the processes, for `output`.
        self.process = None

    @classmethod
    def on_test_database(cls, command="serve", data_dir=None, **extra):
        from django.conf import settings
        from django.db import connection

        from portal.machines import shared_secret_key

        if connection.vendor == "postgresql":
            address = urlsplit(os.environ["TEST_DATABASE_URL"])._replace(path=connection.settings_dict["NAME"])
            extra.setdefault("DATABASE_URL", address.geturl())
            shared_secret_key(connection.settings_dict, settings.SECRET_KEY)
        return cls(data_dir or settings.DATA_DIR, command, **{**settings.RESEARCH, **extra})

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def output(self):
        """All that it has written to stdout and stderr."""
        return os.pread(self.log.fileno(), 2**24, 0).decode()

    @property
    def setup_link(self):
        return self.output.partition("first administrator:")[2].split()[0]

    def start(self, wait=True):
        self.seen = len(self.output)
        command = [sys.executable, ROOT / "manage.py", self.command, *self.arguments]
        self.process = subprocess.Popen(command, env=self.env, stdout=self.log, stderr=self.log, start_new_session=True)
        return self.wait_until_ready() if wait else self

    def wait_until_ready(self):
        def ready():
            assert self.process.poll() is None, self.output
            return ("is running at" if self.command == "serve" else "are ready") in self.output[self.seen :]

        try:
            wait_until(ready, 120, lambda: self.output)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """By SIGTERM. Returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        """kill -9 of every process that it started."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def processes(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *filter(is_alive, parent.children(recursive=True))]

    def manage(self, *arguments, timeout=120, **options):
        """Runs another command with the same settings."""
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=timeout, **options)

    def api(self, path, token, body=None):
        """`portal.api("queries", token, {"question": "…"})` posts, and without a body it gets."""
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        request = Request(f"{self.url}/api/v1/{path}", None if body is None else json.dumps(body).encode(), headers)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)
