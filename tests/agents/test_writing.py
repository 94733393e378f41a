"""What the writers and the critic are given, so that a report says all that was found and no more."""

import re

import pytest

from research.agents.common.drafts import Part
from research.agents.reporter.outliner import share_words
from research.flow.review import Review
from research.runs import control
from research.runs.results import result_of
from tests.doubles.analyst import id_of, passages, plan_of
from tests.doubles.pages import QUESTION

STATION = "The Marrow Bay tidal station makes 240 megawatts of power at peak"


def citing(text, words="240"):
    return lambda prompt: text.format(f"[{id_of(prompt, words)}]")


def comparison(*steps):
    return plan_of(*steps, task="comparison", items=["Marrow Bay", "Gull Point"], criteria=["Power", "Cost"])


def test_a_row_sees_what_every_step_found_about_its_item(ask, web, model):
    web.pages = {f"/{n}": (f"Bay {n}", f"Marrow Bay turbine t{n}a spins by pier t{n}b.") for n in range(10)}
    web.pages |= {f"/eel{n}": (f"Eels {n}", f"Marrow Bay eels e{n}a swim by reef e{n}b.") for n in range(3)}
    web.pages["/deal"] = ("The deal", "The contracts are worth 620 million euros.")
    steps = {"Marrow Bay machines": "turbine", "Marrow Bay fish": "eels", "Marrow Bay money": "contracts"}
    model.on("plan", comparison(*({"title": title, "queries": [query]} for title, query in steps.items())))
    model.on("read", lambda prompt: {"passages": list(passages(prompt))})

    ask("Compare Marrow Bay and Gull Point.")

    assert "620 million" in next(prompt for prompt in model.prompts("row") if "Item: Marrow Bay" in prompt)


def test_the_table_has_a_corner_head_and_keeps_what_the_outline_drops(ask, web, model):
    model.on("plan", comparison("megawatts"))
    model.on("outline", {"sections": [{"heading": "Power"}], "items": ["Marrow Bay"], "criteria": ["Power"]})

    markdown = ask("Compare Marrow Bay and Gull Point on power and cost.").report.markdown

    assert "| Item | Power | Cost |" in markdown
    assert "| Gull Point |" in markdown
    assert "leave out" not in model.prompts("section")[0]


def test_words_that_a_thin_section_cannot_carry_go_to_the_others():
    parts = [Part(str(count), "", [None] * count, 0) for count in (30, 1, 20)]

    share_words(parts, 3090, shared=0)

    assert [part.words for part in parts] == [1500, 90, 1500]


def test_the_summarys_writer_reads_each_section_in_order(ask, web, model):
    ask(QUESTION)

    said = model.prompts("summary")[0].partition("sections say:\n")[2]
    assert [line.partition(":")[0] for line in said.splitlines()[:2]] == ["Findings", "Background"]
    assert re.search(r"power at peak\. \[p\d\] The station opened", said)


def test_in_a_small_window_the_critic_still_sees_every_section(ask, web, model, configure):
    def section(prompt):
        name = re.search(r'the section "(\w+)"', prompt)[1]
        words = ("".join(chr(97 + int(digit)) for digit in f"{n:02}") for n in range(70))
        return " ".join(
            f"Visitors to {name} {name}{word} would surely enjoy {word}{name} [analysis]." for word in words
        )

    configure(RESEARCH_CONTEXT_TOKENS=4096)
    model.on("outline", {"sections": [{"heading": name} for name in ("Piers", "Reefs", "Docks", "Locks")]})
    model.on("section", section)

    ask(QUESTION)

    (prompt,) = model.prompts("review")
    assert "Section 4, Locks: Visitors to Locks" in prompt
    assert "cut short" in prompt


def test_what_was_found_but_not_written_is_added_and_not_called_missing(ask, web, model):
    def review(prompt):
        return {"gaps": [] if "12 percent" in prompt else [{"missing": "eel numbers", "section": 1}]}

    model.on("plan", plan_of("tidal station"))
    model.on("outline", lambda prompt: {"sections": [{"heading": "Power", "passages": [id_of(prompt, "240")]}]})
    model.on("review", review)

    report = result_of(ask("How much power does Marrow Bay make, and what became of the eels?"))["report"]

    assert ("fell by 12 percent" in report["markdown"], report["gaps"]) == (True, [])


def test_a_gap_that_nothing_found_bears_on_costs_no_more_calls(ask, web, model):
    model.on("review", {"gaps": [{"missing": "the tariff of the power"}]})

    report = result_of(ask(QUESTION))["report"]

    assert (len(model.prompts("section")), report["gaps"]) == (2, ["the tariff of the power"])


def test_steps_that_the_user_added_or_removed_reach_the_outline_and_the_critic(ask, work, web, model):
    model.on("plan", plan_of("tidal station", "eel survey"))
    query = ask(QUESTION, review=True, depth="deep")

    steps = [{"id": "1", "title": "tidal station"}, {"title": "Staff", "queries": ["employs people"]}]
    control.answer_review(query, Review(steps=steps))
    work()

    for task in ("replan", "outline", "review"):
        assert "also asks for: Staff\nThe user no longer wants: eel survey" in model.prompts(task)[0]


def test_a_failed_sentence_cannot_be_cleared_by_calling_it_analysis(ask, web, model):
    model.on("summary", citing(STATION + " {}. Dolphins adore jazz."))
    model.on("patch", {"fixes": [{"sentence": 1, "text": "Dolphins adore jazz [analysis]."}]})

    claim = result_of(ask(QUESTION))["claims"][1]

    assert (claim["text"], claim["verdict"]) == ("Dolphins adore jazz.", "unsupported")


def test_an_opening_conclusion_is_judged_on_the_premises_that_follow(ask, web, model):
    model.on("summary", citing("Dolphins adore jazz [analysis]. " + STATION + " {}."))
    model.on("judge", {"supported": [], "unsupported": [{"sentence": 1, "reason": "It does not follow."}]})

    claim = result_of(ask(QUESTION, depth="quick"))["claims"][0]

    assert (claim["kind"], claim["verdict"]) == ("analysis", "unsupported")


@pytest.mark.parametrize(("mark", "shown"), [("[analysis]", True), ("", False)])
def test_the_judge_sees_the_question_only_to_weigh_advice(ask, web, model, mark, shown):
    model.on("summary", citing("At peak, the tidal station at Marrow Bay makes 240 megawatts {}" + mark + "."))

    ask(QUESTION)

    assert (QUESTION in model.prompts("judge")[-1]) == shown


def test_a_table_that_gained_no_cell_is_not_checked_again(ask, web, model):
    def row(prompt):
        wrong = {"criterion": "Power", "text": f"999 megawatts [{id_of(prompt, '240')}]"}
        return {"cells": [wrong] if "Item: Marrow Bay" in prompt and '"Power"' in prompt else []}

    model.on("plan", comparison("Marrow Bay megawatts"))
    model.on("row", row)
    model.on("patch", {"fixes": [{"sentence": 1, "text": "998 megawatts [p1]"}]})
    model.on("review", {"gaps": [{"missing": "staff", "section": 1, "query": "employs people"}]})

    ask("Compare Marrow Bay and Gull Point.")

    assert len(model.prompts("row")) > 2
    assert len(model.prompts("patch")) == 1


def test_passage_ids_are_no_rows_or_columns_of_a_comparison(ask, web, model):
    model.on("outline", {"sections": [{"heading": "Power"}], "items": ["p1", "p2"], "criteria": ["p1", "p2"]})

    markdown = ask(QUESTION).report.markdown

    assert "## Power" in markdown
    assert "| Item |" not in markdown
