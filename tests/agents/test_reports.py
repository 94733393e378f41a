"""From a question to a report, through the real database, fetcher and clients."""

import json
import time

import pytest

from research.models import Call
from research.reading.parse import parse
from research.runs.results import log_of, result_of
from research.search.types import Filters
from tests.doubles.analyst import id_of, plan_of
from tests.doubles.files import make_pdf
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.server import Response


def texts(result):
    return [claim["text"] for claim in result["claims"]]


def test_with_no_model_the_answer_is_a_brief_of_verbatim_sentences(ask, web):
    result = result_of(ask(QUESTION))

    assert result["status"] == "done"
    assert "Evidence brief" in result["report"]["markdown"]
    assert texts(result)[0] == "The Marrow Bay tidal station makes 240 megawatts of power at peak."
    by_number = {source["number"]: source for source in result["sources"]}
    for claim in result["claims"]:
        (citation,) = claim["citations"]
        page = by_number[citation["source"]]["url"].removeprefix(web.url)
        assert claim["text"] in citation["quote"] in PAGES[page][1]
    assert result["usage"]["calls"] == 0


@pytest.mark.parametrize("depth", ["quick", "standard", "deep"])
def test_a_model_writes_a_checked_report_and_no_page_is_fetched_twice(ask, web, model, depth):
    result = result_of(ask(QUESTION, depth=depth))

    assert (result["status"], result["notices"]) == ("done", [])
    assert [(step["title"], step["status"]) for step in result["plan"]] == [
        ("Main facts", "done"),
        ("Costs", "done"),
        ("Effects", "done"),
    ]
    assert {claim["verdict"] for claim in result["claims"]} == {"supported"}
    assert result["report"]["key_points"]
    assert sorted(web.served) == sorted(set(web.served))
    assert bool(model.prompts("read")) == (depth != "quick")


def test_every_call_is_stored_with_its_figures_and_never_the_key(ask, web, model):
    query = ask(QUESTION, depth="quick")

    calls = list(Call.objects.filter(query=query))
    assert len(calls) == len(model.prompts()) == query.call_count
    assert {call.role for call in calls} == {"planner", "reporter"}
    assert all(call.messages and call.reply and call.prompt_tokens and call.cost_usd for call in calls)
    assert query.cost_usd == pytest.approx(sum(call.cost_usd for call in calls))
    assert sum(row["calls"] for row in result_of(query)["usage"]["by_role"]) == len(calls)
    assert "sk-test-secret" not in json.dumps(log_of(query))


def test_events_are_numbered_without_gaps_from_start_to_end(ask, web, model):
    events = list(ask(QUESTION).events.all())

    assert [event.sequence for event in events] == list(range(1, len(events) + 1))
    assert [event.type for event in events[:2]] == ["workflow:start", "workflow:meta"]
    assert events[-1].type == "workflow:end"


def test_prompts_carry_todays_date_and_each_sources(ask, web, model):
    web.dates["/station"] = "2024-03-05"

    query = ask(QUESTION, depth="quick")

    (prompt,) = model.prompts("summary")
    assert f"Today is {query.created.date()}" in prompt
    assert "Source: Marrow Bay tidal station (127.0.0.1, 2024-03-05)" in prompt
    assert "Source: What Marrow Bay cost (127.0.0.1, undated)" in prompt


def test_a_chinese_question_gets_chinese_headings(ask, web, model):
    model.on("plan", plan_of("青湾潮汐电站的装机容量", title="青湾潮汐电站"))

    query = ask("青湾潮汐电站的装机容量是多少？", depth="quick")

    assert query.language == "zh"
    assert "Chinese" in model.prompts("section")[0]
    assert "24万千瓦" in query.report.markdown
    assert "## 摘要" in query.report.markdown
    assert "References" not in query.report.markdown


def test_text_in_another_language_is_sent_back_once(ask, web, model):
    german = "Das Gezeitenkraftwerk in der Marrow Bay liefert in der Spitze 240 Megawatt [{}]."
    model.on("plan", plan_of("Marrow Bay tidal station power"))
    model.on("summary", None, lambda prompt: german.format(id_of(prompt, "240")))

    result = result_of(ask(QUESTION, depth="quick", language="de"))

    assert "It must be written in German" in model.prompts("summary")[1]
    assert texts(result)[0].startswith("Das Gezeitenkraftwerk")


def test_a_fact_that_two_steps_find_is_said_once(ask, web, model):
    web.pages["/again"] = ("Tidal costs", "Opinions vary on it. The station opened in 1998 and has 24 turbines.")
    model.on("plan", plan_of("station turbines opened", "Opinions on tidal costs"))

    markdown = ask(QUESTION, depth="quick").report.markdown

    assert markdown.partition("## station turbines opened")[2].count("has 24 turbines") == 1


