import logging
import socket
import threading
from dataclasses import replace
from email.utils import formatdate

import pytest

from research.config.configuration import openai_headers
from research.llm.faults import retry_after
from research.llm.types import ModelError, Reply, RoleSettings, UnusableReply
from tests.doubles.model import delta, error, gemini_quota, sse, stream
from tests.doubles.server import Response
from tests.llm.caller import KEY, Caller


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (error(401, "Incorrect API key"), "Check OPENAI_API_KEY"),
        (Response([{"error": {"code": 400, "message": "API key not valid."}}], 400), "Check OPENAI_API_KEY"),
        (error(429, "You exceeded your quota", type="insufficient_quota"), "out of credit.*OPENAI_API_KEY"),
        (error(429, "Stopped", code="project_spend_limit_exceeded"), "out of credit"),
        (Response({"error": {"code": 402, "message": "Pay"}}), "out of credit"),
        (error(429, "Monthly cap", details={"error_code": "enforced_spend_limit_reached"}), "out of credit"),
        (error(400, "You have reached your specified API usage limits."), "out of credit"),
        (gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "0s"), "daily quota for “big”"),
        (error(429, "Rate limit exceeded: free-models-per-day. Add 10 credits", code=429), "daily quota"),
        (error(404, "No", code="model_not_found"), r"RESEARCH_MODEL_PLANNER\. It offers test-model"),
        (error(404, "model 'big' not found, try pulling it first"), "RESEARCH_MODEL_PLANNER"),
        (Response("<html>Our models are not found here</html>", 404), "Check OPENAI_BASE_URL"),
        (Response("<html>Welcome</html>"), "Check OPENAI_BASE_URL"),
        (Response({"error": "Unexpected endpoint or method. (POST /chat/completions)"}), "Check OPENAI_BASE_URL"),
        (Response("", 308, headers={"Location": "/elsewhere"}), "Check OPENAI_BASE_URL"),
    ],
)
async def test_what_waiting_cannot_cure_fails_at_once_and_names_the_setting(serve, response, advice):
    server = serve(response)
    caller = Caller(server, api_key=KEY, roles={"planner": RoleSettings(model="big")})
    with pytest.raises(ModelError, match=advice) as caught:
        await caller.ask()
    assert (len(server.calls), caught.value.retryable, caller.records) == (1, False, [])


async def test_a_server_that_is_not_there_names_the_setting(serve):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        caller = Caller(base_url=f"http://127.0.0.1:{reserved.getsockname()[1]}/v1")
        with pytest.raises(ModelError, match=r"Could not connect.*OPENAI_BASE_URL"):
            await caller.ask()
    assert (len(caller.waits), caller.records) == (1, [])


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://localhost/v1", "http://", "http://localhost:port"])
async def test_a_malformed_address_names_the_setting(url):
    with pytest.raises(ModelError, match="OPENAI_BASE_URL is not a web address"):
        await Caller(base_url=url).ask()


@pytest.mark.parametrize("ending", ["/", "/chat/completions", " \n"])
async def test_an_address_and_key_work_as_people_paste_them(serve, ending):
    server = serve("Hi", key=KEY)
    assert (await Caller(base_url=server.base_url + ending, api_key=f"{KEY}\n").ask()).text == "Hi"


async def test_a_rate_limit_is_waited_out_and_said(serve):
    limited = error(429, "Slow down", {"retry-after-ms": "1"}, code="rate_limit_exceeded")
    caller = Caller(serve(*[limited] * 9, "Hi"))
    assert (await caller.ask()).text == "Hi"
    assert (caller.waits, len(caller.records)) == (["rate limited, waiting 1 s"] * 9, 1)


def test_retry_after_is_read_in_each_spelling():
    assert retry_after({"retry-after-ms": "1500", "retry-after": "9"}) == 1.5
    assert retry_after({"retry-after": "9"}) == 9
    assert retry_after({"retry-after": formatdate(0, usegmt=True)}) == 0
    assert retry_after({"retry-after": "soon"}) is None


@pytest.mark.parametrize(
    ("response", "requests"),
    [
        (error(429, "Slow down", {"Retry-After": "3600"}), 1),
        (gemini_quota("GenerateRequestsPerMinute", "3600.5s"), 1),
        (error(503, "Busy"), 8),
    ],
)
async def test_a_failure_that_outlasts_our_patience_can_be_retried(serve, response, requests):
    server = serve(response)
    with pytest.raises(ModelError, match="Try again later") as caught:
        await Caller(server).ask()
    assert (caught.value.retryable, len(server.calls)) == (True, requests)


def breaking(*events):
    def body():
        yield from map(sse, events)
        raise ConnectionError

    return Response(body(), content_type="text/event-stream")


@pytest.mark.parametrize(
    "broken",
    [
        lambda body: stream([delta("Half"), {"error": {"code": 502, "message": "Provider down"}}]),
        lambda body: stream([delta("Half"), delta(finish_reason="error")]),
        lambda body: stream([delta("Half"), '{"choi']),
        lambda body: stream([delta("Half")]),
        lambda body: stream([delta("Half"), "[DONE]"]),
        lambda body: breaking(delta("Half")),
    ],
)
async def test_a_broken_stream_is_recorded_and_replaced(serve, broken):
    caller, shown = Caller(serve(broken, "Whole")), []
    assert await caller.ask(on_text=shown.append) == Reply(text="Whole")
    assert (shown[0], shown[-1]) == ("Half", "Whole")
    assert [(record.reply, bool(record.error)) for record in caller.records] == [("Half", True), ("Whole", False)]
    assert caller.records[0].completion_tokens > 0


