"""Messages that are made before it is known who will read them.

A message is a `str` in English, so the API, the command line, prompts and logs need know nothing of it. It also keeps
its code, which is its English pattern, and its values, so that a page can word it in its reader's language. An
f-string or a `str` method gives plain English: nest a message as a value, or use `series`.
"""

import gettext
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Protocol

from pydantic import PlainSerializer, SerializationInfo, WrapValidator

LOCALE = Path(__file__).parents[1] / "portal" / "locale"
MARK = "$message"
# How a stored message begins. Any other stored text is plain.
OPENING = f'{{"{MARK}"'
SCALARS = (str, int, float, type(None))


class Catalogue(Protocol):
    def gettext(self, code: str, /) -> str: ...
    def ngettext(self, code: str, plural: str, count: int, /) -> str: ...


class Message(str):
    code: str
    # The pattern for when `values["count"]` is not 1, if there is one.
    plural: str
    values: dict[str, Any]
    text: str

    def __str__(self) -> str:
        """So that `str(error)` is still the message that the error was raised with."""
        return self


def msg(code: str, /, **values: object) -> str:
    """`msg("%(name)s was not read. %(cause)s", name=name, cause=error)`. A value may be a message or an error."""
    return made(code, "", values)


def counted(singular: str, plural: str, count: int, /, **values: object) -> str:
    """`counted("%(count)s page", "%(count)s pages", len(pages))`."""
    return made(singular, plural, {"count": count, **values})


def series(parts: Iterable[object], separator: str = " ") -> str:
    """`separator.join(parts)` that keeps the messages among them, and leaves out empty parts."""
    values = {str(place): part for place, part in enumerate(filter(None, parts))}
    return made(separator.replace("%", "%%").join(f"%({place})s" for place in values), "", values)


def made(code: str, plural: str, values: Mapping[str, object], text: str = "") -> Message:
    """`text` takes the place of the English, for a message that is part of a report in another language."""
    kept = {name: value if isinstance(value, int | float) else str(value) for name, value in values.items()}
    message = Message(text or (plural if plural and kept["count"] != 1 else code) % kept)
    message.code, message.plural, message.values, message.text = code, plural, kept, text
    return message


def worded(value: Any, catalogue: Catalogue) -> Any:
    """JSON data, with every message in it as plain text in the catalogue's language."""
    if isinstance(value, Message) and value:
        values = worded(value.values, catalogue)
        if value.plural:
            return catalogue.ngettext(value.code, value.plural, values["count"]) % values
        return catalogue.gettext(value.code) % values
    if isinstance(value, Mapping):
        return {name: worded(item, catalogue) for name, item in value.items()}
    return [worded(item, catalogue) for item in value] if isinstance(value, list | tuple) else value


def in_language(text: str, language: str) -> str:
    """For a report, which keeps its own language whoever reads it. One without a catalogue gets English."""
    name = "zh_Hans" if language.lower().startswith("zh") else language
    return str(worded(text, gettext.translation("django", LOCALE, [name], fallback=True)))


def edited(text: str, edit: Callable[[str], str]) -> str:
    """Applies `edit` to all that is not our own wording, as when a key must be hidden."""
    if not isinstance(text, Message):
        return edit(text)
    values = {name: edited(value, edit) if isinstance(value, str) else value for name, value in text.values.items()}
    return made(text.code, text.plural, values)


def packed(value: Any) -> Any:
    """JSON data, with every message in it as an object that `unpacked` turns back."""
    if isinstance(value, Message):
        code = [value.code, value.plural] if value.plural else [value.code]
        text = {"text": value.text} if value.text else {}
        return {MARK: code, "values": packed(value.values), **text} if value else ""
    if isinstance(value, SCALARS):
        return value
    if isinstance(value, Mapping):
        return {name: packed(item) for name, item in value.items()}
    return [packed(item) for item in value] if isinstance(value, list | tuple) else value


def unpacked(value: Any) -> Any:
    if isinstance(value, list):
        return [unpacked(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {name: unpacked(item) for name, item in value.items()}
    if MARK not in fields:
        return fields
    try:
        return made(fields[MARK][0], "".join(fields[MARK][1:]), fields["values"], fields.get("text", ""))
    except (LookupError, TypeError, ValueError, AttributeError):
        return fields  # A workflow's own data, which only looks like a message.


def dumps(text: str) -> str:
    """For a text column or a pipe."""
    if not isinstance(text, Message) and text.startswith(OPENING):
        text = series([text])
    return json.dumps(packed(text)) if isinstance(text, Message) and text else text


def loads(stored: str) -> str:
    text: str = unpacked(json.loads(stored)) if stored.startswith(OPENING) else stored
    return text


def validate(value: Any, as_string: Any) -> Any:
    value = unpacked(value)
    return value if isinstance(value, Message) else as_string(value)


def serialize(text: str, info: SerializationInfo) -> Any:
    return packed(text) if info.round_trip else text


# The type of a pydantic field that may hold a message. Dump with `round_trip=True` to store it; else it is English.
Wording = Annotated[str, WrapValidator(validate), PlainSerializer(serialize)]
