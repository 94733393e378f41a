"""Where the model server is, kept apart from the secrets that are needed to reach it."""

import base64
import ipaddress
import re

import httpx2

from research.llm.types import OPENAI_URL, ModelError, ModelSettings
from research.messages import edited, msg
from research.reading.http.agent import user_agent


class Address:
    def __init__(self, settings: ModelSettings) -> None:
        url = parse(settings.base_url.strip() or OPENAI_URL, "OPENAI_BASE_URL", "http://localhost:11434/v1")
        key = settings.api_key.strip()
        if not re.fullmatch(r"[ -~]*", key):
            raise ModelError(msg("OPENAI_API_KEY holds a character that no key has. Copy the key again."))
        path = url.path.rstrip("/").removesuffix("/chat/completions")
        self.url = str(url.copy_with(username="", password="", path=path or "/", query=None, fragment=None)).rstrip("/")
        self.query = f"?{url.query.decode()}" if url.query else ""
        self.is_openai = url.host == "api.openai.com"
        self.is_azure = url.host.endswith((".azure.com", ".azure.us", ".azure.cn", ".azure-api.net"))
        basic = base64.b64encode(f"{url.username}:{url.password}".encode()).decode() if url.userinfo else ""
        self.headers = {"accept": "application/json", "accept-encoding": "gzip, deflate", "user-agent": user_agent("")}
        self.headers.update(settings.openai_headers if self.is_openai else ())
        if not all(re.fullmatch(r"[\w-]+:[ -~]*", ":".join(header), re.ASCII) for header in self.headers.items()):
            raise ModelError(
                msg("OPENAI_ORG_ID, OPENAI_PROJECT_ID or OPENAI_CUSTOM_HEADERS holds a character that no header has.")
            )
        if basic or key:
            self.headers["authorization"] = f"Basic {basic}" if basic else f"Bearer {key}"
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
