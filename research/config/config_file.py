"""A DeepSeeker configuration file, as our settings. The file beats the environment; an empty string defers to it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from research.errors import SettingsError
from research.llm.types import ROLES
from research.search.types import Freshness

MAX_BYTES = 100_000


def unless_blank(value: Any) -> Any:
    return (value.strip() or None) if isinstance(value, str) else value


def as_freshness(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return None if word in ("", "any", "all", "none") else word


Text = Annotated[str | None, BeforeValidator(unless_blank)]


class ModelChoice(BaseModel):
    model: Text = None
    max_output_tokens: Annotated[int | None, BeforeValidator(unless_blank)] = Field(None, ge=1)


class Contents(BaseModel):
    api_key: Text = None
    base_url: Text = None
    llm0: ModelChoice | None = None
    llm1: ModelChoice | None = None
    search_max_results: Annotated[int | None, BeforeValidator(unless_blank)] = Field(None, ge=1)
    search_freshness: Annotated[Freshness | None, BeforeValidator(as_freshness)] = None


@dataclass(frozen=True)
class ConfigFile:
    settings: dict[str, str] = field(default_factory=dict, repr=False)
    max_results: int | None = None
    when: Freshness | None = None
    unknown_keys: tuple[str, ...] = ()


def read_config_file(path: Path) -> ConfigFile:
    data = load_json(path)
    try:
        contents = Contents.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        raise SettingsError(f"In {path}, {'.'.join(map(str, fault['loc']))} is wrong: {fault['msg']}.") from None
    settings = {"OPENAI_API_KEY": contents.api_key, "OPENAI_BASE_URL": contents.base_url}
    for role in ROLES:
        choice = (contents.llm1 if role == "reader" else contents.llm0) or ModelChoice()
        settings[f"RESEARCH_MODEL_{role.upper()}"] = choice.model
        settings[f"RESEARCH_OUTPUT_TOKENS_{role.upper()}"] = str(choice.max_output_tokens or "")
    return ConfigFile(
        settings={name: value for name, value in settings.items() if value},
        # No provider gives more.
        max_results=contents.search_max_results and min(contents.search_max_results, 20),
        when=contents.search_freshness,
        unknown_keys=tuple(key for key in data if key not in Contents.model_fields),
    )


def load_json(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise SettingsError(f"{path} is over {MAX_BYTES:,} bytes, which is too large for a configuration file.")
        data = json.loads(raw)
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}. Check --config.") from error
    except json.JSONDecodeError as error:
        raise SettingsError(
            f"{path} is not valid JSON: {error.msg}, at line {error.lineno}, column {error.colno}."
        ) from None
    except (UnicodeDecodeError, RecursionError):
        raise SettingsError(f"{path} is not JSON in UTF-8. Save it as UTF-8.") from None
    if not isinstance(data, dict):
        raise SettingsError(f'{path} must hold one JSON object, such as {{"api_key": "…"}}.')
    return data