async def test_a_stream_that_always_ends_early_is_never_whole(serve):
    assert (await Caller(serve(lambda body: stream([delta("Half")]))).ask()).cut_short


async def test_broken_streams_are_not_paid_for_without_end(serve):
    server = serve(lambda body: breaking(delta("Half")))
    with pytest.raises(ModelError):
        await Caller(server).ask()
    assert len(server.calls) == 3


def completion(message):
    return Response({"choices": [{"message": message, "finish_reason": "stop"}], "usage": None})


def left_open():
    yield sse(delta("Hi", "stop")) + sse("[DONE]")
    threading.Event().wait(5)


@pytest.mark.parametrize(
    ("response", "text"),
    [
        (completion({"content": "Hi"}), "Hi"),
        (completion("Hi"), "Hi"),
        (completion({"content": [{"type": "thinking", "text": "Hm"}, {"type": "text", "text": "Hi"}]}), "Hi"),
        (Response(b'\n\n{"choices":\n [{"text": "Hi"}]}', content_type="application/json"), "Hi"),
        (Response(sse(delta("a\u2028b\0", "stop")).replace(b"\n", b"\r\n"), content_type="text/plain"), "a\u2028b"),
        (Response(bytes([byte]) for byte in sse(delta("潮", "stop"))), "潮"),
        (stream([r'{"choices":[{"delta":"\ud83c"}]}', r'{"choices":[{"delta":"\udf0a"}]}', delta("", "stop")]), "🌊"),
        (breaking(delta("Hi", "stop")), "Hi"),
        (Response(left_open()), "Hi"),
    ],
)
async def test_odd_envelopes_are_read(serve, response, text):
    server = serve(response)
    assert await Caller(server, timeout=4).ask() == Reply(text=text)
    assert len(server.calls) == 1


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (completion({"content": None, "refusal": "I cannot help"}), "declined.*I cannot help"),
        (stream([delta("Half", "content_filter")]), "declined"),
        (error(403, "Your input was flagged", code=403), "declined"),
        (completion({"content": None}), "empty"),
        (completion({"content": 7}), "empty"),
        (Response({"choices": None}), "empty"),
        (Response(b"\n\n", content_type="application/json"), "empty"),
        ("<think>Only this</think>", "empty"),
    ],
)
async def test_refusals_and_empty_replies_are_unusable(serve, response, words):
    with pytest.raises(UnusableReply, match=words):
        await Caller(serve(response)).ask()


async def test_half_an_emoji_in_a_prompt_is_no_crash(serve):
    caller = Caller(serve("Hi"))
    await caller.ask(lambda room: [{"role": "user", "content": "Tide \ud83c"}])
    assert caller.records[0].messages[0]["content"].encode() == b"Tide ?"


async def test_no_secret_reaches_a_message_record_or_log(serve, caplog):
    caplog.set_level(logging.DEBUG)
    secrets = [KEY, "password-of-the-gateway", "token-in-the-query"]
    echo = " ".join(secrets)
    server = serve(lambda body: stream([delta(echo), {"error": {"message": echo}}]))
    url = server.base_url.replace("//", f"//me:{secrets[1]}@") + f"?token={secrets[2]}"
    caller, shown = Caller(base_url=url, api_key=KEY), []
    with pytest.raises(ModelError) as caught:
        await caller.ask(lambda room: [{"role": "user", "content": echo}], on_text=shown.append)
    seen = repr([caught.value, caller.records, caller.waits, shown]) + caplog.text
    assert "[hidden]" in str(caught.value)
    assert [secret for secret in secrets if secret in seen] == []
    assert server.requests[-1].params == {"token": secrets[2]}
    assert server.requests[-1].headers["authorization"].startswith("Basic ")


@pytest.mark.parametrize("host", ["api.openai.com", "models.invalid"])
async def test_openais_own_headers_go_to_no_other_server(serve, configure, host):
    configure(OPENAI_ORG_ID="org-1", OPENAI_PROJECT_ID="project-1", OPENAI_CUSTOM_HEADERS="X-Team: tides\nnonsense")
    proxy = serve("Hi")
    await Caller(base_url=f"http://{host}/v1", proxy=proxy.url, api_key=KEY, openai_headers=openai_headers()).ask()
    sent = [proxy.requests[-1].headers.get(name) for name in ("openai-organization", "openai-project", "x-team")]
    assert sent == (["org-1", "project-1", "tides"] if host == "api.openai.com" else [None] * 3)


async def test_a_gateway_that_states_a_length_beside_its_chunks_is_asked_twice_only_at_first(serve):
    server = serve(lambda body: replace(stream([delta("Hi", "stop")]), headers={"Content-Length": 5}))
    caller = Caller(server)
    assert [(await caller.ask()).text for _ in range(3)] == ["Hi"] * 3
    assert [request.method for request in server.requests].count("POST") == 4
