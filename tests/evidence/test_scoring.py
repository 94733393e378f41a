from datetime import date

import pytest

from research.evidence.scoring import score_source, site_kind
from tests.doubles.texts import source

TODAY = date(2026, 6, 1)
PRICE = "What is the price of an Acme anvil?"
NAMED = "What is the price of an Acme anvil (acme.com)?"


def score(text="The price of an Acme anvil is $40.", question=PRICE, **details):
    return score_source(source("Page", text, **details), question, "en", TODAY)


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://docs.acme.com/prices", ""),
        ("https://acme.xyz/", ""),
        ("https://acme.github.io/", ""),
        ("https://acme.gov.dk/", ""),
        ("https://community.acme.com/t/1", "forum"),
        ("https://acme.deals.example/", ""),
        ("https://anvil.com/", ""),
        ("https://www.ons.gov.uk/", "government"),
        ("https://gov.example.com/", ""),
        ("https://who.int/", "official"),
        ("https://www.ox.ac.uk/", "academic"),
        ("https://de.wikipedia.org/wiki/Amboss", "reference"),
        ("https://notwikipedia.org/", ""),
        ("https://www.reuters.com/", "news"),
        ("http://127.0.0.1:8000/", ""),
        ("http://[broken", ""),
        (None, ""),
    ],
)
def test_kinds_of_site(url, kind):
    assert site_kind(url, PRICE) == kind


@pytest.mark.parametrize(
    ("question", "host", "named"),
    [
        ("What does Acme.com charge?", "docs.acme.com", True),
        ("Read https://www.acme.co.uk/prices.", "shop.acme.co.uk", True),
        ("查看acme.com的价格", "acme.com", True),
        ("What does acme.co.uk charge?", "other.co.uk", False),
        ("What does acme.com charge?", "acme.com.deals.example", False),
        ("Is ann.github.io right?", "ann.github.io", True),
        ("Is ann.github.io right?", "bob.github.io", False),
        ("Is github.io free?", "bob.github.io", False),
        ("Who is ann@acme.com?", "acme.com", False),
        ("What goes in a README.md?", "readme.md", False),
        ("What does https://gov.md say?", "gov.md", True),
        ("How large is the United Kingdom?", "united.com", False),
    ],
)
def test_a_site_is_first_hand_only_when_the_user_named_it(question, host, named):
    assert (site_kind(f"https://{host}/", question) == "first-hand") == named


def test_for_a_price_the_newest_first_hand_source_wins():
    def named(url, published=None):
        return score("The price of an Acme anvil is $40 at acme.com.", NAMED, url=url, published=published)

    new, old = date(2026, 5, 1), date(2021, 5, 1)
    best, reasons = named("https://acme.com/", new)
    assert 1 >= best > named("https://reddit.com/", new)[0]
    assert best > named("https://acme.com/")[0] > named("https://acme.com/", old)[0]
    assert reasons == [
        "has all of the question's key words",
        "published 2026-05-01",
        "first-hand: the site of what you asked about",
    ]


def test_age_matters_less_for_what_does_not_change():
    old = date(2016, 1, 1)
    assert score(question="Acme anvil", published=old)[0] > score(published=old)[0]


def test_a_trusted_site_cannot_rescue_an_unrelated_page():
    assert score("Bread rises.", url="https://nih.gov/", published=TODAY)[0] == 0


def test_a_date_in_the_future_earns_nothing():
    assert score(published=date(2031, 1, 1))[0] == score()[0]


def test_a_file_is_relevant_to_a_request_to_summarise_it():
    value, reasons = score("Bread rises.", question="Summarise this file", kind="file")
    assert value > 0.8
    assert reasons == ["undated", "an attached file"]
