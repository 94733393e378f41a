"""What is particular to one service."""

import asyncio
import time
from datetime import date

import pytest
from ddgs.engines import ENGINES
from ddgs.engines.bing_news import BingNews

from research.reading.http.transport import close_connections
from research.search import connections
from research.search.hits import plain
from research.search.types import Filters, SearchError, SearchRequest
from tests.doubles.search import Web
from tests.doubles.search_services import Item
from tests.doubles.server import Response, Server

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


async def test_searxng_fails_only_when_every_engine_that_it_asked_is_silent(world):
    world.serve("searxng").suspended = ["google"]
    results = await world.searcher("searxng").search(TIDES)
    assert (results.hits, results.providers) == ([], ["searxng"])
    assert "google: Suspended: CAPTCHA" in results.notices[0]
    with pytest.raises(SearchError, match="Its engines did not answer"):
        await world.searcher("searxng").search(SearchRequest(query="tides", filters=Filters(when="week")))


async def test_recent_papers_are_found_at_searxng_and_counted_from_the_users_date(world):
    days = [date(2020, 5, 1), date(2020, 5, 2)]
    searxng = world.serve("searxng", *(Item("Tides", f"https://example.org/{day}", published=day) for day in days))
    searxng.suspended = ["google"]
    request = SearchRequest(query="tides", kind="papers", filters=Filters(when="day"), today=date(2020, 5, 3))
    assert [hit.published for hit in (await world.searcher("searxng").search(request)).hits] == days[1:]


async def test_a_throttling_arxiv_is_left_alone(world):
    arxiv, searcher = world.serve("arxiv", Item("Tides")), world.searcher("arxiv")
    arxiv.script = [arxiv.throttled]
    for _ in range(2):
        with pytest.raises(SearchError, match="rate limit"):
            await searcher.search(TIDES)
    assert len(arxiv.requests) == 1


async def test_bings_news_with_its_wrong_dates_is_not_asked(world, monkeypatch):
    world.serve("ddgs")
    bing = world.stack.enter_context(Web())
    monkeypatch.setitem(ENGINES["news"], "bing", BingNews)
    monkeypatch.setattr(BingNews, "search_url", f"{bing.url}/news")
    with pytest.raises(SearchError, match=r"no page matches, or .* blocking"):
        await world.searcher("ddgs").search(SearchRequest(query="tides", kind="news"))
    assert bing.requests == []


async def test_a_service_gets_no_more_at_once_than_it_allows():
    def answer(request):
        under_way.append(request)
        time.sleep(0.1)
        counts.append(len(under_way))
        under_way.pop()
        return Response("")

    under_way, counts = [], []
    with Server(answer) as server:
        url = f"http://127.0.0.1:{server.port}/"
        await asyncio.gather(*(connections.send("shy", 1, "", "GET", url) for _ in range(3)))
        await close_connections()
    assert counts == [1, 1, 1]
