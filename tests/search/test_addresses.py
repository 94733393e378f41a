import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.errors import SettingsError
from research.search.addresses import addresses_in, canonical, clean_domain, domain

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
PIECES = ["http://", "a.org", "Ü", "潮", "%e6", "utm_a=1", ":80", "::1", "\ud800", *"/?&#@[]():. \t\x00"]
JUNK = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
PAGES = st.builds("https://example.org/{}?id={}".format, st.text("abC/-", max_size=6), st.text("aB1%", max_size=4))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTPS://WWW.Example.org:443?utm_source=x#top", "https://www.example.org/"),
        ("http://a.org:443/A/?b=2&fbclid=x&a=%2f&ref=main", "http://a.org:443/A/?b=2&a=%2f&ref=main"),
        ("https://Straße.de/潮 %e6", "https://xn--strae-oqa.de/%E6%BD%AE%20%E6"),
        ("http://[::1]:80/a", "http://[::1]/a"),
        ("http://a.org:port/", "http://a.org:port/"),
        ("Notes #2.pdf", "Notes #2.pdf"),
    ],
)
def test_canonical(url, expected):
    assert canonical(url) == expected


@quick
@given(PAGES, st.sampled_from(["utm_medium=a", "GCLID=1", "msclkid=2&_ga=3"]), JUNK)
def test_tracking_and_fragment_make_no_new_source(url, tracking, fragment):
    assert canonical(f"{url}&{tracking}#{fragment}") == url


@quick
@given(st.sampled_from(["", "http://", "https://a.org"]), JUNK)
def test_any_text_is_safe_and_canonical_is_stable(start, junk):
    text = start + junk
    assert canonical(canonical(text)) == canonical(text)
    assert domain(text) == domain(text).lower()
    assert all(url in text for url in addresses_in(text))


@pytest.mark.parametrize(
    "typed",
    ["https://WWW.Example.org/x", "*.example.org", ".example.org.", " example.org:8080 ", "site:example.org"],
)
def test_domains_as_people_type_them(typed):
    assert clean_domain(typed) == "example.org"


def test_international_domains_endings_and_ip_addresses():
    assert clean_domain("Bücher.de") == domain("https://www.xn--bcher-kva.de/") == "xn--bcher-kva.de"
    assert [clean_domain(text) for text in (".gov", "127.0.0.2", "[::1]", "::1")] == ["gov", "127.0.0.2", "::1", "::1"]


@pytest.mark.parametrize("typed", ["", "*", "a.org,b.org", "a.org/ b.org", "https://", "a..org", "ex*.org"])
def test_what_is_no_domain_is_refused(typed):
    with pytest.raises(SettingsError, match="is not a domain"):
        clean_domain(typed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is http://a.org/x?y=1, or (http://b.org/z.) right?", ["http://a.org/x?y=1", "http://b.org/z"]),
        ("(see http://a.org/Mercury_(planet)).", ["http://a.org/Mercury_(planet)"]),
        (
            "[http://a.org](http://a.org/#x), <http://b.org>, 'http://c.org'",
            ["http://a.org", "http://b.org", "http://c.org"],
        ),
        ("比较http://a.org/x和http://b.org的内容。", ["http://a.org/x", "http://b.org"]),
        ("总结http://a.org/的内容，以及（http://b.org/wiki/潮汐）", ["http://a.org/", "http://b.org/wiki/潮汐"]),
        ("看http://a.org/x.pdf这篇", ["http://a.org/x.pdf"]),
        ("Read http://a.org/x's summary", ["http://a.org/x"]),
        ("http://a.org,http://b.org", ["http://a.org", "http://b.org"]),
        ("https://archive.org/web/2020/http://a.org/", ["https://archive.org/web/2020/http://a.org/"]),
        ("What do http:// and ftp://a.org mean?", []),
    ],
)
def test_addresses_in_a_question(text, expected):
    assert addresses_in(text) == expected
