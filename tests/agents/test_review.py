import pytest

from research.flow.review import Review
from research.runs import control
from tests.doubles.analyst import plan_of

QUESTION = "How much power does the Marrow Bay tidal station make?"


@pytest.mark.parametrize("asked", ["", "Which year?"])
def test_the_planner_gets_the_edited_plan_and_the_answer_and_cannot_undo_the_edits(
    client, user, ask, work, web, model, asked
):
    model.on("plan", plan_of("tidal station", "wind farm", "eels", question=asked), plan_of("wind farm", "cost"))
    query = ask(QUESTION, review=True, depth="quick")
    sent = {"id": ["1", "3"], "title": ["tidal station", "Fish"], "queries": ["tidal station", "eel survey"]}

    client.force_login(user)
    client.post(f"/queries/{query.pk}/review/", {**sent, "answer": "In 2024", **({} if asked else {"again": ""})})
    work()

    query.refresh_from_db()
    prompt = model.prompts("plan")[1]
    assert all(words in prompt for words in ("Fish (searches: eel survey)", "no longer wants: wind farm", "In 2024"))
    assert [(step["title"], step["queries"]) for step in query.plan.steps] == [
        ("cost", ["cost"]),
        ("Fish", ["eel survey"]),
    ]
    assert query.status == ("done" if asked else "waiting")


def test_the_approved_plan_runs_even_if_an_upgrade_has_it_made_anew(ask, work, web, model):
    model.on("plan", plan_of("tidal station"), plan_of("wind farm", "eels"))
    query = ask(QUESTION, review=True, depth="quick")
    query.steps.filter(key__startswith="model/plan").delete()

    control.answer_review(query, Review())
    work()

    assert web.searches == ["tidal station"]
