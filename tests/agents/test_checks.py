"""The check on every sentence, and the critic's work on what fails."""

import pytest

from research.report.phrases import phrase
from research.runs.results import result_of
from tests.doubles.analyst import id_of, passages, plan_of
from tests.doubles.pages import QUESTION

PARAPHRASE = "At peak, the tidal station at Marrow Bay makes 240 megawatts"


def saying(text):
    """A writer whose {station} and {cost} stand for those pages' markers."""
    return lambda prompt: text.format(station=f"[{id_of(prompt, '240')}]", cost=f"[{id_of(prompt, '620')}]")


@pytest.fixture
def summarise(ask, web, model):
    def run(text, depth="quick"):
        model.on("plan", plan_of("Marrow Bay tidal station power and cost"))
        model.on("summary", saying(text))
        return result_of(ask(QUESTION, depth=depth))

    return run


def test_a_judge_cannot_overrule_a_missing_figure(summarise, model):
    result = summarise("The Marrow Bay tidal station makes 340 megawatts of power at peak {station}.")

    claim = result["claims"][0]
    assert (claim["verdict"], claim["reason"]) == (
        "unsupported",
        "The figure 340 megawatts is not in the cited passage.",
    )
    assert not model.prompts("judge")
    for output in (result["report"]["markdown"], result["report"]["html"]):
        assert "Unsupported: The figure 340" in output
        assert "1 unsupported" in output


@pytest.mark.parametrize(
    ("ruling", "verdict"),
    [
        ({"supported": [1]}, "supported"),
        ({"supported": [], "unsupported": [{"sentence": 1, "reason": "It says otherwise."}]}, "unsupported"),
        ({"supported": [1], "unsupported": [{"sentence": 1}]}, "unsupported"),
        ({"supported": [7]}, "unchecked"),
    ],
)
def test_a_paraphrase_is_supported_only_when_the_judge_says_so(summarise, model, ruling, verdict):
    model.on("judge", ruling)

    assert summarise(PARAPHRASE + " {station}.")["claims"][0]["verdict"] == verdict


def test_what_two_writers_say_alike_is_judged_once(summarise, model):
    model.on("section", saying(f"{PARAPHRASE} {{station}}."))
    assert summarise(f"{PARAPHRASE} {{station}}.")["claims"][0]["verdict"] == "supported"
    assert len(model.prompts("judge")) == 1


def test_a_judge_that_accepts_anything_cannot_make_an_unrelated_sentence_supported(summarise):
    claim = summarise("Local bakers blame Lord Ashgrove for ruining their apricot harvest {station}.")["claims"][0]

    assert claim["verdict"] == "unchecked"


def test_invented_references_never_reach_the_report(summarise):
    result = summarise(
        "Dolphins adore jazz [p99]. See [this](https://invented.example/a).\n\n## References\n1. Invented, A. (2020)"
    )

    assert result["claims"][0]["verdict"] == "unsupported"
    assert not any(word in result["report"]["markdown"].lower() for word in ("p99", "invented"))


def test_analysis_is_counted_apart_and_its_figures_are_still_checked(summarise):
    result = summarise(
        PARAPHRASE + " {station}. It looks like a sound investment [analysis]. So 999 megawatts are likely [analysis]."
    )

    _, advice, guess = result["claims"][:3]
    assert (advice["kind"], advice["citations"]) == ("analysis", result["claims"][0]["citations"])
    assert (guess["kind"], guess["verdict"]) == ("analysis", "unsupported")
    assert "Analysis, counted apart: 1." in result["report"]["markdown"]


def test_key_points_and_table_cells_are_checked_too(summarise):
    result = summarise(
        "| Station | Power | Cost |\n|---|---|---|\n| Marrow Bay | 240 megawatts {station} | 720 million euros {cost} |"
        "\n\n- The station has 42 turbines {station}."
    )

    verdicts = {claim["text"]: claim["verdict"] for claim in result["claims"][:3]}
    assert verdicts == {
        "240 megawatts": "supported",
        "720 million euros": "unsupported",
        "The station has 42 turbines.": "unsupported",
    }


