"""What a tool returned, as text that can be read and cited."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from research.messages import Wording, msg
from research.reading.text import clean, one_line
from research.tools.servers import Server

if TYPE_CHECKING:
    from mcp.types import CallToolResult

MOST_CHARACTERS = 200_000
# A longer value is prose, and stands by itself.
LONGEST_FIELD, LONGEST_RECORD = 120, 300
DEEPEST = 20
ABOUT_SEARCH = re.compile(r"\b(?:results?|match(?:es|ing)?|found|search|query|echo)\b", re.IGNORECASE)


class Returned(BaseModel):
    # As they came. Each is prose, or JSON.
    texts: list[str] = []
    left_out: list[Wording] = []
    error: str = ""


def returned_from(result: "CallToolResult", server: Server) -> Returned:
    texts, left_out = [], []
    for block in result.content:
        if block.type == "resource_link":
            texts.append(" ".join(filter(None, [block.name, str(block.uri), block.description])))
        elif (text := getattr(block.resource if block.type == "resource" else block, "text", None)) is not None:
            texts.append(text)
        else:
            left_out = [msg("Pictures, sound and binary files in it were not read.")]
    if not (texts or left_out) and result.structured_content:
        texts = [json.dumps(result.structured_content, ensure_ascii=False)]
    texts = [server.without_secrets(clean(text)) for text in texts]
    if result.is_error:
        return Returned(error=one_line(" ".join(texts))[:300] or "error")
    kept, room = [], MOST_CHARACTERS
    for text in texts:
        kept += [text[:room]] if room > 0 and text.strip() else []
        room -= len(text)
    if room < 0:
        limit, total = f"{MOST_CHARACTERS:,}", f"{MOST_CHARACTERS - room:,}"
        left_out.append(
            msg("Only the first %(limit)s of its %(total)s characters were read.", limit=limit, total=total)
        )
    return Returned(texts=kept, left_out=left_out)


def data_in(text: str) -> Any:
    """None unless it is a JSON object or array."""
    try:
        return json.loads(text, parse_float=str) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def readable(returned: Returned) -> str:
    parts = (text if (data := data_in(text)) is None else "\n\n".join(paragraphs(data)) for text in returned.texts)
    return clean("\n\n".join(parts))


def without_echo(text: str, query: str) -> str:
    """Many servers begin with a line such as “No results for QUERY”."""
    first, _, rest = text.strip().partition("\n")
    before, echo, after = first.lower().partition(query.lower()) if query else ("", "", "")
    return (
        rest
        if echo and ABOUT_SEARCH.search(before) and len(f"{before} {after}".replace("|", "").split()) <= 8
        else text
    )


def paragraphs(data: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """A record's short fields make a table's row, so that a figure is quoted together with what it belongs to."""
    if not isinstance(data, dict | list) or len(path) > DEEPEST:
        yield data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    elif isinstance(data, list):
        for item in data:
            yield from paragraphs(item, (*path, ""))
    else:
        fields = {name: f"{name}: {line}" for name, value in data.items() if (line := as_field(value))}
        if fields:
            # A small record inside it, such as a price with its currency, means nothing by itself.
            fields |= {name: line for name, value in data.items() if (line := as_fields(name, value))}
            line, within = " | ".join(fields.values()), " / ".join(filter(None, path))
            yield f"{within}: {line}" if within and path[-1] else line
        for name, value in data.items():
            if name not in fields and value:
                yield from paragraphs(value, (*path, name))


def as_fields(name: str, record: Any, depth: int = 0) -> str:
    """Empty unless all of it is short."""
    if not isinstance(record, dict) or depth > DEEPEST:
        return ""
    lines = [
        f"{name} {key}: {line}" if (line := as_field(value)) else as_fields(f"{name} {key}", value, depth + 1)
        for key, value in record.items()
        if value not in (None, "", [], {})
    ]
    return " | ".join(lines) if all(lines) and sum(map(len, lines)) <= LONGEST_RECORD else ""


def as_field(value: Any) -> str:
    values = value if isinstance(value, list) else [value]
    if value is None or any(isinstance(one, dict | list) for one in values):
        return ""
    line = ", ".join(one if isinstance(one, str) else json.dumps(one) for one in values)
    return line if len(line) <= LONGEST_FIELD and "\n" not in line else ""
