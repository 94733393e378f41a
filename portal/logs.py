"""Log lines name their query and hold no secret. Commands log to a file; `serve` and `worker` to stderr as well."""

import logging
import re
from contextlib import suppress
from logging.config import dictConfig
from logging.handlers import WatchedFileHandler
from pathlib import Path
from typing import Any

from django.conf import settings

from research.workers.current import current_query

SECRET_NAME = re.compile(r"(_KEY|_SECRET|_PASSWORD|_TOKEN)$")
SECRET_SHAPES = [
    # A password in an address, a query string, and credentials in a header.
    re.compile(r"(?<=://)[^\s/@]+(?=@)"),
    re.compile(r"(?<=[\w/]\?)[\w.%-]+=[^\s'\"]+"),
    re.compile(r"(?<=Bearer )\S+"),
    # Providers' keys, which an administrator may have saved in the database.
    re.compile(r"\b(?:sk|tvly)-[\w-]{8,}"),
    # The token of a permalink, an invitation or a reset: a long part of a path, but no query's id or file's name.
    re.compile(r"(?<=/)(?![0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-)[\w:-]{20,}(?![\w:-]|\.\w)", re.ASCII),
]


class Formatter(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s%(query)s: %(message)s")
        self.secrets = sorted(secrets, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        record.query = f" [query {query_id}]" if (query_id := current_query.get()) else ""
        text = super().format(record)
        for secret in self.secrets:
            text = text.replace(secret, "***")
        for shape in SECRET_SHAPES:
            text = shape.sub("***", text)
        return text


class LogFile(WatchedFileHandler):
    """Several processes write here, and each notices when housekeeping has set the file aside."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported by the run that meets it, and not by a traceback for every line."""


def logging_settings(file: Path, env: dict[str, str], secret_key: str) -> dict[str, Any]:
    # A very short value is a placeholder, and hiding it would garble every line.
    secrets = [value for name, value in env.items() if SECRET_NAME.search(name) and len(value) >= 6]
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"()": Formatter, "secrets": [*secrets, secret_key]}},
        "handlers": {
            "file": {
                "()": LogFile,
                "filename": file,
                "encoding": "utf-8",
                "errors": "backslashreplace",
                "delay": True,
                "formatter": "plain",
            }
        },
        "root": {"handlers": ["file"], "level": "WARNING"},
        "loggers": {
            "portal": {"level": "INFO"},
            "research": {"level": "INFO"},
            "django": {"handlers": [], "level": "WARNING"},
            # Below this, every 404 would be a line.
            "django.request": {"level": "ERROR"},
            # These remark on pages that they cannot read, which the run itself reports.
            **{name: {"level": "CRITICAL"} for name in ("trafilatura", "htmldate", "courlan")},
            # So it does a server's faults, and these lines would hold what the server sent.
            "mcp.client": {"level": "CRITICAL"},
        },
    }


def log_to_stderr_too() -> None:
    """It goes into the settings, since loading the web application sets up logging from them again."""
    settings.LOGGING["handlers"]["stderr"] = {"class": "logging.StreamHandler", "formatter": "plain"}
    settings.LOGGING["root"]["handlers"] = ["file", "stderr"]
    dictConfig(settings.LOGGING)
