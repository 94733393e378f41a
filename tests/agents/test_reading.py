"""What the reader is shown, and what is not paid for twice."""

import re

from tests.doubles.analyst import id_of, passages, plan_of
from tests.doubles.pages import QUESTION


def notes(topic, count):
    return {f"/{topic}{n}": (f"Note {n}", f"Note {n} is about {topic} and nothing else.") for n in range(count)}


def test_results_that_are_all_off_the_subject_are_not_read_although_there_is_room(ask, web, model):
    web.pages |= notes("pizza", 8)
    model.on("plan", plan_of("Gull Point"))
    model.on("read", lambda prompt: {"passages": list(passages(prompt)), "queries": ["pizza"]})
    model.on("select", {"results": []})

    ask(QUESTION)

    assert web.served == ["/wind"]
    assert "up to 8," in model.prompts("select")[0]


def test_a_model_that_never_chooses_a_result_still_gets_a_steps_first_pages(ask, web, model):
    web.pages |= notes("pizza", 8)
    model.on("plan", plan_of("pizza"))
    model.on("select", {"results": []})

    ask("What about pizza?")

    assert len(web.served) == 8


def test_passages_that_the_reader_passed_over_are_not_shown_to_it_again(ask, web, model):
    model.on("plan", plan_of("tidal station"))
    model.on("read", lambda prompt: {"passages": [id_of(prompt, "240")], "queries": ["tidal employs"]})

    ask(QUESTION)

    first, second = model.prompts("read")
    assert ["eel numbers" in prompt for prompt in (first, second)] == [True, False]
    assert "240 megawatts" in second
    assert "310 people" in second


def chapters():
    """A file whose best passage for "harbour budget" is its last."""
    filler = [
        " ".join(f"Entry {n}{m} records the harbour tide at berth x{n}y{m}." for m in range(14)) for n in range(9)
    ]
    return "\n\n".join([*filler, "The harbour budget for Zephyrine is 4,000 euros. " * 3]).encode()


def test_private_files_get_a_reader_whose_searches_go_nowhere(ask, web, model, configure):
    configure(RESEARCH_CONTEXT_TOKENS=4096)

    def read(prompt):
        if "Zephyrine" in prompt:
            return {"passages": [id_of(prompt, "Zephyrine")], "missing": "Zephyrine", "queries": ["Zephyrine"]}
        return {"passages": []}

    model.on("plan", plan_of("tidal harbour budget"))
    model.on("sweep", read)

    query = ask(QUESTION, depth="deep", files={"log.txt": chapters()}, web=True)

    assert "4,000 euros" in query.report.markdown
    assert not any("berth" in prompt for prompt in model.prompts("read"))
    assert web.searches == ["tidal harbour budget"]
    assert "Zephyrine" not in model.prompts("replan")[0]


def test_a_writer_reads_a_sources_passages_in_the_sources_order(ask, model):
    model.on("plan", plan_of("harbour budget"))
    model.on("outline", lambda prompt: {"sections": [{"heading": "All", "passages": list(passages(prompt))}]})

    ask("What is the harbour budget?", files={"log.txt": chapters()})

    shown = list(passages(model.prompts("section")[0]).items())
    assert len(shown) > 2
    assert ("Entry 00" in shown[0][1], "Zephyrine" in shown[-1][1]) == (True, True)


def test_a_heading_is_shown_once_above_its_passages(ask, model):
    model.on("plan", plan_of("harbour"))

    ask("What about the harbour?", files={"log.md": b"# Log\n\nIt is kept daily.\n\n## Tides\n\n" + chapters()})

    prompt = model.prompts("section")[0]
    assert len(passages(prompt)) > 2
    assert len(re.findall(r"^Under: .*Tides", prompt, re.MULTILINE)) == 1


def test_a_gap_is_looked_for_in_private_files_but_not_on_the_web(ask, web, model):
    gap = {"missing": "Zephyrine budget", "section": 1, "query": "Zephyrine budget"}
    model.on("plan", plan_of("tidal station"))
    model.on("read", lambda prompt: {"passages": []} if "log.txt" in prompt else None)
    model.on("review", lambda prompt: {"gaps": [] if "4,000" in prompt else [gap]})

    query = ask(QUESTION, files={"log.txt": chapters()}, web=True)

    assert "4,000 euros" in query.report.markdown
    assert web.searches == ["tidal station"]


def test_a_follow_ups_planner_sees_the_reports_pages_but_not_its_private_files(ask, web, model):
    files = {"bid.txt": b"Our bid for the Marrow Bay tidal station is called Zephyrine."}
    first = ask(QUESTION, depth="quick", files=files, web=True)

    ask("How many turbines does it have?", depth="quick", parent=first, web=True)

    assert "Zephyrine" in first.report.markdown
    assert ["24 turbines" in model.prompts("plan")[-1], "Zephyrine" in model.prompts("plan")[-1]] == [True, False]
