"""These tests start real PostgreSQL, Redis and nginx servers. `make test` leaves them out, and .ci/run runs them."""

import socket
import subprocess
from contextlib import suppress

import pytest

from tests.doubles.portal import Portal, free_port, wait_until
from tests.doubles.postgresql import PostgreSQL


def accepts(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.fixture
def daemon(tmp_path):
    """Starts a server, waits for its port, and stops it after the test."""
    started = []

    def start(port, *command):
        process = subprocess.Popen([*map(str, command)], cwd=tmp_path, stdout=subprocess.DEVNULL)
        started.append(process)
        wait_until(lambda: accepts(port) or process.poll() is not None)
        assert process.poll() is None
        return process

    yield start
    for process in started:
        process.terminate()
        process.wait()


@pytest.fixture
def postgresql():
    with PostgreSQL() as server:
        yield server


class Redis:
    def __init__(self, daemon):
        self.daemon, self.port = daemon, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        self.process = self.daemon(self.port, "redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "")


@pytest.fixture
def redis(daemon):
    return Redis(daemon)


@pytest.fixture
def machine(tmp_path, settings, web, model, postgresql):
    """Makes a portal or a worker with a data folder of its own. The test starts it."""
    made = []

    def make(command, **more):
        folder = tmp_path / f"machine-{len(made)}"
        made.append(Portal(folder, command, **{**settings.RESEARCH, "DATABASE_URL": postgresql.url, **more}))
        return made[-1]

    yield make
    for portal in made:
        if portal.process:
            portal.stop()
            print(portal.output)
