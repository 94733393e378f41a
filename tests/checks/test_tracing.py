import pytest

from research.checks.tracing import Searchable, Tracer
from research.evidence.sources import Source
from research.reading.types import Content

OPENING = "The station was opened on 14 May 1998 by Northfirth Energy and has 24 turbines."
PARTS = [
    OPENING,
    "A visitor centre near the station opened on 3 June 2004. Selwick Trust runs it with 36 volunteers.",
    *(f"Gulls and terns nest along shore number {n}, and walkers keep away." for n in range(50, 70)),
    "Ada Roe was an English engineer who built the third of five dams.",
    "Ultimately the bill for construction came to 620 million euros.",
    "Eel numbers in the bay fell by 12 percent in 2019. In 2020 it was 5 percent.",
]
TEXT = "\n".join(f"# Part\n{part}" for part in PARTS)
PAGE = {"page": Searchable(Source(key="page", title="Marrow Bay", content=Content(title="", text=TEXT)), "en")}


def trace(claim):
    traced = Tracer(claim, PAGE, "en").trace()
    return traced.finding.verdict, " ".join(passage.text for passage in traced.passages)


@pytest.mark.parametrize(
    ("true", "planted"),
    [
        ("24", "36"),
        ("24", "25"),
        ("1998", "2004"),
        ("14 May", "3 June"),
        ("May", "June"),
        ("Northfirth Energy", "Selwick Trust"),
        ("Northfirth Energy", "Northfirth Holdings"),
        ("24 turbines", '24 "of the finest turbines ever"'),
    ],
)
def test_a_planted_error_is_caught_with_its_passage_though_the_source_has_it_elsewhere(true, planted):
    assert trace(OPENING.replace(true, planted)) == ("unsupported", OPENING)


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("Construction of the station, which has 24 turbines, cost 620 million euros.", "620 million"),
        ("Locally the bill for construction came to 620 million euros.", "620 million"),
        ("Opened in 1998, the station got a visitor centre in 2004.", "1998"),
    ],
)
def test_what_stands_in_several_places_is_not_called_unsupported(claim, words):
    verdict, passages = trace(claim)

    assert verdict == "unchecked"
    assert words in passages


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Ada Roe was a Scottish engineer who built the third of five dams.", "unsupported"),
        ("Ada Roe was an English engineer who built the fourth of five dams.", "unsupported"),
        ("Eel numbers in the bay rose by 12 percent in 2019.", "unsupported"),
        ("Eel numbers in the bay dropped by 12 percent in 2019.", "unchecked"),
    ],
)
def test_a_retelling_may_change_a_word_but_no_name_place_in_a_row_or_direction(claim, verdict):
    assert trace(claim)[0] == verdict


def test_a_wrong_figure_in_a_paraphrase_is_not_excused_by_the_same_figure_for_something_else():
    assert trace("Northfirth Energy opened the station, with its 36 turbines, in 1998.") == ("unsupported", OPENING)


def test_figures_that_stand_together_in_the_next_sentence_are_left_to_the_judge():
    findings = [
        Tracer(f"Eel numbers in the bay fell by 5 percent in {year}.", PAGE, "en").trace().finding
        for year in (2020, 2019)
    ]

    assert [finding.final for finding in findings] == [False, True]
