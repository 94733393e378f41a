from collections.abc import Iterator
from contextlib import contextmanager

from research.errors import ResearchError, SettingsError


class Refused(ResearchError):
    """A request that was not carried out. `field` names the part of it to change, if one is to blame."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class OverQuota(Refused):
    """The user has used up their runs for the day or their cost for the month."""


class WrongState(Refused):
    """The query is not in a state for this, like a finished run for cancelling."""


class NotFound(Refused):
    """The query has no such part, like a version or a table."""


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """For checks that settings and requests share."""
    try:
        yield
    except SettingsError as error:
        raise Refused(str(error), field) from error
