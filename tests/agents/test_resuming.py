"""Retrying, reviewing and the cache: nothing that was finished is paid for twice."""

import json
from collections import Counter
from datetime import timedelta

import pytest

from research.flow.review import Review
from research.models import Call, Document, Job, Query, Step, Usage
from research.refusals import OverQuota, Refused, WrongState
from research.runs import control
from research.runs.cache import normal_form
from research.runs.results import result_of
from tests.doubles.analyst import plan_of
from tests.doubles.model import error
from tests.doubles.pages import QUESTION
from tests.doubles.server import Response

NO_CREDIT = error(429, "You exceeded your quota.", type="insufficient_quota", code="insufficient_quota")


def go_on(query, work, review=None):
    control.answer_review(query, Review(**review)) if review is not None else control.retry(query)
    work()
    query.refresh_from_db()


@pytest.mark.parametrize("task", ["plan", "read", "outline", "section", "summary"])
def test_a_retry_repeats_no_finished_search_page_or_call(ask, work, web, model, task):
    model.on(task, NO_CREDIT, None)
    query = ask(QUESTION)
    assert (query.status, query.report) == ("failed", None)

    go_on(query, work)

    assert query.status == "done"
    assert max(Counter(web.searches).values()) == max(Counter(web.served).values()) == 1
    assert len(model.prompts()) == len(set(model.prompts())) + 1
    events = list(query.events.all())
    assert [event.sequence for event in events] == list(range(1, len(events) + 1))
    lasting = [json.dumps([e.type, e.data], sort_keys=True) for e in events if e.type not in ("draft", "usage")]
    assert len(lasting) == len(set(lasting))


def test_a_retry_after_an_outage_searches_again_but_keeps_the_plan(ask, work, web, model):
    web.add("/search", Response("Forbidden", 403))
    query = ask(QUESTION, depth="quick")
    del web.raw["/search"]

    go_on(query, work)

    assert (query.status, query.error, query.notices) == ("done", "", [])
    assert len(model.prompts("plan")) == 1


def test_a_resumed_run_takes_the_path_of_the_first_although_the_web_has_changed(ask, work, web, model):
    web.add("/station", Response("Down", 500))
    model.on("summary", NO_CREDIT, None)
    query = ask(QUESTION)
    del web.raw["/station"]

    go_on(query, work)

    assert (query.status, web.served.count("/station")) == ("done", 1)
    assert len(model.prompts("outline")) == 1


def test_cancelling_stops_a_run_and_still_counts_the_call(ask, web, model, user):
    def cancel_meanwhile(prompt):
        control.cancel(Query.objects.get())

    model.on("plan", cancel_meanwhile)

    query = ask(QUESTION)

    assert (query.status, web.searches) == ("cancelled", [])
    assert list(query.events.all())[-1].data["error"]["name"] == "Cancelled"
    assert query.call_count == Usage.objects.get(user=user).calls == 1


def test_a_run_waits_for_review_holding_no_worker_and_the_edited_plan_runs(ask, work, web, model):
    model.on("plan", plan_of("tidal station", "eel survey", "what it cost"))
    query = ask(QUESTION, review=True, depth="quick")
    assert (query.status, web.searches, Job.objects.count()) == ("waiting", [], 0)

    steps = [{"id": "1", "title": "tidal station"}, {"id": "2", "title": "wind farm", "queries": ["eel survey"]}]
    go_on(query, work, {"steps": [*steps, {"title": "Staff", "queries": ["employs people"]}]})

    assert sorted(web.searches) == ["eel survey", "employs people", "tidal station"]
    assert [step["title"] for step in query.plan.steps] == ["tidal station", "wind farm", "Staff"]
    assert len(model.prompts("plan")) == 1
    with pytest.raises(WrongState):
        control.answer_review(query, Review())