def test_the_critic_patches_what_failed_and_leaves_what_passed(summarise, model):
    fixes = [{"sentence": 1, "text": "The station has 24 turbines."}, {"sentence": 2, "text": ""}]
    model.on("patch", {"fixes": fixes})

    result = summarise(
        PARAPHRASE + " {station}. The station has 42 turbines {station}. It cost 7 euros {cost}.", depth="standard"
    )

    (prompt,) = model.prompts("patch")
    assert PARAPHRASE not in prompt
    first, second = result["claims"][:2]
    assert (first["text"], second["text"]) == (PARAPHRASE + ".", "The station has 24 turbines.")
    assert second["verdict"] == "supported"
    assert "7 euros" not in result["report"]["markdown"]


def test_a_critic_that_always_says_no_ends_and_the_report_says_what_is_open(summarise, model):
    tries = iter(range(100))
    model.on("judge", {"supported": [], "unsupported": [{"sentence": 1, "reason": "Never good enough."}]})
    model.on(
        "patch", lambda prompt: {"fixes": [{"sentence": 1, "text": f"{PARAPHRASE}{' really' * next(tries)} now."}]}
    )
    model.on("review", {"gaps": [{"missing": "the price of its power", "query": "Marrow Bay tariff"}]})

    result = summarise(PARAPHRASE + " {station}.", depth="deep")

    assert len(model.prompts("patch")) == 3
    assert len(model.prompts("review")) <= 4
    assert "Unsupported: Never good enough." in result["report"]["markdown"]
    assert result["report"]["gaps"] == ["the price of its power"]


def test_a_real_gap_is_sent_back_to_research_and_written_in(ask, web, model):
    model.on("plan", plan_of("tidal station"))
    gap = {"missing": "the operator's staff", "section": None, "query": "employs people Port Selwick"}
    model.on("review", {"gaps": [gap]}, {"gaps": []})

    result = result_of(ask("Describe the tidal station and how many staff its operator has."))

    assert "employs people Port Selwick" in web.searches
    assert "## The operator's staff\n\nNorthfirth Energy employs 310 people" in result["report"]["markdown"]
    assert (result["report"]["gaps"], result["plan"][-1]["status"]) == ([], "done")


def test_a_report_that_mostly_fails_its_check_says_so(ask, web, model):
    assert not ask(QUESTION, depth="quick").notices

    invented = " ".join(f"The station has {count} gates [p1]." for count in range(71, 91))
    model.on("section", invented)
    notices = ask(QUESTION, depth="quick", fresh=True).notices

    assert [notice.partition(",")[0] for notice in notices] == ["Most sentences failed their check"]


def test_a_models_echo_of_its_prompt_is_no_sentence_and_no_reason(ask, web, model):
    model.on("plan", plan_of("tidal station"))
    model.on("section", lambda prompt: f"<sources>\n\nThe station is a tidal one [{next(iter(passages(prompt)))}].")
    model.on("judge", {"supported": [], "unsupported": [{"sentence": 1, "reason": "…"}]})

    claims = result_of(ask(QUESTION, depth="quick"))["claims"]

    assert not any("sources>" in claim["text"] for claim in claims)
    (reason,) = [claim["reason"] for claim in claims if claim["text"] == "The station is a tidal one."]
    assert reason == phrase("en", "reason_contradicted")


def test_copied_sources_are_sent_back_and_copied_dots_are_not_searched(ask, web, model):
    model.on("plan", plan_of("tidal station"))
    model.on("read", lambda prompt: {"passages": list(passages(prompt)), "missing": "…", "queries": ["..."]})
    model.on("summary", lambda prompt: prompt[prompt.index("<sources>") : prompt.index("</sources>")], None)

    query = ask(QUESTION)

    assert web.searches == ["tidal station"]
    assert "not a copy of the sources" in model.prompts("summary")[1]
    assert (query.status, "Source:" in query.report.markdown) == ("done", False)


def test_arithmetic_is_shown_to_the_judge_and_the_reader(summarise, model):
    result = summarise("The output of the Marrow Bay tidal station peaks at 0.24 GW {station}.")

    claim, working = result["claims"][0], "240 megawatts = 0.24 GW"
    assert (claim["verdict"], claim["reason"]) == ("supported", f"It follows from the cited figures: {working}.")
    assert working in str(model.prompts("judge"))
    assert working in result["report"]["markdown"]
    assert working in result["report"]["html"]
