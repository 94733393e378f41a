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
    "max_tokens": r"max_tokens",
    "max_completion_tokens": r"max_completion_tokens",
    "json_schema": r"response.format|schema|grammar|structured output|json mode",
    "json_object": r"response.format|json_object|grammar|json mode|'json'",
    "system": r"system (role|message|prompt)|'system'|developer instruction",
    "stream": r'"param": "stream"|streaming is not|not support stream',
}
# Tried as a whole when a server rejects a request without saying why.
EXTRAS = frozenset({"temperature", "stream_options", "thinking", "json_schema", "json_object"})


@dataclass
class Dialect:
    model: str
    cap_names: tuple[str, ...]
    refused: set[str] = field(default_factory=set)
    window: int | None = None
    output_limit: int | None = None
    reasons: bool = False
    # Its replies start in the middle of a reasoning block, with no tag to show it.
    starts_in_thought: bool = False

    def request(
        self,
        messages: list[Message],
        schema: type[BaseModel] | None,
        temperature: float,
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
        }
        if cap_name := next((name for name in self.cap_names if name not in refused), None):
            optional[cap_name] = cap
        messages = without_system(messages) if "system" in refused else messages
        body: dict[str, Any] = {"model": self.model, "messages": messages}
        body |= {name: value for name, value in optional.items() if name not in refused}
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
                else:
                    self.refused |= {part, "stream_options"} if part == "stream" else {part}
                return True
        return False


def first_guess(model: str, provider: str, *, local: bool) -> Dialect:
    # OpenAI's reasoning models refuse the old name of the cap, and Ollama silently ignores the new one.
    dialect = Dialect(model, CAP_NAMES[::-1] if provider in ("openai", "azure") else CAP_NAMES)
    if local or not re.match(r"deepseek-(?!reasoner|r1|ai/)", model):
        dialect.refused.add("thinking")
    if provider == "deepseek":
        dialect.refused.add("json_schema")
    # Hosted models may reason unseen. A local one gets the headroom once it shows the need, or it would ramble on.
    dialect.reasons = not local
    return dialect


def without_system(messages: list[Message]) -> list[Message]:
    instructions = [message["content"] for message in messages if message["role"] == "system"]
    rest = [message for message in messages if message["role"] != "system"]
    opening = "\n\n".join([*instructions, *(message["content"] for message in rest[:1])])
    return [{"role": "user", "content": opening}, *rest[1:]]
