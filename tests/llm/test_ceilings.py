"""Replies that would not end by themselves."""

import asyncio

import pytest

from research.flow.budget import Budget, Share, Spend
from research.flow.options import DEPTHS
from research.llm.meter import length_before_loop
from research.llm.types import UnusableReply
from tests.doubles.model import delta, endless, stream
from tests.llm.caller import KEY, Caller


def spending(server, **ceilings):
    budget = Budget(DEPTHS["quick"].ceilings.model_copy(update=ceilings))
    caller = Caller(server, api_key=KEY, model="gpt-5.4-mini")
    caller.on_call = budget.charge

    async def ask():
        share = Share(budget, gathering=False)
        try:
            return (await caller.ask(max_tokens=300, allowance=share)).text, share.reached
        except UnusableReply:
            return "", share.reached

    return budget, ask


@pytest.mark.parametrize("field", ["content", "reasoning"])
@pytest.mark.parametrize(("name", "limit", "setting"), [("cost_usd", 0.02, "COST"), ("tokens", 4000, "TOKENS")])
async def test_endless_calls_side_by_side_stop_at_the_ceiling(serve, field, name, limit, setting):
    server = serve(lambda body: endless(lambda number: f"This is sentence number {number}. ", field))
    budget, ask = spending(server, **{name: limit})
    texts, reached = zip(*await asyncio.gather(*(ask() for _ in range(5))), strict=True)
    assert 0.8 * limit < getattr(budget.charged, name) < 1.1 * limit
    assert all(f"RESEARCH_MAX_{setting}" in ceiling for ceiling in reached)
    assert texts[0].startswith("This is sentence number 0.") == (field == "content")


async def test_reasoning_that_is_never_streamed_cannot_pass_the_ceiling(serve):
    server = serve("Hi", flavour="gemini", thought="mull" * 1500)
    budget, ask = spending(server, tokens=6000)
    await asyncio.gather(*(ask() for _ in range(5)))
    assert 4000 < budget.charged.tokens <= 6000
    # Side by side, whether any is answered depends on which reply comes first.
    assert await spending(server, tokens=6000)[1]() == ("Hi", "")


async def test_calls_that_cannot_all_be_paid_for_in_advance_take_turns(serve):
    budget, ask = spending(serve("Hi"), tokens=700)
    assert await asyncio.gather(*(ask() for _ in range(5))) == [("Hi", "")] * 5
    assert not budget.held


async def test_a_reply_that_was_cut_short_is_kept_if_a_second_try_cannot_be_paid_for(serve):
    server = serve(lambda body: stream([delta(reasoning="Hm."), delta("So far.", "length")]))
    _, ask = spending(server, calls=1, tokens=5000)
    text, reached = await ask()
    assert (text, "RESEARCH_MAX_CALLS" in reached) == ("So far.", True)


async def test_a_trickle_ends_with_the_runs_time_and_is_kept(serve):
    _, ask = spending(serve(lambda body: endless(lambda number: f"Word {number}. ", pause=0.02)), minutes=0.015)
    text, reached = await ask()
    assert text.startswith("Word 0.")
    assert "RESEARCH_MAX_MINUTES" in reached


async def test_a_loop_is_ended_long_before_the_cap_and_what_came_before_is_kept(serve):
    caller = Caller(serve(lambda body: endless(lambda number: "Again [p2]. " if number else "First [p2]. ")))
    reply = await caller.ask(max_tokens=8000)
    assert (reply.text.count("."), reply.text[:23], reply.cut_short) == (2, "First [p2]. Again [p2].", True)
    assert caller.records[0].completion_tokens < 1200


async def test_a_loop_in_thought_is_not_given_more_room(serve):
    server = serve(lambda body: endless(lambda number: "Wait, let me check. ", "reasoning"))
    with pytest.raises(UnusableReply, match="repeated itself"):
        await Caller(server).ask()
    assert len(server.calls) == 1


async def test_a_server_that_ignores_the_cap_is_hung_up_on(serve):
    caller = Caller(serve(lambda body: endless(lambda number: f"Word {number}. ")))
    assert (await caller.ask(max_tokens=100)).cut_short
    assert caller.records[0].completion_tokens < 500


@pytest.mark.parametrize(
    "text", ["".join(f"| Plant {n} | not stated | not stated |\n" for n in range(200)), "A refrain returns. " * 40]
)
def test_a_table_or_a_refrain_is_no_loop(text):
    assert length_before_loop(text) is None


def test_a_dear_model_beside_one_of_unknown_price_is_held_to_the_month_too():
    budget = Budget(DEPTHS["quick"].ceilings)
    budget.leave(0.03, assumed_price=3e-6)
    assert not budget.obstacle(Spend(1, 1000, 0.02), gathering=False)
    assert "monthly" in budget.obstacle(Spend(1, 1000, 0.06), gathering=False)
    assert "monthly" in budget.obstacle(Spend(1, 20_000, 0), gathering=False)
