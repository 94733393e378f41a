"""From what a model wrote to a validated reply, and the request to write it again."""

import json
import re
from collections.abc import Iterator
from typing import TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from research.llm.reasoning import without_reasoning
from research.llm.tokens import estimate_messages, estimate_tokens
from research.llm.types import Message, Prompt, Reply, UnusableReply
from research.messages import msg

T = TypeVar("T", bound=BaseModel)

# Brackets in prose, such as [p12] or {name}, do not match.
OPENING = re.compile(r"""\{\s*(?:["'“}/]|\w+\s*:|\w*\Z)|\[\s*(?:["'{\]]|\d+\s*[,\]])""")
STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]|\\.)*+"?|(?<=[{\[,:\s])'(?:[^'"\\\n]|\\.)*+'|[{}\[\]]""", re.DOTALL)
MOST_CANDIDATES = 20
# Mending takes far longer than parsing, and it runs on the loop that all runs share.
LONGEST_MENDED = 50_000


def parse_reply(reply: Reply, schema: type[T]) -> T:
    """The JSON value in the reply that fits the schema. Raises UnusableReply, saying what is wrong."""
    if reply.cut_short:
        raise UnusableReply(msg("The reply was cut short before its end."))
    problems = []
    for span in candidates(without_reasoning(reply.text)):
        try:
            return validate(load(span), schema)
        except UnusableReply as problem:
            problems.append(problem)
    raise problems[0] if problems else UnusableReply(msg("The reply holds no JSON object."))


def candidates(text: str) -> list[str]:
    """Likeliest first: values on lines of their own, then the longest. A list within a sentence is a citation."""
    ranked = []
    for start, end in json_spans(text):
        before = text[max(0, start - 80) : start].rstrip(" \t")
        after = text[end : end + 80].lstrip(" \t")
        apart = (not before or before.endswith(("\n", "```", "```json"))) and after[:1] in "\r\n`"
        if apart or text[start] == "{" or '"' in text[start:end]:
            ranked.append((apart, end - start, start))
    # When the reply proper stands apart, an example in the prose around it must not stand in for it.
    if any(apart and text[start] == "{" for apart, _, start in ranked):
        ranked = [candidate for candidate in ranked if candidate[0]]
    return [text[start : start + size] for _, size, start in sorted(ranked, reverse=True)[:MOST_CANDIDATES]]


def json_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each outermost pair of brackets. One left open is an error, since mending it would hide what is lost."""
    position = 0
    while opening := OPENING.search(text, position):
        depth = 0
        for token in STRING_OR_BRACKET.finditer(text, opening.start()):
            depth += (token[0] in "{[") - (token[0] in "}]")
            if depth == 0:
                break
        else:
            raise UnusableReply(msg("The JSON is unfinished: a bracket or a quotation mark is never closed."))
        position = token.end()
        yield opening.start(), position


def load(span: str) -> object:
    try:
        try:
            return json.loads(span, strict=False)
        except json.JSONDecodeError:
            if len(span) > LONGEST_MENDED:
                raise
            return json_repair.loads(span, skip_json_loads=True)
    except (ValueError, RecursionError):
        raise UnusableReply(msg("The reply is not valid JSON.")) from None


def validate(value: object, schema: type[T]) -> T:
    fields = [field.alias or name for name, field in schema.model_fields.items()]
    value = unwrap(value, fields)
    # Without this, any object would pass for a schema whose fields all have defaults.
    if not isinstance(value, dict) or (value and value.keys().isdisjoint(fields)):
        raise UnusableReply(msg("The reply must be a JSON object with the keys %(fields)s.", fields=", ".join(fields)))
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'reply'}: {fault['msg']}" for fault in error.errors()[:3]]
        raise UnusableReply(msg("The JSON has the wrong shape (%(faults)s).", faults="; ".join(faults))) from None


def unwrap(value: object, fields: list[str]) -> object:
    """Undoes one level too many or too few: {"plan": {...}}, [{...}], or the bare list of the only field."""
    if isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], dict) and not value[0].keys().isdisjoint(fields):
            return value[0]
        return {fields[0]: value} if len(fields) == 1 else value
    if isinstance(value, dict) and len(value) == 1 and value.keys().isdisjoint(fields):
        (inner,) = value.values()
        return inner if inner and isinstance(inner, dict) else value
    return value


def repair_prompt(prompt: Prompt, reply: Reply, problem: str) -> Prompt:
    """The same request, followed by the model's reply and what was wrong with it."""
    brevity = " Make it shorter." if reply.cut_short else ""
    request = (
        f"That reply could not be used. {problem[:500]}\n"
        f"Send the whole reply again, corrected, in the format that was asked for and with nothing else.{brevity}"
    )

    def build(room: int) -> list[Message]:
        exchange: list[Message] = [
            {"role": "assistant", "content": shorten(reply.text, room // 5) or "(nothing)"},
            {"role": "user", "content": request},
        ]
        return [*prompt(room - estimate_messages(exchange)), *exchange]

    return build


def shorten(text: str, tokens: int) -> str:
    while text and (size := estimate_tokens(text)) > tokens:
        text = text[: len(text) * max(tokens, 0) // size]
    return text
