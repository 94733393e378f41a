"""What a coding agent is told to do, and what it gives back. Cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from research.llm.types import ModelError

Sandbox = Literal["read-only", "workspace-write", "danger-full-access"]


class AgentError(ModelError):
    """A coding agent gave no answer. Like an endpoint that is down, it fails the run, which can then be resumed."""


@dataclass(frozen=True)
class Order:
    agent: str
    # None: an empty one.
    folder: Path | None
    model: str = ""
    sandbox: Sandbox = "read-only"
    # Besides `folder`.
    writable: tuple[Path, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass
class Answer:
    """Filled in as the program tells of its work."""

    # None until it has said that it is done.
    text: str | None = None
    error: str = ""
    cut_short: bool = False
    # Without those read from the provider's cache: an agent sends its whole history again at every turn.
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = None
