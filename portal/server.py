"""The web process: daphne, on a socket that its parent opened. Importing this installs Twisted's reactor."""

import asyncio
import json
import socket
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server
from django.conf import settings
from twisted.internet import reactor

from portal.address import bracketed
from portal.asgi import application


def run(listener: socket.socket) -> None:
    def listen() -> None:
        reactor.adoptStreamPort(listener.fileno(), listener.family, Factory(server))

    server = PatientServer(application, endpoints=["adopted"], ready_callable=listen, request_buffer_size=2**18)
    # Daphne insists on an endpoint, but its own way to adopt a socket knows only IPv4.
    server.endpoints = []
    server.run()
    raise SystemExit


class PatientServer(Server):  # type: ignore[misc]
    """Waits for a slow client. Daphne would hold all of a download in memory for it."""

    async def handle_reply(self, protocol: object, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        if isinstance(protocol, BoundedRequest) and message.get("more_body"):
            await protocol.flow.open.wait()


class Flow:
    """Twisted pauses this while a connection's send buffer is full."""

    def __init__(self) -> None:
        self.open = asyncio.Event()
        self.open.set()
        self.pauseProducing = self.open.clear
        self.resumeProducing = self.stopProducing = self.open.set


class Factory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: object) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = BoundedRequest
        if channel := getattr(protocol, "_channel", None):
            # Twisted would hang up without a word.
            advice = f"An address or a header may have {channel.MAX_LENGTH:,} bytes. Send long text in the body."
            channel.lineLengthExceeded = lambda line: refuse(channel.transport, "414 URI Too Long", advice)
        return protocol


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """Daphne takes a whole body before Django sees any of it, so the ceiling has to stand here."""

    received = 0
    refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django parses forms. Twisted would do so first, in memory and with everyone else waiting.
        super().__init__(*args, **{**kwargs, "parsePOSTFormSubmission": False})
        self.flow = Flow()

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

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start" and self.channel and not self.producer:
            self.registerProducer(self.flow, streaming=True)
        super().handle_reply(message)

    def finish(self) -> None:
        if self.producer and self.channel:
            self.unregisterProducer()
        super().finish()

    def check(self, size: int) -> None:
        if size <= settings.MAX_REQUEST_BYTES or self.refused:
            return
        self.refused = True
        limit = settings.MAX_REQUEST_BYTES // 2**20
        advice = f"A request may carry {limit} MB in all. Send fewer files at a time."
        refuse(self.transport, "413 Content Too Large", advice)


def refuse(transport: Any, status: str, message: str) -> None:
    """In the shape of the API's errors."""
    body = json.dumps({"error": {"code": "too_large", "message": message, "field": None}})
    head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
    transport.write(f"HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}".encode())
    transport.loseConnection()


def allow_own_address(address: str) -> None:
    """A connection has arrived at this address, so it is one of this machine's and may stand in a Host header."""
    if (host := bracketed(address.removeprefix("::ffff:"))) not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS.append(host)
