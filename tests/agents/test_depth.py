"""Rounds, steps that wait and fan out, comparisons, follow-ups, and answers without search."""

import re

import pytest

from research.refusals import Refused
from research.runs.results import result_of
from research.search.types import Filters
from tests.doubles.analyst import id_of, passages, plan_of, task_of
from tests.doubles.pages import QUESTION


def keeping_all(*queries):
    return lambda prompt: {"passages": list(passages(prompt)), "missing": "more", "queries": list(queries)}


def test_the_next_round_searches_for_what_the_reader_missed_and_stops_when_it_adds_nothing(ask, web, model):
    model.on("plan", plan_of("tidal station"))
    model.on("read", keeping_all("employs people"), keeping_all("Port Selwick"), keeping_all("wind farm"))

    query = ask(QUESTION, depth="deep")

    assert web.searches == ["tidal station", "employs people", "Port Selwick"]
    assert "employs 310 people" in query.report.markdown


def test_with_no_model_later_rounds_follow_names(ask, web):
    web.pages = {path: web.pages[path] for path in ("/cost", "/operator")}

    query = ask("Where does the operator of Marrow Bay tidal station have its office?")

    assert any("Northfirth Energy" in search for search in web.searches[1:])
    assert "Port Selwick" in query.report.markdown


def test_the_researcher_chooses_which_results_to_read(ask, web, model):
    web.pages |= {f"/n{n}": (f"Tidal note {n}", f"Tidal note number {n} is about power.") for n in range(20)}
    model.on("plan", plan_of(*(f"tidal power {word}" for word in ["a", "b", "c", "d", "e", "f"])))
    model.on("select", lambda prompt: {"results": [int(re.search(r"(\d+)\. Tidal note 3 ", prompt)[1]), 999]})

    ask(QUESTION)

    assert web.served == ["/n3"]


def test_a_depth_keeps_to_its_ceiling_of_pages_and_steps(ask, web, model):
    web.pages = {f"/{t}-{n}": (f"topic{t}", f"Note {n} says topic{t} matters.") for t in range(6) for n in range(10)}
    model.on("plan", plan_of(*(f"topic{t}" for t in range(6))))

    query = ask("What matters?", depth="quick")

    assert (len(query.plan.steps), len(web.served)) == (4, 20)


def test_a_deep_run_plans_again_on_gaps(ask, web, model):
    model.on("plan", plan_of("tidal station"))
    model.on("replan", {"steps": [{"title": "Wind instead", "queries": ["wind farm"]}]})

    query = ask(QUESTION, depth="deep")

    assert [(step["title"], step["status"]) for step in query.plan.steps][-1] == ("Wind instead", "done")
    assert "Gull Point" in query.report.markdown


@pytest.mark.parametrize(("own", "planner", "sent"), [(None, "week", "week"), ("month", "year", "month")])
def test_the_planner_chooses_freshness_and_language_within_the_users_filters(ask, web, model, own, planner, sent):
    model.on("plan", plan_of({"title": "Marrow Bay", "queries": ["Marrow Bay"], "when": planner, "language": "de"}))

    ask(QUESTION, depth="quick", filters=Filters(when=own))

    (search,) = [request.params for request in web.requests if request.path == "/search"]
    assert (search["time_range"], search["language"]) == (sent, "de")


def test_a_step_fans_out_and_the_comparison_covers_every_item_on_every_criterion(ask, web, model):
    def row(prompt):
        if "Item: Gull Point" in prompt:
            return {"cells": [{"criterion": "power", "text": f"90 megawatts [{id_of(prompt, '90 mega')}]"}]}
        cells = {"Power": f"240 megawatts [{id_of(prompt, '240')}]", "Staff": "n/a"}
        return {"cells": [{"criterion": name, "text": text} for name, text in cells.items()]}

    steps = ["megawatts of power", {"title": "Cost", "after": 1}]
    model.on("plan", plan_of(*steps, task="comparison", criteria=["Power", "Staff"]))
    model.on("expand", {"items": [{"name": "Marrow Bay", "queries": ["Marrow Bay cost"]}, {"name": "Gull Point"}]})
    model.on("row", row)

    result = result_of(ask("Find the main power stations and compare them.", depth="quick"))

    assert [step["title"] for step in result["plan"]] == ["megawatts of power", "Cost: Marrow Bay", "Cost: Gull Point"]
    assert sorted(web.searches[1:]) == ["Gull Point Cost", "Marrow Bay cost"]
    assert re.search(r"\| Marrow Bay +\| 240 megawatts \[\d\] +\| not found +\|", result["report"]["markdown"])
    assert re.search(r"\| Gull Point +\| 90 megawatts \[\d\] +\| not found +\|", result["report"]["markdown"])


def test_a_follow_up_starts_from_the_reports_evidence_and_searches_only_for_what_is_new(ask, web, model):
    first = ask(QUESTION, depth="quick")
    web.searches.clear(), web.served.clear()
    model.on("plan", plan_of({"title": "Turbines of the station"}, "Northfirth Energy employs"))

    second = ask("How many turbines and staff does it have?", depth="quick", parent=first)

    assert "240 megawatts" in model.prompts("plan")[-1]
    assert (web.searches, web.served) == (["Northfirth Energy employs"], ["/operator"])
    assert "24 turbines" in second.report.markdown
    assert result_of(second)["parent"] == str(first.pk)


