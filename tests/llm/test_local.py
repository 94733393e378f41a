"""Ollama and LM Studio, as they come."""

import re
from dataclasses import replace

import pytest

from research.llm.replies import repair_prompt
from research.llm.types import ModelSettings, Reply
from tests.doubles.model import error, prompt_of
from tests.llm.caller import KEY, Caller, filling

LONG_THOUGHT = " ".join(f"Point {number}." for number in range(640))


def pairs(text):
    """A tokenizer that counts twice what we estimate."""
    return re.findall(r"..?", text, re.DOTALL)


@pytest.mark.parametrize(
    ("url", "settings", "local"),
    [
        ("https://models.example.org/v1", {}, True),
        ("http://localhost:11434/v1", {"api_key": KEY}, True),
        ("http://127.0.0.1:5000/v1", {"api_key": "lm-studio", "model": "deepseek-r1"}, True),
        ("http://192.168.1.20:8080/v1", {"api_key": "sk-no-key-required"}, True),
        ("http://host.docker.internal:8000/v1", {"api_key": "EMPTY", "model": "gpt-oss:20b"}, True),
        ("http://gateway:4000/v1", {"api_key": "sk-1234"}, False),
        ("http://localhost:4000/v1", {"api_key": "anything", "model": "openai/gpt-5.4-mini"}, False),
        ("https://ollama.com/v1", {"api_key": "short"}, False),
        ("", {"api_key": "short"}, False),
        ("http://localhost:4000/v1", {"server": "hosted"}, False),
        ("http://[::1]:8000/v1", {"api_key": KEY, "server": "local"}, True),
    ],
)
def test_a_placeholder_key_does_not_make_a_server_hosted_nor_an_address_a_gateway_local(url, settings, local):
    assert ModelSettings(base_url=url, **settings).local == local


@pytest.mark.parametrize(
    ("settings", "refusal", "sent"),
    [
        ({}, None, ["none"]),
        ({"api_key": KEY}, None, ["none"]),
        ({"model": "gpt-oss:20b"}, None, ["low"]),
        ({"reasoning": "high"}, None, ["high"]),
        ({"reasoning": "default"}, None, [None]),
        ({}, 'invalid think value: "none" (must be "high", "medium", "low")', ["none", "low"]),
        ({"reasoning": "low"}, '"test-model" does not support thinking', ["low", None]),
    ],
)
async def test_ollama_is_asked_to_think_as_little_as_it_can(serve, settings, refusal, sent):
    server = serve(*[error(400, refusal)] * bool(refusal), "Hi", flavour="ollama")
    await Caller(server, **settings).ask()
    assert [call.get("reasoning_effort") for call in server.calls] == sent


@pytest.mark.parametrize("flavour", ["ollama", "lmstudio"])
async def test_the_window_is_that_of_the_loaded_model(serve, flavour):
    server = serve("Hi", flavour=flavour, window=20_000)
    caller = Caller(server)
    windows = [await caller.window("reader")]
    for server.window in (20_000, 6000):
        await caller.ask()
        windows.append(await caller.window("reader"))
    assert windows == [4096, 20_000, 6000]


@pytest.mark.parametrize("repair", [False, True])
@pytest.mark.parametrize("settings", [{}, {"context_tokens": 4096}, {"context_tokens": 16_384}])
async def test_no_reply_to_a_cut_prompt_is_used_even_if_it_was_packed_to_the_window(serve, settings, repair):
    def marked(room):
        return [{"role": "user", "content": f"START {filling(room - 10)[0]['content']}"}]

    server = serve(lambda body: str("START The tide" in prompt_of(body)), flavour="ollama", tokenizer=pairs)
    caller = Caller(server, **settings)
    prompt = repair_prompt(marked, Reply(text="Wrong. " * 200), "It is wrong.") if repair else marked
    assert (await caller.ask(prompt)).text == "True"
    cuts = server.cuts
    assert (await caller.ask(prompt)).text == "True"
    assert (server.cuts, await caller.window("reader")) == (cuts, 4096)
    assert cuts


async def test_a_whole_prompt_of_half_the_window_is_not_reported_as_cut(serve):
    caller = Caller(serve("Hi", flavour="ollama"))
    assert (await caller.ask(lambda room: [{"role": "user", "content": "one " * min(2051, room)}])).text == "Hi"
    assert (caller.notices, await caller.window("reader")) == ([], 4096)


@pytest.mark.parametrize("reply", ["Wrong. " * 40, "Wrong. " * 200])
async def test_dropped_messages_are_noticed_and_leave_no_tiny_window(serve, reply):
    server = serve(lambda body: str("The tide" in prompt_of(body)), flavour="ollama")
    server.flavour = replace(server.flavour, loaded={})  # As behind a proxy that passes only /v1.
    caller = Caller(server, context_tokens=9000)
    assert (await caller.ask(repair_prompt(filling, Reply(text=reply), "It is wrong."))).text == "True"
    assert await caller.window("reader") >= 4096


async def test_a_model_that_cannot_stop_thinking_gets_room_for_it_in_a_small_window(serve):
    server = serve("Hi", flavour="ollama", thought=LONG_THOUGHT)
    caller = Caller(server, model="gpt-oss:20b")
    assert [await caller.ask(filling), await caller.ask(filling)] == [Reply(text="Hi")] * 2
    assert len(server.calls) == 3


async def test_an_overflow_that_lm_studio_answers_with_nothing_is_packed_again(serve):
    caller = Caller(serve("Hi", flavour="lmstudio"), context_tokens=9000)
    assert (await caller.ask(filling)).text == "Hi"
    assert "RESEARCH_CONTEXT_TOKENS" in caller.notices[0]
