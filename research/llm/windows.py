"""The windows that servers report, each in its own way."""

from collections.abc import Callable
from typing import Any

WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "n_ctx")
OLLAMA_PATH = "/api/ps"


def listed_window(entry: dict[str, Any]) -> int | None:
    meta = entry.get("meta")
    fields = {**entry, **meta} if isinstance(meta, dict) else entry
    return next((size for name in WINDOW_FIELDS if isinstance(size := fields.get(name), int) and size > 0), None)


def loaded_in_ollama(entries: list[dict[str, Any]], model: str) -> int | None:
    names = (model.lower(), f"{model.lower()}:latest")
    return next((listed_window(entry) for entry in entries if str(entry.get("name")).lower() in names), None)


def loaded_in_lm_studio(entries: list[dict[str, Any]], model: str) -> int | None:
    """Not `max_context_length`, which is what the model could take."""
    sizes = [
        listed_window(instance["config"])
        for entry in entries
        for instance in objects_in(entry.get("loaded_instances"))
        if model in (entry.get("key"), instance.get("id")) and isinstance(instance.get("config"), dict)
    ]
    return min(filter(None, sizes), default=None)


def objects_in(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


# These servers choose the window when they load a model, and tell it only outside OpenAI's API.
LOADED: dict[str, Callable[[list[dict[str, Any]], str], int | None]] = {
    OLLAMA_PATH: loaded_in_ollama,
    "/api/v1/models": loaded_in_lm_studio,
}
