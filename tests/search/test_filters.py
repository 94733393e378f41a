from datetime import date

import pytest

from research.search.filters import allows_address, allows_page
from research.search.types import Filters

TODAY = date(2026, 3, 10)


@pytest.mark.parametrize(
    ("host", "allowed"),
    [
        ("Example.org.", True),
        ("docs.example.org:8080", True),
        ("x.ads.example.org", False),
        ("notexample.org", False),
        ("example.org.other.org", False),
        ("example.org@other.org", False),
    ],
)
def test_a_domain_covers_its_subdomains_only(host, allowed):
    filters = Filters(allow_domains=("www.example.org",), deny_domains=("ads.example.org",))
    assert allows_address(filters, f"https://{host}/example.org") is allowed


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("art", "Modern ART.", True),
        ("art", "Start the arts", False),
        ("C++", "Written in c++17", True),
        ("C++", "C# and C", False),
        ("C", "C++ and C#", False),
        (".NET", "ASP.NET Core", True),
        ("潮汐", "关于潮汐发电", True),
        ("AI", "生成式ＡＩ模型", True),
        ("straße", "STRASSE", True),
        ("heat pump", "A heat\npump", True),
        ("a.c", "abc", False),
    ],
)
def test_words_match_whole_in_any_case_and_script(word, text, found):
    assert (allows_page(Filters(include=(word,)), "", text, None, TODAY) is None) is found
    assert (allows_page(Filters(exclude=(word,)), text, "", None, TODAY) is not None) is found


def test_every_required_word_is_needed():
    assert "“moon”" in allows_page(Filters(include=("tide", "moon")), "Tide", "", None, TODAY)


def test_old_pages_are_left_out_and_undated_ones_kept():
    dates = [None, date(2026, 3, 3), date(2026, 3, 2)]
    reasons = [allows_page(Filters(when="week"), "", "", published, TODAY) for published in dates]
    assert reasons == [None, None, "Published on 2026-03-02, before the last week."]
