"""Each kind of server, with its parameters, windows and ways of reasoning."""

from datetime import date
from functools import partial

import pytest

from research.llm import endpoint
from research.llm.replies import parse_reply
from research.llm.types import ModelError, Reply, RoleSettings
from tests.doubles.model import FLAVOURS, THOUGHT, delta, error, prompt_of, stream, tokens
from tests.doubles.server import Response
from tests.llm.caller import KEY, Caller, Plan, filling, short

WHOLE = prompt_of({"messages": short(0)})
CHINESE = partial(filling, sentence="潮汐每天沿着这片海岸涨落两次。")


@pytest.mark.parametrize("flavour", FLAVOURS)
async def test_every_server_gives_a_plan_that_fits_its_window_and_is_not_refused_twice(serve, flavour):
    server = serve('{"steps": ["潮汐"]}', flavour=flavour, window=4096)
    shown, caller = [], Caller(server, model="")
    reply = await caller.ask(filling, schema=Plan, on_text=shown.append)
    assert parse_reply(reply, Plan).steps == ["潮汐"]
    assert 1500 < len(tokens(prompt_of(server.calls[-1]))) <= 4096
    assert shown[-1] == reply.text
    assert all(reply.text.startswith(text) for text in shown)
    assert caller.records[-1].prompt_tokens == len(tokens(prompt_of(server.calls[-1])))
    assert not caller.notices

    server.calls.clear()
    assert await Caller(server).ask(filling, schema=Plan) == reply
    assert len(server.calls) == 1


async def test_a_listed_window_is_used_from_the_first_request(serve):
    server = serve("Hi", flavour="llama.cpp")
    caller = Caller(server, model="any-name")
    await caller.ask(filling)
    assert (await caller.window("reader"), len(server.calls)) == (4096, 1)


async def test_with_model_and_window_set_the_first_request_is_the_call(serve):
    server = serve("Hi")
    await Caller(server, api_key=KEY, context_tokens=8000).ask()
    assert [request.path for request in server.requests] == ["/v1/chat/completions"]


@pytest.mark.parametrize("prompt", [filling, CHINESE])
async def test_a_silent_cut_is_paid_for_but_not_used_and_names_the_setting(serve, prompt):
    caller = Caller(serve("From half a prompt", "From all of it", flavour="ollama"), context_tokens=9000)
    assert (await caller.ask(prompt)).text == "From all of it"
    assert "RESEARCH_CONTEXT_TOKENS" in caller.notices[0]
    assert [bool(record.error) for record in caller.records] == [True, False]


