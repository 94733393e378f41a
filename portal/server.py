"""The web process: daphne, on a socket that its parent opened. Importing this installs Twisted's reactor."""

import gc
import json
import socket
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server
from django.conf import settings
from django.urls import get_resolver
from twisted.internet import reactor

from portal.address import bracketed
from portal.asgi import application


def run(listener: socket.socket) -> None:
    def listen() -> None:
        reactor.adoptStreamPort(listener.fileno(), listener.family, Factory(server))  # type: ignore[attr-defined]

    # Or the first visitor would wait for every view to load.
    get_resolver().url_patterns  # noqa: B018
    gc.freeze()
    server = Server(application, endpoints=["adopted"], ready_callable=listen, request_buffer_size=2**18)
    # Daphne insists on an endpoint, but its own way to adopt a socket knows only IPv4.
    server.endpoints = []
    server.run()
    raise SystemExit


class Factory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: object) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = BoundedRequest
        return protocol


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """Daphne takes a whole body before Django sees any of it, so the ceiling has to stand here."""

    received = 0
    refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django parses forms. Twisted would do so first, in memory and with everyone else waiting.
        super().__init__(*args, **{**kwargs, "parsePOSTFormSubmission": False})

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self.transport.setTcpNoDelay(True)
        allow_own_address(self.getHost().host)
        self.check(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self.check(self.received)
        if not self.refused:
            super().handleContentChunk(data)

    def process(self) -> None:
        if not self.refused:
            super().process()

    def check(self, size: int) -> None:
        if size <= settings.MAX_REQUEST_BYTES or self.refused:
            return
        self.refused = True
        limit = settings.MAX_REQUEST_BYTES // 2**20
        body = json.dumps({"detail": f"A request may carry {limit} MB in all. Send fewer files at a time."})
        head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        self.transport.write(f"HTTP/1.1 413 Content Too Large\r\n{head}\r\n\r\n{body}".encode())
        self.transport.loseConnection()


def allow_own_address(address: str) -> None:
    """A connection has arrived at this address, so it is one of this machine's and may stand in a Host header."""
    if (host := bracketed(address.removeprefix("::ffff:"))) not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS.append(host)