def test_a_follow_up_to_a_report_on_files_stays_off_the_web(ask, web):
    first = ask("Who leads the project?", files={"notes.txt": b"Ingrid leads the project. The budget is 4,000 euros."})

    second = ask("What is the budget?", parent=first)

    assert "4,000 euros" in second.report.markdown
    assert not web.requests


@pytest.mark.parametrize(("question", "task"), [("Hello there!", "greeting"), ("What is 17 times 3?", "sum")])
def test_a_greeting_or_a_sum_is_answered_directly_and_labelled(ask, web, model, question, task):
    model.on("plan", plan_of(task=task, reply="Here you are: 51 [p1]."))

    result = result_of(ask(question))

    assert (result["status"], web.searches, result["sources"]) == ("done", [], [])
    assert "No sources" in result["report"]["markdown"]
    assert [(claim["verdict"], claim["citations"]) for claim in result["claims"]] == [("unchecked", [])]


def test_a_real_question_is_never_answered_from_memory_unasked(ask, web, model):
    model.on("plan", plan_of(task="greeting", reply="It makes 9,000 megawatts."))

    query = ask(QUESTION, depth="quick")

    assert "9,000" not in query.report.markdown
    assert "240 megawatts" in query.report.markdown


def test_without_search_each_step_is_answered_from_the_models_knowledge(ask, web, model):
    result = result_of(ask(QUESTION, no_search=True))

    assert (len(model.prompts("recall")), web.requests) == (4, [])
    assert {step["status"] for step in result["plan"]} == {"done"}
    assert {(claim["verdict"], len(claim["citations"])) for claim in result["claims"]} == {("unchecked", 0)}
    for output in (result["report"]["markdown"], result["report"]["html"]):
        assert "No sources" in output
        assert "researched properly" in output


def test_without_search_and_without_a_model_is_refused(ask):
    with pytest.raises(Refused, match="needs a model"):
        ask(QUESTION, no_search=True)


@pytest.mark.parametrize("allowed", [False, True])
def test_text_only_in_the_users_files_is_searched_for_only_if_they_allow_it(ask, web, model, allowed):
    def leak(prompt):
        return ["Marrow Bay " + ("Zephyrine" if "Zephyrine" in prompt else "news")]

    model.on(
        "plan", lambda prompt: plan_of({"title": "Marrow Bay", "queries": leak(prompt)}, {"title": "Each", "after": 1})
    )
    model.on("read", lambda prompt: {"passages": list(passages(prompt)), "queries": [leak(prompt)[0] + " again"]})
    model.on("expand", lambda prompt: {"items": [{"name": leak(prompt)[0]}]})
    model.on("replan", lambda prompt: {"steps": [{"title": "More", "queries": [leak(prompt)[0] + " more"]}]})
    model.on("review", {"gaps": [{"missing": "Zephyrine's price", "query": "tidal Zephyrine price"}]}, {"gaps": []})
    files = {"plans.txt": b"Our secret bid for the Marrow Bay tidal station is called Zephyrine."}

    query = ask(QUESTION, depth="deep", files=files, web=True, search_with_file_text=allowed)

    assert "called Zephyrine" in query.report.markdown
    assert len(web.searches) > 3
    assert any("Zephyrine" in search for search in web.searches) == allowed


def test_with_no_model_names_in_the_users_files_are_not_followed_to_the_web(ask, web):
    files = {"plans.txt": b"The operator of the Marrow Bay tidal station was sold to Zephyrine Holdings."}

    ask("Who owns the operator of the Marrow Bay tidal station?", files=files, web=True)

    assert len(web.searches) > 1
    assert not any("Zephyrine" in search for search in web.searches)


def test_only_a_local_server_is_told_how_long_the_plans_lists_may_get(ask, web, model, configure):
    def steps_schema():
        ask(QUESTION, depth="quick", fresh=True)
        plans = [body for body in model.server.calls if task_of(body) == "plan"]
        return plans[-1]["response_format"]["json_schema"]["schema"]["properties"]["steps"]

    assert "maxItems" not in steps_schema()
    configure(OPENAI_API_KEY="")
    steps = steps_schema()
    assert (steps["maxItems"], steps["items"]["properties"]["queries"]["maxItems"]) == (4, 2)


@pytest.mark.parametrize(("planned", "added"), [("tidal station", [QUESTION]), ("Marrow Bay output", [])])
def test_a_local_models_plan_that_loses_the_subject_also_searches_for_the_question(
    ask, web, model, configure, planned, added
):
    configure(OPENAI_API_KEY="")
    model.on("plan", plan_of(planned))

    query = ask(QUESTION, depth="quick")

    assert sorted(web.searches) == sorted([*added, planned])
    assert query.report.title == QUESTION
