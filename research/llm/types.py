"""What goes into a model call and what comes out. Cheap to import."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict, get_args

from pydantic import BaseModel

from research.errors import ResearchError
from research.llm.locality import seems_local

Role = Literal["planner", "reader", "coder", "reporter", "critic", "podcaster"]
ROLES: tuple[Role, ...] = get_args(Role)
OPENAI_URL = "https://api.openai.com/v1"
OPENAI_DEFAULT_MODEL = "gpt-5.4-mini"
DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


# Builds messages that fit the given number of tokens. After an overflow it is asked again with less room.
Prompt = Callable[[int], list[Message]]


@dataclass(frozen=True)
class RoleSettings:
    """What the operator chose for one role; the rest is left to the role's defaults."""

    model: str = ""
    temperature: float | None = None
    max_output_tokens: int | None = None


@dataclass(frozen=True)
class EmbeddingSettings:
    # A hub name, an absolute folder, or a model at the endpoint. Empty: no search by meaning.
    model: str = ""
    # For the hub.
    proxy: str = field(default="", repr=False)


@dataclass(frozen=True)
class AgentSettings:
    # The names of further variables that a coding agent gets.
    variables: tuple[str, ...] = ()
    # Where our own secrets lie.
    hidden: tuple[Path, ...] = ()


@dataclass(frozen=True)
class ModelSettings:
    api_key: str = field(default="", repr=False)
    base_url: str = ""
    model: str = ""
    roles: Mapping[Role, RoleSettings] = field(default_factory=dict)
    context_tokens: int | None = None
    timeout: float | None = None
    concurrency: int | None = None
    proxy: str = field(default="", repr=False)
    # Such as the organisation and the project. No other server is sent them.
    openai_headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    # "local" or "hosted", where the operator says which.
    server: str = ""
    # A `reasoning_effort`, or "default" to send none.
    reasoning: str = ""
    agents: AgentSettings = AgentSettings()

    @property
    def local(self) -> bool:
        if self.server:
            return self.server == "local"
        return seems_local(self.base_url, self.api_key, [self.model, *(own.model for own in self.roles.values())])

    @property
    def configured(self) -> bool:
        return bool(self.api_key or self.base_url)


class Reply(BaseModel):
    """The answer, without the model's reasoning."""

    text: str
    cut_short: bool = False
    # What the prompt was packed to, which tells how much of it the model saw.
    room: int | None = None


@dataclass(frozen=True)
class CallRecord:
    """One request that reached the model, whether or not it was of use. Never holds a key."""

    role: Role
    model: str
    messages: list[Message]
    reply: str
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float | None
    seconds: float
    error: str = ""


class ModelError(ResearchError):
    """The endpoint gave no answer: waiting cannot cure it, or the deadline passed while we waited."""


class EmbeddingError(ResearchError):
    """Texts could not be turned into vectors."""


class UnusableReply(ResearchError):
    """The model answered, but not with anything that the role can use."""
