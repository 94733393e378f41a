"""The settings of a run: a `--config` file beats the environment, which beats what an administrator saved."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from research.config.vault import read_saved
from research.errors import SettingsError
from research.flow.options import DEPTHS, Ceilings, DepthName
from research.llm.locality import SERVERS
from research.llm.types import (
    DEFAULT_EMBEDDING_MODEL,
    OPENAI_URL,
    ROLES,
    AgentSettings,
    EmbeddingSettings,
    ModelSettings,
    Role,
    RoleSettings,
)
from research.messages import msg
from research.reading.http import guard
from research.reading.http.proxies import proxy_for
from research.reading.types import ReadingSettings
from research.search.addresses import is_web_address
from research.search.providers import catalogue
from research.search.types import SearchSettings

# The name of the row that holds the endpoint which was in force when the model's key was saved.
KEY_SAVED_FOR = "OPENAI_API_KEY_SAVED_FOR"


@dataclass(frozen=True)
class Configuration:
    model: ModelSettings
    embedding: EmbeddingSettings
    search: SearchSettings
    reading: ReadingSettings
    workers: int
    user_concurrency: int
    user_daily_runs: int
    user_monthly_cost: float | None
    storage_mb: int
    cache_hours: float
    # Where set-up looks for a model server on this machine.
    local_ports: tuple[int, ...]
    # The operator's own ceilings, which replace those of every depth.
    limits: Mapping[str, float]
    # Every setting as text, for the parts that read their own.
    values: "Values" = field(repr=False)
    # The saved secrets that can no longer be decrypted.
    lost: frozenset[str] = frozenset()

    def ceilings(self, depth: DepthName) -> Ceilings:
        return DEPTHS[depth].ceilings.model_copy(update=self.limits)

    def hiding(self, file: Path) -> "Configuration":
        """With one more file that holds a key, which coding agents must not read."""
        agents = replace(self.model.agents, hidden=(*self.model.agents.hidden, file.resolve()))
        return replace(self, model=replace(self.model, agents=agents))


class Values(dict[str, str]):
    def text(self, name: str) -> str:
        return self.get(name, "")

    def list(self, name: str) -> tuple[str, ...]:
        return tuple(filter(None, re.split(r"[,;\s]+", self.text(name))))

    def number(self, name: str, least: float = 0) -> float | None:
        if name not in self:
            return None
        try:
            value = float(self[name])
        except ValueError:
            value = math.nan
        if not least <= value < math.inf:
            raise SettingsError(
                msg(
                    "%(name)s is %(value)s. Set it to a number, %(least)s or more, such as 10 or 2.5.",
                    name=name,
                    value=repr(self[name]),
                    least=f"{least:g}",
                )
            )
        return value

    def whole(self, name: str, least: int = 1) -> int | None:
        if name in self and not (self[name].isdecimal() and int(self[name]) >= least):
            raise SettingsError(
                msg(
                    "%(name)s is %(value)s. Set it to a whole number, %(least)s or more, in digits only.",
                    name=name,
                    value=repr(self[name]),
                    least=least,
                )
            )
        return int(self[name]) if name in self else None

    def choice(self, name: str, *choices: str) -> str:
        if name in self and self[name].lower() not in choices:
            raise SettingsError(
                msg(
                    "%(name)s is %(value)s. Set it to one of: %(choices)s.",
                    name=name,
                    value=repr(self[name]),
                    choices=", ".join(choices),
                )
            )
        return self.text(name).lower()

    def address(self, name: str) -> str:
        # The value is not shown: an address can hold a password.
        if name in self and not is_web_address(self[name]):
            raise SettingsError(msg("%(name)s must be an address that starts with http:// or https://.", name=name))
        return self.text(name).rstrip("/")

    def key(self, name: str) -> str:
        if not (self.text(name).isascii() and self.text(name).isprintable()):
            raise SettingsError(msg("%(setting)s has characters that no key has. Copy the key again.", setting=name))
        return self.text(name)


def from_environment() -> dict[str, str]:
    values = dict(settings.RESEARCH)
    if older_name := values.pop("OPENAI_API_BASE", ""):
        values.setdefault("OPENAI_BASE_URL", older_name)
    return values


def configured_workflows() -> list[str]:
    """From the environment alone: they are code, so nothing that is saved in the portal may name one."""
    return [place.strip() for place in from_environment().get("RESEARCH_WORKFLOWS", "").split(",") if place.strip()]


def load_configuration(overrides: Mapping[str, str] | None = None) -> Configuration:
    """Read for every run, so that a saved change needs no restart. Raises `SettingsError`."""
    operators = {**from_environment(), **(overrides or {})}
    saved, lost = saved_settings(operators)
    return parse(Values(saved | operators), lost)


def saved_settings(operators: dict[str, str]) -> tuple[dict[str, str], frozenset[str]]:
    """What an administrator saved, less whatever would send a key to an endpoint that it was not given for.

    Also the names of what has to be entered again.
    """
    saved, lost = read_saved()
    if "OPENAI_API_KEY" in operators:
        # Or an administrator could send the operator's key to a server of their own.
        saved.pop("OPENAI_BASE_URL", None)
        lost.discard("OPENAI_BASE_URL")
    if saved.pop(KEY_SAVED_FOR, "") != endpoint_in(saved | operators):
        saved.pop("OPENAI_API_KEY", None)
    return saved, frozenset(lost - {KEY_SAVED_FOR, *operators})


def lost_secrets(names: frozenset[str]) -> str:
    """What to tell an administrator; empty if none is lost."""
    message = msg(
        "The installation's secret key has changed, so these saved settings cannot be read: %(names)s. "
        "Enter them again under Connections in the admin, or put the old key back.",
        names=", ".join(sorted(names)),
    )
    return message if names else ""


def endpoint_in(values: Mapping[str, str]) -> str:
    return values.get("OPENAI_BASE_URL", "").rstrip("/") or OPENAI_URL


def parse(values: Values, lost: frozenset[str] = frozenset()) -> Configuration:
    proxy, contact = values.address("HTTPS_PROXY"), values.text("RESEARCH_CONTACT")
    search = SearchSettings(
        providers=values.list("RESEARCH_SEARCH"),
        searxng_url=values.text("SEARXNG_URL"),
        tavily_api_key=values.text("TAVILY_API_KEY"),
        brave_api_key=values.text("BRAVE_API_KEY"),
        openalex_api_key=values.text("OPENALEX_API_KEY"),
        exa_api_key=values.text("EXA_API_KEY"),
        serper_api_key=values.text("SERPER_API_KEY"),
        ncbi_api_key=values.text("NCBI_API_KEY"),
        semantic_scholar_api_key=values.text("SEMANTIC_SCHOLAR_API_KEY"),
        contact=contact,
        proxy=proxy,
        no_proxy=values.text("NO_PROXY"),
    )
    reading = ReadingSettings(
        allow_private=values.list("RESEARCH_ALLOW_PRIVATE"),
        browser=values.text("RESEARCH_BROWSER"),
        contact=contact,
        proxy=proxy,
        no_proxy=values.text("NO_PROXY"),
    )
    # A provider whose key was lost fails when it is asked, so that all else still works.
    if not any(name.startswith(provider.upper()) for name in lost for provider in search.providers):
        catalogue.check_settings(search)
    guard.check_settings(reading)
    limits = {
        "calls": values.whole("RESEARCH_MAX_CALLS"),
        "tokens": values.whole("RESEARCH_MAX_TOKENS"),
        "cost_usd": values.number("RESEARCH_MAX_COST"),
        "minutes": values.number("RESEARCH_MAX_MINUTES"),
    }
    return Configuration(
        model=model_settings(values, proxy_for(values.address("OPENAI_BASE_URL"), proxy, values.text("NO_PROXY"))),
        local_ports=local_ports(values),
        embedding=EmbeddingSettings(embedding_model(values), proxy),
        search=search,
        reading=reading,
        workers=values.whole("RESEARCH_WORKERS") or 8,
        user_concurrency=values.whole("RESEARCH_USER_CONCURRENCY") or 3,
        user_daily_runs=unless_none(values.whole("RESEARCH_USER_DAILY_RUNS", least=0), 200),
        user_monthly_cost=values.number("RESEARCH_USER_MONTHLY_COST"),
        storage_mb=unless_none(values.whole("RESEARCH_STORAGE_MB", least=0), 20_000),
        cache_hours=unless_none(values.number("RESEARCH_CACHE_HOURS"), 24),
        limits={name: limit for name, limit in limits.items() if limit is not None},
        values=values,
        lost=lost,
    )


def model_settings(values: Values, proxy: str) -> ModelSettings:
    def for_role(role: Role) -> RoleSettings:
        return RoleSettings(
            model=values.text(f"RESEARCH_MODEL_{role.upper()}"),
            temperature=values.number(f"RESEARCH_TEMPERATURE_{role.upper()}"),
            max_output_tokens=values.whole(f"RESEARCH_OUTPUT_TOKENS_{role.upper()}"),
        )

    return ModelSettings(
        api_key=values.key("OPENAI_API_KEY"),
        base_url=values.address("OPENAI_BASE_URL"),
        model=values.text("RESEARCH_MODEL"),
        roles={role: for_role(role) for role in ROLES},
        context_tokens=values.whole("RESEARCH_CONTEXT_TOKENS", least=1024),
        timeout=values.number("RESEARCH_MODEL_TIMEOUT", least=0.1),
        concurrency=values.whole("RESEARCH_MODEL_CONCURRENCY"),
        server=values.choice("RESEARCH_MODEL_SERVER", "local", "hosted"),
        reasoning=values.choice("RESEARCH_REASONING", "none", "minimal", "low", "medium", "high", "default"),
        proxy=proxy,
        openai_headers=openai_headers(),
        agents=agent_settings(),
    )


def openai_headers() -> tuple[tuple[str, str], ...]:
    """From the variables that OpenAI's own clients read."""
    own = from_environment()
    lines = (line.partition(":") for line in own.get("OPENAI_CUSTOM_HEADERS", "").splitlines())
    named = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
    pairs = [(name, own.get(variable, "")) for name, variable in named.items()]
    pairs += [(name, value) for name, _, value in lines]
    return tuple((name.strip().lower(), value.strip()) for name, value in pairs if value.strip())


