"""What one model on one server takes, as learned from its refusals."""

import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from research.llm.faults import Fault
from research.llm.schemas import response_format
from research.llm.types import Message

CAP_NAMES = ("max_tokens", "max_completion_tokens")
# The parts of a request that we can do without, and how a complaint about each reads.
COMPLAINTS = {
    "temperature": r"temperature",
    "stream_options": r"stream_options|include_usage",
    "thinking": r"thinking",
    "reasoning_effort": r"reasoning|think",
    "max_tokens": r"max_tokens",
    "max_completion_tokens": r"max_completion_tokens",
    "json_schema": r"response.format|schema|grammar|structured output|json mode",
    "json_object": r"response.format|json_object|grammar|json mode|'json'",
    "system": r"system (role|message|prompt)|'system'|developer instruction",
    "stream": r'"param": "stream"|streaming is not|not support stream',
}
# Tried as a whole when a server rejects a request without saying why.
EXTRAS = frozenset({"temperature", "stream_options", "thinking", "reasoning_effort", "json_schema", "json_object"})
# From Gemini 3 on, a lower temperature than the default risks loops and worse answers.
OWN_TEMPERATURE = re.compile(r"gemini-([3-9]|\d\d|\w+(-lite)?-latest)", re.IGNORECASE)


@dataclass
class Dialect:
    model: str
    cap_names: tuple[str, ...]
    refused: set[str] = field(default_factory=set)
    window: int | None = None
    output_limit: int | None = None
    # Replies get room for reasoning; it has been seen to reason; and its reasoning has crowded out an answer.
    may_reason: bool = False
    reasons: bool = False
    reasons_at_length: bool = False
    effort: str = ""
    # Ollama, which makes a prompt or a reply fit by dropping what came first.
    drops_overflow: bool = False
    # Its replies start in the middle of a reasoning block, with no tag to show it.
    starts_in_thought: bool = False

    def request(
        self,
        messages: list[Message],
        schema: type[BaseModel] | None,
        temperature: float | None,
        cap: int,
        without: frozenset[str],
    ) -> dict[str, Any]:
        refused = self.refused | without
        optional = {
            "stream": True,
            "stream_options": {"include_usage": True},
            "temperature": temperature,
            # DeepSeek reasons by default, and can spend the whole cap on it.
            "thinking": {"type": "disabled"},
            "reasoning_effort": self.effort or None,
        }
        if cap_name := next((name for name in self.cap_names if name not in refused), None):
            optional[cap_name] = cap
        messages = without_system(messages) if "system" in refused else messages
        messages = as_one_turn(messages) if self.drops_overflow else messages
        body: dict[str, Any] = {"model": self.model, "messages": messages}
        body |= {name: value for name, value in optional.items() if name not in refused and value is not None}
        if schema and "json_schema" not in refused:
            return {**body, "response_format": response_format(schema)}
        if schema and "json_object" not in refused:
            return {**body, "response_format": {"type": "json_object"}}
        return body

    def adapt(self, body: dict[str, Any], fault: Fault) -> bool:
        """Learns from a rejected request; false if the complaint is about nothing that we could change."""
        sent = {*body, body.get("response_format", {}).get("type"), *(message["role"] for message in body["messages"])}
        for part, complaint in COMPLAINTS.items():
            if part in sent and re.search(complaint, fault.details):
                limit = fault.output_limit
                if part in CAP_NAMES and limit and limit < body[part]:
                    self.output_limit = limit
                elif body.get(part) == "none" and re.search(r"\blow\b", fault.details):
                    self.effort = "low"
                else:
                    self.refused |= {part, "stream_options"} if part == "stream" else {part}
                return True
        return False


def first_guess(model: str, provider: str, *, local: bool, effort: str) -> Dialect:
    """`effort` is the operator's choice, if any."""
    # OpenAI's reasoning models refuse the old name of the cap, and Ollama silently ignores the new one.
    dialect = Dialect(model, CAP_NAMES[::-1] if provider in ("openai", "azure") else CAP_NAMES)
    if local or effort not in ("", "none") or not re.match(r"deepseek-(?!reasoner|r1|ai/)", model):
        dialect.refused.add("thinking")
    if provider == "deepseek":
        dialect.refused.add("json_schema")
    if effort != "default":
        dialect.effort = effort or (least_effort(model) if local else "")
    # Hosted models may reason unseen. A local one gets the headroom once it shows the need, or it would ramble on,
    # and so does one on Azure, which counts the whole cap against the minute's limit.
    dialect.may_reason = not local and provider != "azure"
    return dialect


def least_effort(model: str) -> str:
    """Local models think by default, which takes minutes and most of a small window. GPT-OSS cannot stop."""
    return "low" if "gpt-oss" in model.lower() else "none"


def as_one_turn(messages: list[Message]) -> list[Message]:
    """Of several turns, the first could be dropped whole, with the evidence in it and no sure sign in the count."""
    turns = [message for message in messages if message["role"] != "system"]
    texts = [
        f"Your reply was:\n{turn['content']}" if turn["role"] == "assistant" else turn["content"] for turn in turns
    ]
    instructions = [message for message in messages if message["role"] == "system"]
    return [*instructions, {"role": "user", "content": "\n\n".join(texts)}]


def without_system(messages: list[Message]) -> list[Message]:
    instructions = [message["content"] for message in messages if message["role"] == "system"]
    rest = [message for message in messages if message["role"] != "system"]
    opening = "\n\n".join([*instructions, *(message["content"] for message in rest[:1])])
    return [{"role": "user", "content": opening}, *rest[1:]]
