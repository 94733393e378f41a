"""Give whatever goes wrong in a parser a cause that a user can read."""

from collections.abc import Iterator
from contextlib import contextmanager

from research.messages import msg
from research.reading.types import Unreadable

MAX_MEMORY_BYTES = 2 * 1024**3


@contextmanager
def as_unreadable() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except MemoryError as error:
        raise Unreadable(
            msg("Reading it needs more than the limit of %(limit)s GB of memory.", limit=MAX_MEMORY_BYTES // 2**30)
        ) from error
    except RecursionError as error:
        raise Unreadable(msg("Its parts are nested too deeply to be read.")) from error
    except Exception as error:
        # Parsers raise errors of every type on damaged input, and each must cost only this file.
        raise Unreadable(
            msg("The file is damaged and could not be read (%(kind)s).", kind=type(error).__name__)
        ) from error
