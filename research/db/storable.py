from collections.abc import Mapping
from typing import Any

from research.messages import edited
from research.reading.text import clean


def storable(value: Any) -> Any:
    """PostgreSQL refuses NUL, and no database takes half of a surrogate pair."""
    if isinstance(value, str):
        return value if value.isprintable() else edited(value, clean)
    if isinstance(value, Mapping):
        return {name: storable(item) for name, item in value.items()}
    return [storable(item) for item in value] if isinstance(value, list | tuple) else value
