"""An OpenAI-compatible model server, with the habits of each real one as a flavour.

    with ModelServer(lambda body: "Hello") as server:
        settings = ModelSettings(base_url=server.base_url)

`answer` gets each request that the flavour accepts, and returns the reply's text or a whole Response.
"""

import json
import re
import time
from dataclasses import dataclass, field
from itertools import count

from tests.doubles.server import Response, Server

THOUGHT = "Let me think about this privately."


def error(status, message, headers=None, **fields):
    body = {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None, **fields}}
    return Response(body, status, headers=headers or {})


def delta(content=None, finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": {"content": content, **fields}, "finish_reason": finish_reason}]}


def sse(event):
    return f"data: {event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)}\n\n".encode()


def stream(events):
    """A response that sends exactly these events."""
    return Response(map(sse, events), content_type="text/event-stream")


def tokens(text):
    """The double's tokenizer: up to four ASCII characters, or one of any other."""
    return re.findall(r"[\x00-\x7f]{1,4}|.", text, re.DOTALL)


def prompt_of(body):
    return "\n\n".join(message["content"] for message in body["messages"])


def openai_overflow(size, window):
    words = f"This model's maximum context length is {window} tokens. However, your messages resulted in {size} tokens."
    return error(400, words, code="context_length_exceeded", param="messages")


def llama_overflow(size, window):
    words = "the request exceeds the available context size, try increasing it"
    return error(400, words, code=400, type="exceed_context_size_error", n_prompt_tokens=size, n_ctx=window)


def vllm_overflow(size, window):
    words = f"This model's maximum context length is {window} tokens. However, you requested {size} tokens."
    return Response({"object": "error", "message": words, "type": "BadRequestError", "code": 400}, 400)


def openrouter_overflow(size, window):
    words = f"This endpoint's maximum context length is {window} tokens. However, you requested about {size} tokens."
    return Response({"error": {"code": 400, "message": words}}, 400)


def gemini_overflow(size, window):
    words = f"The input token count ({size}) exceeds the maximum number of tokens allowed ({window})."
    return Response([{"error": {"code": 400, "message": words, "status": "INVALID_ARGUMENT"}}], 400)


def anthropic_overflow(size, window):
    return error(400, f"prompt is too long: {size} tokens > {window} maximum")


def empty_overflow(size, window):
    return stream([])


def ollama_loaded(server):
    names = [name if ":" in name else f"{name}:latest" for name in server.loaded]
    return [{"name": name, "model": name, "context_length": server.window} for name in names]


def lm_studio_loaded(server):
    def instances(name):
        return [{"id": name, "config": {"context_length": server.window}}] if name in server.loaded else []

    return [{"key": name, "max_context_length": 131_072, "loaded_instances": instances(name)} for name in server.models]


def gemini_quota(quota_id, delay):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota_id}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    words = "You exceeded your current quota, please check your plan and billing details."
    return Response(
        [{"error": {"code": 429, "message": words, "status": "RESOURCE_EXHAUSTED", "details": details}}], 429
    )


def endless(text, field="content", pause=0):
    """A reply that heeds no cap and never ends. `text` gives each piece from its number."""

    def events():
        for number in count():
            yield delta(**{field: text(number)})
            time.sleep(pause)

    return stream(events())


@dataclass(frozen=True)
class Flavour:
    window: int = 128_000
    overflow: object = openai_overflow  # None: the prompt is cut silently.
    cap_counts: bool = False  # The output cap counts against the window.
    caps: tuple = ("max_completion_tokens", "max_tokens")  # The names that it heeds.
    refuses: dict = field(default_factory=dict)  # By parameter or type of response_format.
    reasoning: str = ""  # A field of the delta, "content" for tags, or "hidden".
    listing: object = lambda window: {}
    preamble: bytes = b""
    loaded: dict = field(default_factory=dict)  # By path: what the server says of its loaded models.
    usage: str = "asked"  # Or "last": in the last chunk, unasked. Or "every".


REASONING_REFUSALS = {
    "max_tokens": error(
        400,
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        code="unsupported_parameter",
        param="max_tokens",
    ),
    "temperature": error(
        400,
        "Unsupported value: 'temperature' does not support this value. Only the default (1) value is supported.",
        code="unsupported_value",
        param="temperature",
    ),
}
FLAVOURS = {
    "openai": Flavour(),
    "openai-reasoning": Flavour(refuses=REASONING_REFUSALS, reasoning="hidden"),
    "azure": Flavour(preamble=sse({"choices": [], "prompt_filter_results": []})),
    "deepseek": Flavour(
        refuses={"json_schema": error(400, "This response_format type is unavailable now")},
        reasoning="reasoning_content",
        preamble=b"\n\n: keep-alive\n\n",
    ),
    "ollama": Flavour(
        window=4096, overflow=None, caps=("max_tokens",), reasoning="reasoning", loaded={"/api/ps": ollama_loaded}
    ),
    "llama.cpp": Flavour(
        window=4096,
        overflow=llama_overflow,
        reasoning="reasoning_content",
        listing=lambda window: {"owned_by": "llamacpp", "meta": {"n_ctx": window, "n_ctx_train": 131_072}},
    ),
    "vllm": Flavour(
        window=8192,
        overflow=vllm_overflow,
        cap_counts=True,
        reasoning="reasoning",
        listing=lambda window: {"max_model_len": window},
    ),
    "lmstudio": Flavour(
        window=4096,
        overflow=empty_overflow,
        refuses={"json_object": Response({"error": "'response_format.type' must be 'json_schema' or 'text'"}, 400)},
        reasoning="content",
        loaded={"/api/v1/models": lm_studio_loaded},
    ),
    "openrouter": Flavour(
        overflow=openrouter_overflow,
        cap_counts=True,
        reasoning="reasoning",
        listing=lambda window: {"context_length": window},
        preamble=b": OPENROUTER PROCESSING\n\n",
        usage="last",
    ),
    "gemini": Flavour(overflow=gemini_overflow, reasoning="hidden", usage="every"),
    "anthropic": Flavour(overflow=anthropic_overflow),
}