def test_a_narrow_question_gets_a_short_answer(ask, web, model):
    model.on("plan", plan_of("Marrow Bay power", task="narrow"))

    ask(QUESTION)

    assert not model.prompts("outline")
    assert "up to 80 words" in model.prompts("summary")[0]


def test_files_are_researched_without_the_web_and_cited_by_page(ask, web):
    pdf = make_pdf(["Minutes of the harbour board."], ["The ferry to Port Selwick carries 412 passengers."])

    result = result_of(ask("How many passengers does the ferry carry?", files={"Board Minutes.PDF": pdf}))

    assert not web.requests
    assert result["claims"][0]["citations"][0]["page"] == 2
    assert (result["sources"][0]["url"], result["sources"][0]["title"]) == (None, "Board Minutes.PDF")


def test_what_cannot_be_read_is_listed_with_its_cause_and_the_run_goes_on(ask, web):
    web.add("/gone", Response("Gone", 404), "Marrow Bay tidal power", "Marrow Bay tidal station power")

    result = result_of(ask(QUESTION, files={"broken.pdf": b"%PDF-1.7 nonsense"}, web=True, depth="quick"))

    failed = {source["title"]: source["reason"] for source in result["sources"] if source["status"] == "failed"}
    assert result["status"] == "done"
    assert set(failed) == {"broken.pdf", "Marrow Bay tidal power"}
    assert "404" in failed["Marrow Bay tidal power"]
    assert "1 of 5 pages could not be read." in result["notices"]


def test_an_address_in_the_question_is_read(ask, web):
    address = web.add("/memo", Response("The lighthouse keeper earns 31,000 euros a year.", content_type="text/plain"))

    result = result_of(ask(f"What does the lighthouse keeper earn, according to {address}?"))

    assert texts(result) == ["The lighthouse keeper earns 31,000 euros a year."]


def test_filters_hold_for_the_pages_themselves(ask, web):
    web.pages["/station"] = ("Marrow Bay tidal station", "Tidal power news. " * 20 + "This page is sponsored.")

    result = result_of(ask(QUESTION, filters=Filters(exclude=["Sponsored"])))

    (skipped,) = [source for source in result["sources"] if source["status"] == "skipped"]
    assert (skipped["number"], skipped["reason"]) == (None, "Contains the excluded word “sponsored”.")


def test_a_round_goes_on_without_its_slowest_page(ask, web, monkeypatch):
    monkeypatch.setattr("research.agents.researcher.gathering.PATIENCE_SECONDS", 0.1)
    web.delays["/wind"] = 10

    result = result_of(ask(QUESTION, depth="quick"))

    (slow,) = [source for source in result["sources"] if source["status"] == "failed"]
    assert slow["url"].endswith("/wind")
    assert "too slow" in slow["reason"]


def test_a_page_that_has_come_is_not_dropped_while_it_waits_for_the_parser(ask, web, monkeypatch):
    def busy(kind, data, name, *rest):
        time.sleep(0.5 if name == "wind" else 0)
        return parse(kind, data, name, *rest)

    monkeypatch.setattr("research.agents.researcher.gathering.PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr("research.agents.researcher.gathering.ENOUGH", 0.01)
    monkeypatch.setattr("research.reading.isolation.parse", busy)
    web.delays["/wind"] = 0.01

    sources = result_of(ask(QUESTION, depth="quick"))["sources"]

    assert [source["status"] for source in sources if source["url"].endswith("/wind")] == ["read"]


def test_copies_of_one_text_count_as_one_source(ask, web, model):
    web.pages["/mirror"] = ("A mirror", PAGES["/station"][1])

    sources = result_of(ask(QUESTION, depth="quick"))["sources"]

    twins = [source for source in sources if source["url"].endswith(("/mirror", "/station"))]
    assert [(bool(source["number"]), source["status"]) for source in twins] == [(True, "read"), (False, "skipped")]
    assert twins[1]["reason"].startswith("A copy of")
    assert twins[0]["score"] > 0
    assert "undated" in twins[0]["score_reasons"]


def test_prompts_are_packed_to_a_small_window(ask, web, model):
    model.server.window = 1500
    for number in range(8):
        lines = (
            f"Marrow Bay tidal station power reading {number}{n} was logged by crew {n}{number}." for n in range(60)
        )
        web.pages[f"/log{number}"] = (f"Log {number}", "\n\n".join(lines))

    query = ask(QUESTION)

    assert query.status == "done"
    assert max(query.calls.values_list("prompt_tokens", flat=True)) <= 1500


def test_a_template_sets_the_outline_and_tone(ask, web, model, user):
    from research.library.templates import find_template

    query = ask(QUESTION, depth="quick", template=find_template(user, "News-Digest"))

    headings = [section["heading"] for section in query.report.data["sections"]]
    assert headings == ["Main developments", "Reactions and context", "What comes next"]
    assert "like a news agency" in model.prompts("section")[0]