def agent_settings() -> AgentSettings:
    """From the environment alone, as workflows are."""
    own = from_environment()
    hidden = [str(settings.DATA_DIR), str(settings.ENV_FILE), own.get("RESEARCH_MCP_SERVERS", "")]
    variables = own.get("RESEARCH_AGENT_ENV", "").replace(",", " ").split()
    return AgentSettings(tuple(variables), tuple(Path(place).expanduser().resolve() for place in hidden if place))


def local_ports(values: Values) -> tuple[int, ...]:
    if values.text("RESEARCH_LOCAL_PORTS").lower() == "none":
        return ()
    ports = values.list("RESEARCH_LOCAL_PORTS")
    if not all(port.isdecimal() and 0 < int(port) < 2**16 for port in ports):
        raise SettingsError(msg("RESEARCH_LOCAL_PORTS must be port numbers with commas between, or none."))
    return tuple(map(int, ports)) or tuple(SERVERS)


def embedding_model(values: Values) -> str:
    name = values.text("RESEARCH_EMBEDDING_MODEL").strip() or DEFAULT_EMBEDDING_MODEL
    if name.lower() == "none":
        return ""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if name.startswith(("~", ".")) or folder.is_dir() else name


def endpoint_name(model: ModelSettings) -> str:
    """The host that sees prompts, without any password in its address."""
    return urlsplit(model.base_url or OPENAI_URL).netloc.rpartition("@")[2]


def unless_none(value: Any, default: Any) -> Any:
    return default if value is None else value
