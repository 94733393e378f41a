"""The failures that the searcher treats specially, and how failures are put to the user."""

import re
from collections.abc import Iterable
from functools import reduce
from urllib.parse import quote, quote_plus, unquote

from research.messages import msg, series
from research.search.types import SEARCH_KEYS, SearchError, SearchSettings


class Unreachable(SearchError):
    """No connection could be made."""

    def __init__(self, suspect: str) -> None:
        super().__init__(msg("It could not be reached. Check %(suspect)s.", suspect=suspect), retryable=True)


class Offline(Unreachable):
    """The service is on the internet and no setting leads to it, so the network is the likely cause."""

    def __init__(self) -> None:
        super().__init__(msg("the network connection"))


class Busy(SearchError):
    """The service may answer if it is asked again in `wait` seconds."""

    def __init__(self, message: str, wait: float) -> None:
        super().__init__(message, retryable=True)
        self.wait = wait


class PartlySilent(SearchError):
    """The search worked and found nothing, but some of the engines behind the service did not answer."""


def wrong_key(setting: str) -> SearchError:
    return SearchError(msg("It rejected the key. Check %(setting)s.", setting=setting))


def quota_spent(setting: str) -> SearchError:
    return SearchError(msg("Its quota is used up. Raise the plan's limit, or change %(setting)s.", setting=setting))


def both(names: Iterable[str]) -> str:
    return reduce(lambda first, second: msg("%(first)s and %(second)s", first=first, second=second), names)


def combined(failures: dict[str, SearchError]) -> SearchError:
    """The error for a search that no provider answered. It gives only the cause: the caller says what failed."""
    if all(isinstance(error, Offline) for error in failures.values()):
        names = both(failures)
        return SearchError(
            msg(
                "The network seems to be down: %(names)s could not be reached. "
                "Check the connection, or set HTTPS_PROXY if this machine needs a proxy.",
                names=names,
            ),
            retryable=True,
        )
    causes = series(msg("%(name)s: %(cause)s", name=name, cause=error) for name, error in failures.items())
    return SearchError(causes, retryable=any(error.retryable for error in failures.values()))


def redacted(message: str, settings: SearchSettings) -> str:
    """Services repeat keys in their errors."""
    secrets = [getattr(settings, name.lower()) for name in SEARCH_KEYS]
    for url in (settings.searxng_url, settings.proxy):
        secrets += map(unquote, re.findall(r":([^:/]+)@", url))
    for secret in filter(None, map(str.strip, secrets)):
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
            message = message.replace(spelling, "[hidden]")
    return message