@pytest.mark.parametrize(
    ("prompt", "count"),
    [
        (filling, lambda text: 10),
        (CHINESE, lambda text: len(text) // 4),
        (partial(filling, sentence="-" * 60 + "\n"), lambda text: len(text) // 30),
    ],
)
async def test_a_low_count_with_an_innocent_cause_is_not_taken_for_a_cut(serve, prompt, count):
    server = serve(lambda body: stream([delta("Hi", "stop"), {"usage": {"prompt_tokens": count(prompt_of(body))}}]))
    caller = Caller(server)
    await caller.ask(prompt)
    assert (len(server.calls), caller.notices) == (1, [])


async def test_a_tokenizer_that_counts_more_than_we_do_is_learned(serve):
    server = serve("Hi", flavour="llama.cpp")
    caller, russian = Caller(server), partial(filling, sentence="Приливыиотливы")
    await caller.ask(russian)
    await caller.ask(russian)
    assert len(server.calls) == 3


async def test_a_reply_that_the_prompt_crowded_out_of_the_window_is_written_again(serve):
    crowded = stream([delta("Half", "length"), {"usage": {"prompt_tokens": 4000, "completion_tokens": 96}}])
    server = serve(crowded, "Whole", flavour="llama.cpp")
    assert await Caller(server).ask(filling) == Reply(text="Whole")
    first, second = (len(prompt_of(call)) for call in server.calls)
    assert second < 0.7 * first


async def test_a_prompt_that_cannot_shrink_names_the_setting(serve):
    server = serve("Hi", flavour="llama.cpp")
    with pytest.raises(ModelError, match="RESEARCH_CONTEXT_TOKENS"):
        await Caller(server).ask(lambda room: filling(9000))
    assert len(server.calls) <= 2


async def test_formats_step_down_to_none(serve):
    refusal = error(400, "response_format is not supported")
    server = serve(refusal, refusal, "{}")
    await Caller(server).ask(schema=Plan)
    assert [call.get("response_format", {}).get("type") for call in server.calls] == [
        "json_schema",
        "json_object",
        None,
    ]


@pytest.mark.parametrize(
    ("words", "changed"),
    [
        ("Unknown field: stream_options", lambda body: "stream_options" not in body),
        ("max_tokens is too large. This model supports at most 4096", lambda body: body["max_tokens"] == 4096),
        ("System role not supported", lambda body: body["messages"] == [{"role": "user", "content": WHOLE}]),
        ("Streaming is not allowed", lambda body: "stream" not in body and "stream_options" not in body),
        ("Bad request", lambda body: "temperature" not in body and "response_format" not in body),
    ],
)
async def test_a_refused_part_is_changed_and_remembered(serve, words, changed):
    server = serve(lambda body: "Hi" if changed(body) else error(400, words))
    for _ in range(2):
        assert (await Caller(server, api_key=KEY).ask(schema=Plan)).text == "Hi"
    assert len(server.calls) == 3


async def test_deepseek_is_asked_not_to_think(serve):
    caller = Caller(serve("Hi", flavour="deepseek"), api_key=KEY, model="deepseek-flash")
    await caller.ask()
    assert caller.records[0].completion_tokens == 1


@pytest.mark.parametrize("flavour", ["ollama", "lmstudio", "gemini"])
async def test_a_cap_spent_on_reasoning_is_raised_once(serve, flavour):
    server = serve("Hi", flavour=flavour)
    assert await Caller(server, reasoning="default").ask(max_tokens=4) == Reply(text="Hi")
    assert len(server.calls) == 2


async def test_the_operators_choices_for_a_role_win(serve):
    server = serve("one two three four five")
    roles = {"planner": RoleSettings(model="big", temperature=0.9, max_output_tokens=2)}
    assert await Caller(server, api_key=KEY, roles=roles).ask(max_tokens=500) == Reply(text="one two", cut_short=True)
    assert [(call["model"], call["temperature"], call["max_tokens"]) for call in server.calls] == [("big", 0.9, 2)]


async def test_reasoning_with_no_opening_tag_is_held_back_once_the_habit_is_known(serve):
    caller, shown = Caller(serve(f"{THOUGHT}\n</think>\n\nHi")), []
    assert (await caller.ask()).text == "Hi"
    await caller.ask(on_text=shown.append)
    assert set(shown) == {"Hi"}


async def test_several_models_and_none_chosen_lists_them(serve):
    with pytest.raises(ModelError, match=r"offers alpha, beta\. Set RESEARCH_MODEL"):
        await Caller(serve("Hi", models=("beta", "alpha")), model="").ask()


async def test_an_embedding_model_is_no_candidate(serve):
    assert await Caller(serve("Hi", models=("nomic-embed-text", "chat")), model="").model_for("critic") == "chat"


async def test_check_asks_each_model_once(serve):
    server = serve("OK")
    lines = await Caller(server, roles={"critic": RoleSettings(model="judge")}).check()
    assert [call["model"] for call in server.calls] == ["test-model", "judge"]
    assert lines[1].startswith(f"judge at {server.base_url} answered")


@pytest.mark.parametrize(
    ("model", "roles", "sent"),
    [
        ("google/gemini-3-flash", {}, None),
        ("gemini-3.1-pro", {"planner": RoleSettings(temperature=0.2)}, 0.2),
        ("gemini-2.5-pro", {}, 0.3),
    ],
)
async def test_gemini_3_keeps_its_own_temperature_unless_the_operator_set_one(serve, model, roles, sent):
    server = serve("Hi", flavour="gemini")
    await Caller(server, api_key=KEY, model=model, roles=roles).ask()
    assert server.calls[0].get("temperature") == sent


@pytest.mark.parametrize(("flavour", "caps"), [("azure", [500, 500]), ("openai-reasoning", [500, 8500])])
async def test_azure_is_asked_for_room_to_reason_only_once_the_model_has_reasoned(serve, flavour, caps):
    proxy = serve("Hi", flavour=flavour)
    caller = Caller(base_url="http://team.openai.azure.com/v1", api_key=KEY, proxy=proxy.url)
    for _ in range(2):
        await caller.ask(max_tokens=500)
    assert [proxy.calls[place]["max_completion_tokens"] for place in (0, -1)] == caps


@pytest.mark.parametrize(("listed", "window"), [(200_000, 200_000), (None, 32_768)])
async def test_a_service_is_asked_for_a_window_that_is_not_published(serve, monkeypatch, listed, window):
    monkeypatch.setattr(endpoint, "provider_of", lambda url: "openrouter")
    server = serve("Hi", flavour="openrouter")
    server.window = listed
    assert await Caller(server, api_key=KEY).window("reader") == window


@pytest.mark.parametrize(
    ("announced", "found"), [("2027-01-14", True), (1_799_900_000, True), (None, False), ("soon", False)]
)
async def test_an_announced_shutdown_is_read(serve, announced, found):
    server = serve("Hi")
    server.respond = lambda request: Response({"data": [{"id": "test-model", "shutdown_date": announced}]})
    assert await Caller(server).shutdowns() == ({"test-model": date(2027, 1, 14)} if found else {})
