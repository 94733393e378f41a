"""What went wrong in a workflow, told by the place in its own file."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from research.errors import ResearchError, SettingsError
from research.messages import Message, msg

LONGEST_CAUSE = 600


class BadWorkflow(SettingsError):
    """A workflow cannot be started. `field` says whether its module or its arguments are at fault."""

    def __init__(self, message: str, field: str = "workflow") -> None:
        super().__init__(message)
        self.field = field


class WorkflowFailed(ResearchError):
    """A workflow's own code raised an exception, or broke a rule."""


class BrokenRule(ResearchError):
    """A primitive was used in a way that would make a resumed run go wrong. Catching it does not save the run."""


@contextmanager
def no_exit() -> Iterator[None]:
    """Out of a task, `SystemExit` would stop the loop that every run of this worker shares."""
    try:
        yield
    except SystemExit as exit:
        raise RuntimeError(f"The workflow called exit({exit.code!r})").with_traceback(exit.__traceback__) from None


def at(file: str, line: int | None, cause: str) -> str:
    return msg("%(file)s, line %(line)s: %(cause)s", file=file, line=line or 1, cause=cause)


def line_in(file: str, error: BaseException) -> int | None:
    """The last line of the file that the error passed through."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return lines[-1] if lines else None


def cause_of(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return cause_of(error.exceptions[0])
    if isinstance(own := str(error), Message):
        return own
    text = " ".join((faults_in(error) if isinstance(error, ValidationError) else str(error)).split())
    if not isinstance(error, ResearchError):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    text = text[:LONGEST_CAUSE]
    return text if text.endswith((".", "?", "!")) else f"{text}."


def faults_in(error: ValidationError) -> str:
    faults = (
        (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")) for fault in error.errors()
    )
    return "; ".join(f"{name}: {problem}" if name else problem for name, problem in faults)
