"""A pydantic model as the JSON schema that structured output takes."""

from functools import lru_cache
from typing import Any, ClassVar

from pydantic import BaseModel

# What every server understands. Bounds and patterns are checked when the reply is parsed.
PLAIN_KEYWORDS = ("type", "description", "enum")


class NotStrict(Exception):
    """The schema has a part, such as an object with free keys, that strict mode cannot express."""


@lru_cache(maxsize=256)
def bounded(schema: type[BaseModel], **longest: int) -> type[BaseModel]:
    """The schema, telling the server how long the lists with these names may get. Longer ones still parse."""

    class Bounded(schema):  # type: ignore[misc,valid-type]
        longest_lists: ClassVar[dict[str, int]] = longest

    return Bounded


@lru_cache(maxsize=256)
def response_format(schema: type[BaseModel]) -> dict[str, Any]:
    loose = schema.model_json_schema()
    try:
        described = {"strict": True, "schema": strict(loose, loose.get("$defs", {}))}
        bound_lists(described["schema"], getattr(schema, "longest_lists", {}))
    except NotStrict:
        described = {"strict": False, "schema": loose}
    return {"type": "json_schema", "json_schema": {"name": "reply", **described}}


def bound_lists(node: Any, longest: dict[str, int]) -> None:
    for name, part in node.get("properties", {}).items():
        if name in longest and "items" in part:
            part["maxItems"] = longest[name]
        bound_lists(part.get("items", part), longest)


def strict(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Every property required, no others allowed, and references written out, since some servers follow none."""
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        if name not in definitions:  # It refers to itself.
            raise NotStrict
        return strict(definitions[name], {key: value for key, value in definitions.items() if key != name})
    result = {keyword: node[keyword] for keyword in PLAIN_KEYWORDS if keyword in node}
    if "const" in node:
        result["enum"] = [node["const"]]
    if options := node.get("anyOf") or node.get("oneOf"):
        result["anyOf"] = [strict(option, definitions) for option in options]
    elif node.get("type") == "array":
        result["items"] = strict(node.get("items", {}), definitions)
    elif "properties" in node:
        properties = {name: strict(value, definitions) for name, value in node["properties"].items()}
        result |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    elif node.get("type", "object") == "object":
        raise NotStrict
    return result
