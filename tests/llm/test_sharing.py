"""Turns, deadlines, cancellation and cost."""

import asyncio
import threading
import time

import pytest

from research.llm.client import OPENAI_DEFAULT_MODEL
from research.llm.prices import cost_of
from research.llm.types import ModelError
from tests.doubles.model import delta, sse, stream
from tests.doubles.server import Response
from tests.llm.caller import KEY, Caller


@pytest.mark.parametrize(("settings", "expected"), [({}, 1), ({"api_key": KEY}, 4), ({"concurrency": 2}, 2)])
async def test_runs_share_one_limit_on_calls_at_once(serve, settings, expected):
    together, inside, most = threading.Barrier(expected, timeout=5), [], []

    def answer(body):
        inside.append(body)
        together.wait()
        time.sleep(0.01)
        most.append(len(inside))
        inside.pop()
        return "Hi"

    server = serve(answer)
    await asyncio.gather(*(Caller(server, **settings).ask() for _ in range(4)))
    assert max(most) == expected


def endless(hung_up):
    def body():
        try:
            while True:
                yield sse(delta("word "))
                time.sleep(0.005)
        finally:
            hung_up.set()

    return Response(body(), content_type="text/event-stream")


async def test_cancelling_hangs_up_records_the_cost_and_frees_the_turn(serve):
    hung_up, writing = threading.Event(), asyncio.Event()
    caller = Caller(serve(lambda body: endless(hung_up), "Hi"))
    task = asyncio.create_task(caller.ask(on_text=lambda text: writing.set()))
    await writing.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await asyncio.to_thread(hung_up.wait, 5)
    (record,) = caller.records
    assert (record.error, record.reply[:4]) == ("Cancelled.", "word")
    assert min(record.prompt_tokens, record.completion_tokens) > 0
    assert (await caller.ask()).text == "Hi"


async def test_the_deadline_ends_a_trickle_but_does_not_count_the_queue(serve):
    server = serve(lambda body: endless(threading.Event()), "Hi")
    slow, queued, shown = Caller(server, timeout=0.65), Caller(server, timeout=0.6), []
    failure, reply = await asyncio.gather(slow.ask(on_text=shown.append), queued.ask(), return_exceptions=True)
    assert isinstance(failure, ModelError)
    assert failure.retryable
    assert "RESEARCH_MODEL_TIMEOUT" in str(failure)
    assert (slow.records[0].error, reply.text) == ("Timed out.", "Hi")
    assert 1 <= len(shown) <= 8


async def test_the_proxy_carries_calls_and_cached_tokens_are_priced_lower(serve):
    usage = {"prompt_tokens": 2000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 1000}}
    proxy = serve(lambda body: stream([delta("Hi", "stop"), {"usage": usage}]))
    caller = Caller(api_key="sk-gateway", base_url="http://models.invalid/v1", proxy=proxy.url, model="gpt-5.4-mini")
    await caller.ask()
    assert proxy.requests[-1].headers["host"] == "models.invalid"
    assert caller.records[0].cost_usd == pytest.approx((1000 * 0.75 + 1000 * 0.075 + 100 * 4.5) / 1e6)


async def test_a_loopback_server_is_reached_without_the_proxy(serve):
    proxy, server = serve("From the proxy"), serve("Direct")
    caller = Caller(server, proxy=proxy.url)
    assert (await caller.ask()).text == "Direct"
    assert caller.records[0].cost_usd is None


async def test_openai_needs_no_request_to_know_its_model_price_and_window(serve):
    proxy = serve("Not reached")
    caller = Caller(api_key=KEY, model="", proxy=proxy.url)
    assert await caller.model_for("reporter") == OPENAI_DEFAULT_MODEL
    assert await caller.window("reporter") > 100_000
    assert cost_of(OPENAI_DEFAULT_MODEL, "", 1000, 1000) > 0


@pytest.mark.parametrize(
    ("model", "url"), [("gpt-5.4-mini", "http://localhost:8000/v1"), ("unheard-of", ""), ("gpt-live-1", "")]
)
def test_an_unknown_price_is_not_zero(model, url):
    assert cost_of(model, url, 1000, 1000) is None
