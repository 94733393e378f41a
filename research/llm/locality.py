"""Tells a server that runs the model itself from one that is paid for each call. Cheap to import."""

import ipaddress
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

PRIVATE_NAME = re.compile(r"[^.]+|.+\.(localhost|local|internal|lan|home\.arpa)")
# Of Ollama, LM Studio and llama.cpp, which take any key: often one that was meant for another service.
USUAL_PORTS = (11434, 1234, 9931)
# The ports at which set-up looks. Older builds of llama.cpp use 8080.
SERVERS = {11434: "Ollama", 1234: "LM Studio", 9931: "llama.cpp", 8080: "llama.cpp", 8000: "vLLM"}
# Their weights are not published, so a server that offers one passes the calls on.
HOSTED_ONLY = re.compile(r"(.*/)?(gpt-(?!oss)|o\d|claude|gemini|grok|deepseek-(chat|reasoner|flash))", re.IGNORECASE)
ISSUED_KEY = re.compile(r"(?!.*(no.?key|not.?(needed|required)|ollama|lm-))(sk-|.{20})", re.IGNORECASE)


def seems_local(base_url: str, key: str, models: Iterable[str]) -> bool:
    """A gateway on our own network must not pass for local, since its calls would go unpriced."""
    if not key:
        return True
    try:
        url = urlsplit(base_url.strip())
        host, port = url.hostname or "", url.port
    except ValueError:
        return False
    if not is_private(host):
        return False
    return port in USUAL_PORTS or not (ISSUED_KEY.match(key) or any(map(HOSTED_ONLY.match, models)))


def is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return bool(PRIVATE_NAME.fullmatch(host))
