"""A loopback HTTP server for doubles of outside services."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    params: dict
    headers: dict  # Names in lower case.
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    """`body` is bytes, text, data to send as JSON, or a generator of bytes that are sent as they come."""

    body: object = b""
    status: int = 200
    content_type: str = ""
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        target = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, target.path, dict(parse_qsl(target.query)), headers, body)
        self.server.double.requests.append(request)
        try:
            self.send(self.server.double.respond(request))
        except ConnectionError:
            self.close_connection = True

    do_POST = do_GET

    def send(self, response):
        body, content_type = response.body, "text/html; charset=utf-8"
        if isinstance(body, dict | list):
            body, content_type = json.dumps(body), "application/json"
        if isinstance(body, str):
            body = body.encode()
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Transfer-Encoding": "chunked"}
        self.send_response(response.status)
        for name, value in {
            "Content-Type": response.content_type or content_type,
            **framing,
            **response.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        if whole:
            self.wfile.write(body)
            return
        for chunk in filter(None, body):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *args):
        pass


class Listener(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, request, client_address):
        """Clients hang up on purpose: they are cancelled, timed out and killed."""


class Server:
    """Pass `respond`, or override it. Use as a context manager."""

    def __init__(self, respond=None, host="127.0.0.1", port=0):
        if respond:
            self.respond = respond
        self.requests = []
        self.listener = Listener((host, port), Handler)
        self.listener.double = self
        self.port = self.listener.server_port
        self.url = f"http://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self.listener.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.listener.shutdown()
        self.listener.server_close()
