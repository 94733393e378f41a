import json
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from research.llm.reasoning import visible_so_far, without_reasoning
from research.llm.replies import parse_reply, repair_prompt
from research.llm.schemas import response_format
from research.llm.tokens import estimate_messages, estimate_tokens
from research.llm.types import Reply, UnusableReply
from tests.llm.caller import Plan, filling

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
TRICKY = [*"{}[]\"'\\,: \na潮", "```", "<think>", "</think>", '"steps"']
texts = st.lists(st.sampled_from(TRICKY), max_size=12).map("".join)
plans = st.lists(texts, min_size=1, max_size=4).map(lambda steps: {"steps": steps})
BEFORE = ["", "Here's the plan [p1]:\n", "```json\n", '<think>{"steps": ["x", "a much longer draft"]}</think>', "{a} "]
AFTER = ["", " Hope this helps", "\n```", "\nSee [1] and {}."]


@seeded
@given(plans, st.sampled_from(BEFORE), st.sampled_from(AFTER), st.sampled_from([None, 2]))
def test_any_wrapped_plan_is_read_exactly(plan, before, after, indent):
    text = before + json.dumps(plan, ensure_ascii=False, indent=indent) + after
    assert parse_reply(Reply(text=text), Plan).steps == plan["steps"]


@seeded
@given(plans, st.data())
def test_no_beginning_of_a_plan_passes_for_a_plan(plan, data):
    text = json.dumps(plan)
    with pytest.raises(UnusableReply):
        parse_reply(Reply(text=text[: data.draw(st.integers(0, len(text) - 1))]), Plan)


@seeded
@given(texts, texts)
def test_garbage_gives_a_plan_or_a_stated_problem(first, second):
    try:
        outcome = parse_reply(Reply(text=f'{first}{{"steps":{second}}}'), Plan)
    except UnusableReply as problem:
        outcome = str(problem)
    assert isinstance(outcome, Plan) or 10 < len(outcome) < 400


@pytest.mark.parametrize(
    "text",
    [
        '<think>["x"]</think>{"steps": ["a"]}',
        'Perhaps {"steps": ["x", "y"]}\n</think>\n{"steps": ["a"]}',
        "{'steps': ['a',],}",
        '{steps: ["a"] // the only one\n}',
        '{"plan": {"steps": ["a"]}}',
        '[{"steps": ["a"]}]',
        '["a"]',
        'As [1, 2, 3, 4, 5, 6, 7, 8] show: {"steps": ["a"]}',
        'The shape is {"steps": ["..."]}. So:\n```json\n{"steps": ["a"]}\n```',
    ],
)
def test_usual_slips_are_mended(text):
    assert parse_reply(Reply(text=text), Plan).steps == ["a"]


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Reply(text="{}"), "steps: Field required"),
        (Reply(text='{"steps": [{"a": 1}]}'), r"steps\.0: Input should be a valid string"),
        (Reply(text='{"a": 1, "b": 2}'), "with the keys steps"),
        (Reply(text='You asked for {"steps": ["..."]}:\n{"steps": 3}'), "valid list"),
        (Reply(text="I would search."), "no JSON"),
        (Reply(text='<think>{"steps": ["x"]}'), "no JSON"),
        (Reply(text='{"steps": ["a"]}', cut_short=True), "cut short"),
        # Python 3.13 can parse it.
        (Reply(text='{"steps":' + "[" * 5000 + "]" * 5000 + "}"), "not valid JSON|wrong shape"),
    ],
)
def test_an_unusable_reply_says_what_is_wrong(reply, problem):
    with pytest.raises(UnusableReply, match=problem):
        parse_reply(reply, Plan)


def test_a_citation_in_prose_is_not_a_list_of_numbers():
    class Picks(BaseModel):
        ids: list[int]

    assert parse_reply(Reply(text="[1, 2]"), Picks).ids == [1, 2]
    with pytest.raises(UnusableReply):
        parse_reply(Reply(text="Passage [1] is of no use."), Picks)


@pytest.mark.parametrize("text", ["Models write `<think>` and `</think>`.", "It ends at </think> there.", "a < b"])
def test_an_answer_about_tags_keeps_them(text):
    assert without_reasoning(text) == text


def test_no_moment_of_a_stream_shows_reasoning():
    text = "<think>Secret\n</think>\n\nOne\n<thinking>Secret</thinking>"
    assert {visible_so_far(text[:end]) for end in range(len(text) + 1)} == {"", "O", "On", "One"}


@pytest.mark.parametrize("room", [400, 4000])
def test_a_repair_fits_the_room_and_states_the_problem(room):
    messages = repair_prompt(filling, Reply(text="潮" * 9000), "steps: Field required")(room)
    assert room * 0.8 < estimate_messages(messages) <= room
    assert [message["role"] for message in messages] == ["user", "assistant", "user"]
    assert "steps: Field required" in messages[-1]["content"]


def test_a_schema_is_sent_in_the_strict_subset():
    class Step(BaseModel):
        title: str = Field("", max_length=9)
        kind: Literal["web"] | None = None

    class Outline(BaseModel):
        steps: list[Step]

    sent = response_format(Outline)["json_schema"]
    assert sent["strict"]
    assert sent["schema"]["properties"]["steps"]["items"] == {
        "type": "object",
        "properties": {
            "title": {"type": "string"},
            "kind": {"anyOf": [{"type": "string", "enum": ["web"]}, {"type": "null"}]},
        },
        "required": ["title", "kind"],
        "additionalProperties": False,
    }


def test_a_schema_that_strict_mode_cannot_express_is_sent_as_it_is():
    class Scores(BaseModel):
        scores: dict[str, int]

    class Tree(BaseModel):
        children: list["Tree"]

    assert [response_format(schema)["json_schema"]["strict"] for schema in (Scores, Tree)] == [False, False]


def test_estimates_count_digits_and_chinese_as_the_dense_text_they_are():
    assert estimate_tokens("") == 0
    assert 10 <= estimate_tokens("The tide turns twice a day along this coast.") <= 14
    assert estimate_tokens("1234567890") >= 10
    assert 10 <= estimate_tokens("什么是大语言模型呢？") <= 14
