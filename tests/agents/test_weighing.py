from datetime import date

import pytest

from research.agents.reporter.weighing import weigh_figures
from research.evidence.passages import cut
from research.runs.results import result_of
from tests.doubles.analyst import id_of
from tests.doubles.texts import source, write_brief

DIFFER = "The sources give different figures."
LONG, PRICE = "How long is the Tarn Bridge?", "How much does Acme Pro cost?"


def weighed(question, *sources):
    passages = [passage for one in sources for passage in cut(one, "en")]
    report = write_brief(question, passages, "en", size=14)
    weigh_figures(report, question, passages, {one.key: one for one in sources}, date(2026, 6, 1))
    return [sentence.text for sentence in report.sentences()]


@pytest.mark.parametrize(
    ("question", "one", "other", "differ"),
    [
        (LONG, "The Tarn Bridge is 1,420 metres long.", "By one survey the Tarn Bridge is 1.65 km long.", True),
        (LONG, "The Tarn Bridge is 1,420 metres long.", "By one survey the Tarn Bridge is 1.4 km long.", False),
        (LONG, "The Tarn Bridge is 1,420 metres long.", "The Old Tarn Bridge is just 90 metres long.", False),
        (LONG, "The Tarn Bridge is 1,420 metres long.", "A long queue of 900 cars crossed the Tarn Bridge.", False),
        (LONG, "The Tarn Bridge is 1,420 metres long.", "In 1822 the Tarn Bridge was 90 metres long.", False),
        ("When did the Tarn Bridge open?", "The Tarn Bridge opened in 1822.", "The Tarn Bridge opened in 1831.", True),
        ("How much does Acme cost?", "Acme Pro costs $14 a month.", "Acme Basic costs $5 a month.", False),
        (PRICE, "Acme Pro costs $14 a month.", "Acme Pro costs $140 a year.", False),
    ],
)
def test_only_figures_for_the_same_thing_are_set_against_each_other(question, one, other, differ):
    said = weighed(question, source("One", one), source("Other", other))

    assert (DIFFER in said) == differ
    if differ:
        assert (said[0], sorted(said[1:])) == (DIFFER, sorted([one, other]))


def test_a_price_list_need_not_repeat_its_owners_name():
    said = weighed(PRICE, source("Blog", "Acme Pro costs $8 a month."), source("Acme", "The Pro plan is $14 a month."))

    assert said[0] == DIFFER


def test_the_newest_first_hand_price_comes_first_with_its_date():
    def page(site, year, price):
        return source(site, f"Acme Pro costs ${price} a month.", url=f"https://{site}/", published=date(year, 1, 5))

    pages = page("old.example", 2021, 8), page("new.example", 2026, 20), page("acme.com", 2025, 14)
    said = weighed(f"{PRICE} https://acme.com", *pages)

    assert said[1:3] == ["Acme Pro costs $14 a month.", "(published 2025-01-05)"]
    assert said[3::2] == ["Acme Pro costs $20 a month.", "Acme Pro costs $8 a month."]


@pytest.mark.parametrize("both", [False, True])
def test_a_side_that_the_model_left_out_is_added(ask, web, model, both):
    web.pages = {
        "/a": ("Facts", "The Tarn Bridge is 1,420 metres long."),
        "/b": ("Survey", "Surveyors found the Tarn Bridge to be 1,650 metres long."),
    }
    figures = ["1,420", "1,650"][: 1 + both]
    model.on("summary", lambda p: " ".join(f"The Tarn Bridge spans {n} metres [{id_of(p, n)}]." for n in figures))

    summary = result_of(ask(LONG, depth="quick"))["report"]["markdown"].split("\n## ")[1]

    assert "1,650" in summary
    assert (DIFFER in summary) != both
