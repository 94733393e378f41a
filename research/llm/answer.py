"""Reads one response as plain JSON, since servers differ in their envelopes."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from research.llm.faults import Fault, Kind, fault_from
from research.llm.reasoning import without_reasoning
from research.llm.tokens import estimate_tokens
from research.messages import msg

MOST_BYTES = 64 * 2**20
FINISHED_EARLY = ("length", "max_tokens", "model_length")


class Answer:
    """What has arrived so far; it stays readable when the stream breaks or is cancelled."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.thoughts: list[str] = []
        self.characters = 0
        self.refusal = ""
        self.finish_reason = ""
        self.usage: dict[str, Any] = {}

    @property
    def content(self) -> str:
        # An emoji can arrive in two halves, and databases take neither a lone half nor NUL.
        joined = "".join(self.parts).replace("\0", "")
        return joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    @property
    def text(self) -> str:
        return without_reasoning(self.content)

    @property
    def begun(self) -> bool:
        return bool(self.parts or self.thoughts or self.refusal or self.usage)

    @property
    def reasoned(self) -> bool:
        hidden = self.count("completion_tokens_details", "reasoning_tokens")
        return bool(self.thoughts or hidden) or self.text != self.content.strip()

    @property
    def hit_cap(self) -> bool:
        return self.finish_reason in FINISHED_EARLY

    @property
    def written_tokens(self) -> int:
        """Reasoning included, even where only the total holds it; estimated if the server did not count."""
        read = self.count("prompt_tokens")
        counted = max(self.count("completion_tokens"), self.count("total_tokens") - read if read else 0)
        return counted or estimate_tokens("".join([*self.thoughts, *self.parts, self.refusal]))

    @property
    def cached_tokens(self) -> int:
        return self.count("prompt_tokens_details", "cached_tokens") or self.count("prompt_cache_hit_tokens")

    def count(self, *path: str) -> int:
        """A figure from the server's usage; 0 if it gave none."""
        value: Any = self.usage
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return max(value, 0) if isinstance(value, int) else 0

    async def read(self, chunks: AsyncIterator[bytes], on_progress: Callable[[], None]) -> None:
        """Takes an event stream or, from servers that ignore `stream`, one JSON document."""
        other_lines = []
        streamed = False
        async for line in (rest := lines(chunks)):
            if line.startswith(b"data:"):
                streamed = True
                if (data := line[5:].strip()) == b"[DONE]":
                    # Usage is counted last, so it vouches for the end where a server names no reason.
                    self.finish_reason = self.finish_reason or ("stop" if self.usage else "")
                    await drain(rest)
                    return
                self.take_event(data)
                on_progress()
            elif line.startswith(b"error:"):  # Older llama.cpp.
                raise fault_from(200, decode(line[6:]), {})
            elif not streamed and not line.startswith(b":"):
                other_lines.append(line)
        if not streamed and (document := b"\n".join(other_lines).strip()):
            self.take_document(decode(document))

    def take_event(self, data: bytes) -> None:
        if data:
            event = decode(data)
            if not isinstance(event, dict):
                raise Fault(Kind.OUTAGE, msg("a garbled stream"))
            self.take(event)

    def take_document(self, document: Any) -> None:
        if isinstance(document, list) and document:
            document = document[0]
        if not isinstance(document, dict) or document.keys().isdisjoint(("choices", "error", "message")):
            raise Fault(Kind.ADDRESS, msg("the reply is not a chat completion"))
        if "choices" not in document:
            fault = fault_from(200, document, {})
            # LM Studio answers a wrong path with status 200.
            raise Fault(Kind.ADDRESS, fault.words) if "unexpected endpoint" in fault.details else fault
        self.take(document)
        self.finish_reason = self.finish_reason or "stop"

    def take(self, event: dict[str, Any]) -> None:
        if isinstance(usage := event.get("usage"), dict):
            self.usage = usage  # Some servers repeat it in every chunk, so the last one counts.
        if event.get("error") or event.get("object") == "error":
            raise fault_from(200, event, {})
        choices = event.get("choices")
        if choices and isinstance(choices, list) and isinstance(choices[0], dict):
            self.take_choice(choices[0])

    def take_choice(self, choice: dict[str, Any]) -> None:
        message = choice.get("delta") or choice.get("message") or choice.get("text")
        self.take_content(message)
        if reason := choice.get("finish_reason"):
            self.finish_reason = str(reason).lower()
        if choice.get("error") or reason in ("error", "abort", "insufficient_system_resource"):
            raise fault_from(200, choice.get("error") or "the model stopped with an error", {})

    def take_content(self, content: Any) -> None:
        """A message, a string, or a list of typed parts."""
        if isinstance(content, str):
            if content:
                self.parts.append(content)
                self.characters += len(content)
        elif isinstance(content, list):
            for part in content:
                self.take_content(part)
        elif isinstance(content, dict):
            if thought := content.get("reasoning_content") or content.get("reasoning") or content.get("thinking"):
                self.thoughts.append(str(thought))
                self.characters += len(self.thoughts[-1])
            if refusal := content.get("refusal"):
                self.refusal += str(refusal)
            if content.get("type") not in ("reasoning", "thinking"):
                self.take_content(content.get("content") or content.get("text"))


async def lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Split as bytes, because `str.splitlines` also breaks at characters that JSON strings may hold."""
    pending = bytearray()
    received = 0
    async for chunk in chunks:
        received += len(chunk)
        if received > MOST_BYTES:
            raise Fault(Kind.OUTAGE, msg("a response of more than %(limit)s MB", limit=MOST_BYTES >> 20))
        pending += chunk
        if b"\n" in chunk:
            *complete, rest = bytes(pending).split(b"\n")
            pending[:] = rest
            for line in filter(None, complete):
                yield line
    yield bytes(pending)


async def drain(rest: AsyncIterator[bytes]) -> None:
    """Only a connection that was read to its end can be used again, but some servers never end it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(0.2):
            async for _ in rest:
                pass


def decode(data: bytes) -> Any:
    """JSON if it is, or else the text."""
    try:
        return from_json(data)
    except ValueError:
        # It is called for every token, and the quick parser refuses broken UTF-8 and half of an emoji.
        text = data.decode(errors="replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
