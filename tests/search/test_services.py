"""What is particular to one service."""

import pytest

from research.search import connections
from research.search.hits import plain
from research.search.types import Filters, SearchError, SearchRequest
from tests.doubles.search import Web
from tests.doubles.search_services import Item

TIDES = SearchRequest(query="tides")


@pytest.mark.parametrize("ending", ["", "/", "/search", "/search/", "/search?q=old "])
async def test_searxng_address_as_people_paste_it(world, ending):
    with Web({"/a": ("潮汐", "潮汐发电的原理"), "/b": ("Wind", "Turbines")}) as web:
        results = await world.searcher("searxng", searxng_url=web.url + ending).search(
            SearchRequest(query="什么是潮汐")
        )
    assert [hit.url for hit in results.hits] == [web.address("/a")]


async def test_searxng_behind_a_login_and_a_sub_path(world):
    searxng = world.serve("searxng")
    await world.searcher("searxng", searxng_url=searxng.url.replace("//", "//me:pw@") + "/find?tokens=t").search(TIDES)
    [request] = searxng.requests
    assert (request.path, request.params["tokens"]) == ("/find/search", "t")
    assert request.headers["authorization"] == "Basic bWU6cHc="


async def test_tavily_is_given_the_domains(world):
    tavily = world.serve("tavily")
    filters = Filters(allow_domains=("www.a.org",), deny_domains=("b.a.org",))
    await world.searcher("tavily").search(SearchRequest(query="tides", filters=filters))
    body = tavily.requests[0].json()
    assert (body["include_domains"], body["exclude_domains"]) == (["a.org"], ["b.a.org"])


async def test_brave_goes_as_fast_as_the_plan_allows(world):
    world.serve("brave").per_second = 50
    for _ in range(2):
        await world.searcher("brave").search(TIDES)
    assert [interval for _, interval in world.turns] == pytest.approx([1.1, 0.022])


async def test_wikipedia_goes_faster_with_a_contact(world):
    wikipedia = world.serve("wikipedia")
    await world.searcher("wikipedia").search(TIDES)
    await world.searcher("wikipedia", contact="ops@example.org\r\n").search(TIDES)
    assert world.turns == [("wikipedia", 6), ("wikipedia", 0.3)]
    assert wikipedia.requests[1].headers["user-agent"] == "Deertrail/1.0 (ops@example.org)"


@pytest.mark.parametrize(("language", "edition"), [("zh-Hans", "zh"), ("DE", "de"), ("example.org/", "en")])
async def test_the_language_picks_wikipedias_edition_and_nothing_else(world, language, edition):
    proxy = world.serve("wikipedia", Item("Tide"))
    world.point("wikipedia", "http://en.wiki.invalid")
    results = await world.searcher("wikipedia", proxy=proxy.url).search(SearchRequest(query="x", language=language))
    assert results.hits[0].url == f"http://{edition}.wiki.invalid/wiki/Tide"


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ('What is "C++" AND ti:speed?', 'all:"c++" AND all:ti AND all:speed'),
        ("v w x y z", "all:v OR all:w OR all:x OR all:y OR all:z"),
    ],
)
async def test_arxiv_reads_the_query_as_words(world, query, sent):
    arxiv = world.serve("arxiv")
    await world.searcher("arxiv").search(SearchRequest(query=query))
    assert arxiv.queries == [sent]


async def test_an_error_in_a_200_is_no_hit(world):
    arxiv, wikipedia = world.serve("arxiv"), world.serve("wikipedia")
    arxiv.script, wikipedia.script = [arxiv.error()], [wikipedia.too_long]
    with pytest.raises(SearchError, match=r"malformed query.*query-too-long"):
        await world.searcher("arxiv", "wikipedia").search(TIDES)


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("<strong>Tides</strong> &amp; CO<sub>2</sub>", "Tides & CO2"),
        ("vector<int>, a<b and c>d, ?x=1&copy=2", "vector<int>, a<b and c>d, ?x=1&copy=2"),
        ("a\x00b\x1b\u202e\ud800\nc", "ab c"),
    ],
)
def test_plain_text_loses_markup_and_controls_only(raw, text):
    assert plain(raw, 100) == text


def test_hosts_that_a_proxy_could_not_reach_are_local():
    assert all(connections.is_local(f"http://{host}:80") for host in ["localhost", "[::1]", "10.0.0.2", "searxng"])
    assert not connections.is_local("https://api.tavily.com")