class ModelServer(Server):
    """`delay` is the seconds before the first token. With a `key`, any other is refused."""

    def __init__(
        self,
        answer,
        flavour="openai",
        *,
        models=("test-model",),
        window=None,
        key=None,
        delay=0,
        tokens_per_second=None,
        thought=THOUGHT,
        tokenizer=tokens,
        **options,
    ):
        super().__init__(**options)
        self.answer = answer
        self.flavour = FLAVOURS[flavour]
        self.models = models
        self.window = window or self.flavour.window
        self.key = key
        self.delay = delay
        self.tokens_per_second = tokens_per_second
        self.base_url = f"{self.url}/v1"
        self.thought = thought
        self.tokens = tokenizer
        self.calls = []
        self.loaded = set()
        self.cuts = 0

    def respond(self, request):
        if request.path == "/v1/chat/completions":
            self.calls.append(request.json())
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and given != self.key:
            return error(401, f"Incorrect API key provided: {given}.", code="invalid_api_key")
        if request.path == "/v1/models":
            entries = [{"id": name, "object": "model", **self.flavour.listing(self.window)} for name in self.models]
            return Response({"object": "list", "data": entries})
        if request.path == "/v1/chat/completions":
            return self.complete(request.json())
        if request.path in self.flavour.loaded:
            return Response({"models": self.flavour.loaded[request.path](self)})
        return Response("404 page not found", 404, "text/plain")

    def complete(self, body):
        flavour = self.flavour
        for part in [*body, body.get("response_format", {}).get("type")]:
            if part in flavour.refuses:
                return flavour.refuses[part]
        cap = next((body[name] for name in flavour.caps if name in body), None)
        size = len(self.tokens(prompt_of(body)))
        self.loaded.add(body["model"])
        if (needed := size + (cap or 0) * flavour.cap_counts) > self.window:
            if flavour.overflow:
                return flavour.overflow(needed, self.window)
            body, size = self.cut(body)
        reply = self.answer(body)
        time.sleep(self.delay)
        if isinstance(reply, Response):
            return reply
        pieces = self.pieces(body, reply)
        finish_reason = "length" if cap and len(pieces) > cap else "stop"
        pieces = pieces[:cap]
        usage = {"prompt_tokens": size, "completion_tokens": len(pieces), "total_tokens": size + len(pieces)}
        if flavour.reasoning == "hidden":
            usage["completion_tokens_details"] = {"reasoning_tokens": sum(name == "hidden" for name, _ in pieces)}
        if body.get("stream"):
            return Response(self.events(body, pieces, finish_reason, usage), content_type="text/event-stream")
        message = {"role": "assistant", "content": "".join(text for name, text in pieces if name == "content")}
        return Response({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], "usage": usage})

    def cut(self, body):
        """As Ollama does: early turns go first, and then the front of what is left, down to half the window."""
        self.cuts += 1
        messages = list(body["messages"])
        while len(kept := self.tokens(prompt_of({"messages": messages}))) > self.window:
            if turns := [message for message in messages[:-1] if message["role"] != "system"]:
                messages.remove(turns[0])
            else:
                kept = kept[:4] + kept[1 - self.window // 2 :]
                return body | {"messages": [{"role": "user", "content": "".join(kept)}]}, len(kept)
        return body | {"messages": messages}, len(kept)

    def pieces(self, body, reply):
        """Each token, with the field that carries it."""
        can_stop = not self.flavour.overflow and "gpt-oss" not in body["model"]
        off = body.get("thinking") == {"type": "disabled"} or (can_stop and body.get("reasoning_effort") == "none")
        where = "" if off else self.flavour.reasoning
        thought = f"<think>{self.thought}</think>\n\n" if where == "content" else self.thought if where else ""
        return [(where, token) for token in self.tokens(thought)] + [("content", token) for token in self.tokens(reply)]

    def events(self, body, pieces, finish_reason, usage):
        envelope = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
        if self.flavour.usage == "every":
            envelope["usage"] = usage
        yield self.flavour.preamble + sse(envelope | delta("", role="assistant"))
        started = time.monotonic()
        for number, (name, text) in enumerate(pieces):
            if self.tokens_per_second:
                time.sleep(max(0, started + number / self.tokens_per_second - time.monotonic()))
            if name != "hidden":
                yield sse(envelope | delta(**{name: text}))
        last = {"usage": usage} if self.flavour.usage == "last" else {}
        yield sse(envelope | delta(finish_reason=finish_reason) | last)
        if self.flavour.usage == "asked" and body.get("stream_options", {}).get("include_usage"):
            yield sse(envelope | {"choices": [], "usage": usage})
        yield sse("[DONE]")
