"""What a server's error means. Servers share no codes, so their wording has to count too; only here."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from research.reading.http.waits import asked_wait


class Kind(Enum):
    KEY = auto()
    CREDIT = auto()
    DAILY_QUOTA = auto()
    MODEL = auto()
    ADDRESS = auto()
    UNREACHABLE = auto()
    RATE_LIMIT = auto()
    OUTAGE = auto()
    OVERFLOW = auto()
    FILTERED = auto()
    GARBLED = auto()
    REQUEST = auto()


class Fault(Exception):
    """One failed request. `words` are the server's own and may hold a secret."""

    def __init__(self, kind: Kind, words: str, *, details: str = "", retry_after: float | None = None) -> None:
        super().__init__(kind.name)
        self.kind = kind
        self.words = words
        self.details = (details or words).lower()
        self.retry_after = retry_after

    def number(self, pattern: str) -> int | None:
        found = re.search(pattern, self.details)
        return int(found[1].replace(",", "")) if found else None

    @property
    def window(self) -> int | None:
        return self.number(
            r'(?:"n_ctx": |context (?:length|size|window)(?: is| of)?(?: only)? \(?|n_ctx: |tokens > '
            r"|tokens allowed \(?|\(tpm\): limit |limit of )(\d[\d,]{2,})"
        )

    @property
    def prompt_tokens(self) -> int | None:
        return self.number(r'(?:"n_prompt_tokens": |resulted in |too long: |input token count \(?)(\d+)')

    @property
    def output_limit(self) -> int | None:
        return self.number(r"(?:at most |\[1, ?|equal to `?|\d > |<= ?)(\d{3,})")


# The first match wins.
WORDING = {
    # llama.cpp, when the model's own output is not valid UTF-8. The rest of the message is that output.
    Kind.GARBLED: r"failed to parse input at pos",
    Kind.CREDIT: r"insufficient[_ ](quota|balance|credits)|credit[_ ]balance|billing_not_active"
    r"|(spend|usage)_limit_(exceeded|reached)|specified (\w+ )?api usage limits",
    Kind.DAILY_QUOTA: r'"quotaid": "[^"]*(perday|daily)|free-models-per-day',
    Kind.KEY: r"invalid_api_key|api key not valid|valid api key|api_key_invalid|incorrect api key",
    Kind.OVERFLOW: r"context[_ ](length|size|window)|prompt is too long|input token count|request too large",
    Kind.FILTERED: r"content_filter|content[_ ](management )?policy|moderation|flagged|content exists risk",
    Kind.MODEL: r"model_not_found|deploymentnotfound|(invalid|unknown|not a valid|no such) model|no models loaded"
    r"|\bmodels?\b[^,;]{0,100}\bnot (exist|found)",
}
STATUS = {
    401: Kind.KEY,
    402: Kind.CREDIT,
    403: Kind.KEY,
    404: Kind.ADDRESS,
    405: Kind.ADDRESS,
    407: Kind.ADDRESS,
    408: Kind.OUTAGE,
    409: Kind.OUTAGE,
    413: Kind.OVERFLOW,
    429: Kind.RATE_LIMIT,
    501: Kind.ADDRESS,
}


def fault_from(status: int, body: Any, headers: Mapping[str, str]) -> Fault:
    """`body` is decoded JSON or plain text. The status is 200 for an error inside a reply."""
    error = body[0] if isinstance(body, list) and body else body
    if isinstance(error, dict):
        error = error.get("error") or error
    fields = error if isinstance(error, dict) else {"message": error}
    words = str(fields.get("message") or fields.get("detail") or "")
    if status == 200:
        status = int(code) if re.fullmatch(r"[45]\d\d", code := str(fields.get("code"))) else 500
    if words.lstrip().startswith("<"):
        fields, words = {}, "a web page"
    details = json.dumps(fields, ensure_ascii=False)[:8000].lower()
    # Gemini gives the delay in the body.
    delay = re.search(r'"retrydelay": "(\d+(?:\.\d+)?)s"', details)
    wait = float(delay[1]) if delay else retry_after(headers)
    return Fault(kind_of(status, details), f"HTTP {status} {words}", details=details, retry_after=wait)


def kind_of(status: int, details: str) -> Kind:
    if status in (401, 402):
        return STATUS[status]
    for kind, pattern in WORDING.items():
        if re.search(pattern, details):
            return kind
    if status == 404 and "model" in details:
        return Kind.MODEL
    return STATUS.get(status, Kind.OUTAGE if status >= 500 else Kind.REQUEST if status >= 400 else Kind.ADDRESS)


def retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    return asked_wait(headers)
