"""Opens the portal's port, and keeps a web process on it."""

import errno
import logging
import socket
import time
from importlib import import_module

from django.conf import settings
from django.urls import get_resolver

from portal.address import bracketed
from research.errors import ResearchError
from research.workers import processes
from research.workers.supervisor import warm_up

logger = logging.getLogger(__name__)

EVERY_ADDRESS = ("0.0.0.0", "::", "")
# A web process that fails sooner than this would fail again.
START_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=host == "::")
    except OverflowError as error:
        raise ResearchError(f"There is no port {port}. Choose one up to 65535 with --port.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ResearchError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from error
        cause = (error.strerror or "").partition(" (")[0]
        raise ResearchError(f"Cannot listen on {host} port {port}: {cause}. Check --host and --port.") from error
    listener.setblocking(False)
    return listener


def load_before_fork() -> None:
    """A process that imports after a fork spoils much of the memory that it shares. The reactor cannot be shared."""
    warm_up()
    for module in ("portal.asgi", "daphne.http_protocol", "daphne.ws_protocol", "twisted.internet.asyncioreactor"):
        import_module(module)
    # Or the first visitor would wait for every view to load.
    get_resolver().url_patterns  # noqa: B018


class WebProcess:
    def __init__(self, host: str, listener: socket.socket) -> None:
        self.host, self.listener = host, listener
        name = socket.gethostname().lower()
        settings.ALLOWED_HOSTS += [name, f"{name}.local"] if host in EVERY_ADDRESS else [bracketed(host)]
        load_before_fork()
        self.start()

    @property
    def url(self) -> str:
        host = "127.0.0.1" if self.host in EVERY_ADDRESS else bracketed(self.host)
        return settings.PORTAL_URL or f"http://{host}:{self.listener.getsockname()[1]}"

    def start(self) -> None:
        self.process = processes.fork("web", lambda: import_module("portal.server").run(self.listener))
        self.started = time.monotonic()

    def keep_alive(self) -> None:
        """The port stays open meanwhile, so a visitor waits and is not refused."""
        if self.process.is_alive():
            return
        if self.process.exitcode == 1 and time.monotonic() - self.started < START_SECONDS:
            raise ResearchError("The web server cannot start. The lines above say why.")
        logger.warning("The web process ended with status %s, and is started again.", self.process.exitcode)
        self.start()

    def stop(self) -> None:
        processes.stop([self.process])
        self.listener.close()
