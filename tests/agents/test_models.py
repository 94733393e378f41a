"""Whole runs with models that are hard to work with."""

from research.runs.results import result_of
from tests.doubles.analyst import Analyst, sentences
from tests.doubles.model import ModelServer, endless
from tests.doubles.pages import QUESTION


def test_ollama_with_its_defaults_gives_a_whole_checked_report(ask, web, configure):
    for page in range(3):
        notes = (
            f"At Marrow Bay tidal station, crew {page}-{n} logged {n * 7 + page} hours of work." for n in range(150)
        )
        web.pages[f"/log-{page}"] = (f"Marrow Bay log {page}", " ".join(notes))
    thought = " ".join(f"Point {number}." for number in range(2000))
    with ModelServer(Analyst(), "ollama", models=["deepseek-r1:latest"], thought=thought) as server:
        configure(OPENAI_BASE_URL=server.base_url, OPENAI_API_KEY="ollama")
        result = result_of(ask(QUESTION))

    assert (result["status"], result["notices"], result["usage"]["cost_usd"], server.cuts) == ("done", [], None, 0)
    assert {claim["verdict"] for claim in result["claims"]} == {"supported"}
    assert "240 megawatts" in result["report"]["markdown"]


def test_writers_that_never_end_stop_at_the_ceiling_and_their_sentences_are_kept(ask, web, model, configure):
    def write(prompt):
        mark = sentences(prompt)[0][0].rpartition(" ")[2]
        return endless(lambda number: f"The station at Marrow Bay was looked at on day {number} {mark}. ")

    model.on("section", write)
    model.on("summary", write)
    configure(RESEARCH_MAX_COST=0.02)

    query = ask(QUESTION, depth="quick")

    assert (query.status, query.cost_usd < 0.022) == ("partial", True)
    assert "looked at on day 1" in query.report.markdown
    assert any("RESEARCH_MAX_COST" in notice for notice in query.notices)
