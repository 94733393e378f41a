"""Where the model server is, kept apart from the secrets that are needed to reach it."""

import base64
import ipaddress
import re
from typing import Any

import httpx2

from research.llm.types import OPENAI_URL, ModelError, ModelSettings
from research.messages import edited, msg
from research.reading.http.connections import ssl_context

STANDARD_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")


class Address:
    def __init__(self, settings: ModelSettings) -> None:
        url = parse(settings.base_url.strip() or OPENAI_URL, "OPENAI_BASE_URL", "http://localhost:11434/v1")
        key = settings.api_key.strip()
        if not re.fullmatch(r"[ -~]*", key):
            raise ModelError(msg("OPENAI_API_KEY holds a character that no key has. Copy the key again."))
        path = url.path.rstrip("/").removesuffix("/chat/completions")
        self.url = str(url.copy_with(username="", password="", path=path or "/", query=None, fragment=None)).rstrip("/")
        self.query = url.query
        self.is_openai = url.host == "api.openai.com"
        self.is_azure = url.host.endswith((".azure.com", ".azure.us", ".azure.cn", ".azure-api.net"))
        basic = base64.b64encode(f"{url.username}:{url.password}".encode()).decode() if url.userinfo else ""
        self.authorization = f"Basic {basic}" if basic else f"Bearer {key}" if key else ""
        self.proxy = None
        secrets = [key, basic, url.password or url.username, *url.params.values()]
        if settings.proxy and not is_loopback(url.host):
            self.proxy = parse(settings.proxy, msg("The proxy setting"), "http://proxy.example.org:3128")
            secrets.append(self.proxy.password)
        self.secrets = sorted(secrets, key=len, reverse=True)

    def redact(self, text: str, shortest: int = 12) -> str:
        """Placeholder keys such as "ollama" are ordinary words, so in prose only long secrets are hidden."""
        for secret in self.secrets:
            if len(secret) >= shortest:
                text = text.replace(secret, "[hidden]")
        return text

    def quote(self, words: str) -> str:
        """A server's words, made fit for a message. Some servers echo the key, whole or with stars in it."""
        return edited(words, self.tidied)

    def tidied(self, words: str) -> str:
        words = re.sub(r"\bsk-[\w*.-]+|\S*\*{3}\S*", "[hidden]", self.redact(words, shortest=4)[:2000])
        return "".join(filter(str.isprintable, " ".join(words.split())))[:300].rstrip(".")


class Transport(httpx2.AsyncHTTPTransport):
    """Adds the secrets at the last moment, so that nothing above can log them.

    It also drops the headers that the openai package takes from the environment, which are meant for OpenAI alone.
    """

    def __init__(self, address: Address, **options: Any) -> None:
        super().__init__(ssl_context(), proxy=address.proxy, **options)
        self.address = address

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        address = self.address
        headers = {
            name: value for name, value in request.headers.items() if address.is_openai or name in STANDARD_HEADERS
        }
        if address.authorization:
            headers["authorization"] = address.authorization
        url = request.url.copy_with(query=address.query) if address.query else request.url
        return await super().handle_async_request(
            httpx2.Request(request.method, url, headers=headers, stream=request.stream, extensions=request.extensions)
        )


def parse(text: str, setting: str, example: str) -> httpx2.URL:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise ModelError(
            msg("%(setting)s is not a web address. Write it like %(example)s.", setting=setting, example=example)
        )
    return url


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