def test_with_no_model_a_step_that_the_user_adds_is_in_the_brief(ask, work, web):
    query = ask(QUESTION, review=True, depth="quick")

    go_on(query, work, {"steps": [{"id": "1", "title": QUESTION}, {"title": "Who employs people"}]})

    assert "## Who employs people\n\nNorthfirth Energy employs 310" in query.report.markdown.replace("- ", "")


def test_the_answer_to_a_clarifying_question_reaches_the_planner_and_the_writers(ask, work, web, model):
    model.on(
        "plan", plan_of("wind farm", question="Which station?", choices=["Tidal", "Wind"]), plan_of("tidal station")
    )
    query = ask("How much power does the station make?", review=True, depth="quick")
    assert result_of(query)["review"] == {"question": "Which station?", "choices": ["Tidal", "Wind"]}

    go_on(query, work, {"answer": "Tidal"})

    assert (query.status, web.searches) == ("done", ["tidal station"])
    assert "Which station? Tidal" in model.prompts("plan")[1]
    assert "Which station? Tidal" in model.prompts("summary")[0]


def test_a_repeated_question_costs_nothing(ask, web, model):
    first = ask(QUESTION, depth="quick")
    spent = len(web.requests), len(model.prompts())

    assert ask(f"  {QUESTION.upper().replace(' ', '  ')} ", depth="quick") == first
    assert (len(web.requests), len(model.prompts())) == spent


def test_the_cache_is_per_user_options_model_and_file_contents_and_expires(
    ask, web, configure, django_user_model, request
):
    files = {"a.txt": b"The Marrow Bay tidal station makes power."}
    first = ask(QUESTION, files=files)
    assert ask(QUESTION, files=files) == first

    assert ask(QUESTION, files=files, owner=django_user_model.objects.create_user("other")) != first
    assert ask(QUESTION, files=files, depth="quick") != first
    assert ask(QUESTION, files={"a.txt": b"The Marrow Bay tidal station makes no power."}) != first
    Query.objects.update(finished=first.finished - timedelta(hours=25))
    second = ask(QUESTION, files=files)
    assert second != first
    assert ask(QUESTION, files=files, fresh=True) != second
    request.getfixturevalue("model")
    assert ask(QUESTION, files=files).call_count


def test_a_partial_result_is_not_served_from_the_cache(ask, web, model):
    model.on("plan", {}, {}, None)

    assert [ask(QUESTION, depth="quick").status for _ in range(2)] == ["partial", "done"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("What is C++?", "what is c++ ?", True),
        ("什么是 LLM？", "什么是llm？", True),
        ("What is C++?", "What is C#?", False),
        ("Is 1 2 even?", "Is 12 even?", False),
        ("Add 1 .5", "Add 1.5", False),
        ("Read https://example.org/Ab", "Read https://example.org/ab", False),
    ],
)
def test_case_and_spacing_do_not_matter_to_the_cache_but_meaning_does(one, other, same):
    assert (normal_form(one) == normal_form(other)) == same


def test_deleting_a_query_deletes_its_calls_and_files_but_not_the_bill(ask, model, user):
    query = ask(QUESTION, files={"a.txt": b"The Marrow Bay tidal station makes power."}, depth="quick")

    control.delete(query)

    assert [kind.objects.count() for kind in (Query, Step, Call, Document)] == [0, 0, 0, 0]
    assert Usage.objects.get(user=user).calls == len(model.prompts())


def test_past_the_daily_quota_only_the_cache_answers(ask, web, configure):
    configure(RESEARCH_USER_DAILY_RUNS=1)
    first = ask(QUESTION)

    with pytest.raises(OverQuota, match="daily limit of 1"):
        ask("Who runs Marrow Bay?", files={"a.txt": b"Notes."})

    assert ask(QUESTION) == first
    assert not Document.objects.exists()


def test_a_question_is_taken_just_under_its_limit_and_refused_just_over(ask, web):
    longest = (QUESTION + " ") * 200

    assert ask(longest[:10_000]).status == "done"
    with pytest.raises(Refused, match="10,001 characters, and the limit is 10,000"):
        ask(longest[:10_001])
