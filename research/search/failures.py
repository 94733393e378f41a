"""The failures that the searcher treats specially, and how failures are put to the user."""

import re
from urllib.parse import quote, quote_plus, unquote

from research.search.types import SearchError, SearchSettings

FAILED = "The search failed. "


class Unreachable(SearchError):
    """No connection could be made."""

    def __init__(self, suspect: str) -> None:
        super().__init__(f"It could not be reached. Check {suspect}.", retryable=True)


class Offline(Unreachable):
    """The service is on the internet and no setting leads to it, so the network is the likely cause."""

    def __init__(self) -> None:
        super().__init__("the network connection")


class Busy(SearchError):
    """The service may answer if it is asked again in `wait` seconds."""

    def __init__(self, message: str, wait: float) -> None:
        super().__init__(message, retryable=True)
        self.wait = wait


class PartlySilent(SearchError):
    """The search worked and found nothing, but some of the engines behind the service did not answer."""


def combined(failures: dict[str, SearchError]) -> SearchError:
    """The error for a search that no provider answered."""
    if all(isinstance(error, Offline) for error in failures.values()):
        names = " and ".join(failures)
        return SearchError(
            f"The network seems to be down: {names} could not be reached. "
            "Check the connection, or set HTTPS_PROXY if this machine needs a proxy.",
            retryable=True,
        )
    causes = " ".join(f"{name}: {error}" for name, error in failures.items())
    return SearchError(FAILED + causes, retryable=any(error.retryable for error in failures.values()))


def redacted(message: str, settings: SearchSettings) -> str:
    """Services repeat keys in their errors."""
    secrets = [settings.tavily_api_key, settings.brave_api_key, settings.openalex_api_key]
    for url in (settings.searxng_url, settings.proxy):
        secrets += map(unquote, re.findall(r":([^:/]+)@", url))
    for secret in filter(None, map(str.strip, secrets)):
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
            message = message.replace(spelling, "[hidden]")
    return message
