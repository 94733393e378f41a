"""An MCP server as the operator describes it. Cheap to import."""

import hashlib
import re
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from research.errors import ResearchError
from research.messages import Wording, msg

SECRET_NAME = re.compile(r"key|token|secret|pass|auth|credential|cookie", re.IGNORECASE)
# MAX_TOKENS=100000 is no secret, and masking it would spoil a result's figures.
LIMIT_NAME = re.compile(r"max|limit|timeout|ttl|expir|budget", re.IGNORECASE)
PASSWORD_IN_ADDRESS = re.compile(r"://[^/\s:]*:([^/\s]+)@")
SHORTEST_SECRET = 6


class ServerError(ResearchError):
    """The server is of no further use to this run."""


class Tool(BaseModel):
    name: str
    description: str = ""
    # A JSON schema.
    parameters: dict[str, Any] = {}
    read_only: bool = False


class Server(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """An entry of `mcpServers`. Fields that only other clients know are passed over."""

    name: str
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field({}, repr=False)
    cwd: str | None = None
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"), repr=False)
    type: str = Field("", validation_alias=AliasChoices("type", "transport"))
    headers: dict[str, str] = Field({}, repr=False)
    disabled: bool = False
    # None: those that declare themselves read-only.
    tools: tuple[str, ...] | None = None
    users: tuple[str, ...] | None = None
    seconds: float = Field(30, gt=0, le=600)
    proxy: str = Field("", repr=False)
    # What is wrong with the entry. It fails when it is used, so that the others still work.
    fault: Wording = ""

    @model_validator(mode="after")
    def has_one_way_in(self) -> Self:
        if not self.fault and (bool(self.command) == bool(self.url) or not re.match(r"https?://\S+$|$", self.url)):
            raise ValueError("it needs either a command, or a url that starts with http:// or https://")
        return self

    def allows(self, tool: Tool) -> bool:
        return tool.read_only if self.tools is None else tool.name in self.tools

    def usable(self, tools: list[Tool]) -> list[Tool]:
        if allowed := list(filter(self.allows, tools)):
            return allowed
        raise ServerError(msg("It has no tool that declares itself read-only, or that its entry names under “tools”."))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude={"users", "seconds"}).encode()).hexdigest()

    def without_secrets(self, text: str) -> str:
        """A server may repeat its own key, in an error or when it is asked for its settings."""
        named = [
            *self.env.items(),
            *self.headers.items(),
            *parse_qsl(urlsplit(self.url).query),
            *(argument.partition("=")[::2] for argument in self.args),
            *((flag, value) for flag, value in zip(self.args, self.args[1:], strict=False) if flag.startswith("-")),
        ]
        named = [(name, value) for name, value in named if not (value.isdecimal() and LIMIT_NAME.search(name))]
        secrets = [value.rpartition(" ")[2] for name, value in named if SECRET_NAME.search(name)]
        secrets += PASSWORD_IN_ADDRESS.findall(" ".join([self.url, *self.args, *self.env.values()]))
        for secret in secrets:
            text = text.replace(secret, "•••") if len(secret) >= SHORTEST_SECRET else text
        return text


def server_from(name: str, entry: object) -> Server:
    try:
        return Server.model_validate({**entry, "name": name} if isinstance(entry, dict) else entry)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = ": ".join([*map(str, problem["loc"][:1]), problem["msg"].removeprefix("Value error, ")])
        return Server(name=name, fault=msg("Its entry is wrong: %(cause)s.", cause=cause))
