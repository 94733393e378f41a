import asyncio
from datetime import date

import pytest

from research.search import connections, gate, probe
from research.search.types import Filters, SearchError, SearchRequest
from tests.doubles.search import Web
from tests.doubles.search_services import Item
from tests.doubles.server import Response

TIDES = SearchRequest(query="tides")
SUSPENDED = Response({"results": [], "unresponsive_engines": [["google", "Suspended: CAPTCHA"], ["mojeek", "timeout"]]})


async def failure(searcher):
    with pytest.raises(SearchError) as raised:
        await searcher.search(TIDES)
    return str(raised.value)


async def test_the_next_provider_answers_with_a_notice_and_later_ones_are_spared(world):
    world.serve("searxng").script = [SUSPENDED]
    world.serve("tavily", Item("Tides"))
    brave = world.serve("brave")
    results = await world.searcher("searxng", "tavily", "brave").search(TIDES)
    assert (len(results.hits), results.providers, brave.requests) == (1, ["tavily"], [])
    [notice] = results.notices
    assert "searxng failed, and only tavily answered" in notice
    assert "google: Suspended: CAPTCHA" in notice


async def test_an_empty_answer_goes_on_to_the_next_provider(world):
    world.serve("searxng")
    world.serve("tavily", Item("Tides"))
    results = await world.searcher("searxng", "tavily").search(TIDES)
    assert (len(results.hits), results.notices) == (1, [])


async def test_the_error_names_each_cause_and_setting(world):
    world.serve("searxng").script = [Response("Forbidden", 403)]
    world.serve("tavily")
    message = await failure(world.searcher("searxng", "tavily", "arxiv", tavily_api_key="wrong"))
    for part in ("search.formats", "tavily: It rejected the key. Check TAVILY_API_KEY", "arxiv: It could not be"):
        assert part in message


async def test_the_defaults_say_that_they_are_in_use_and_that_ddgs_may_be_blocked(world):
    world.serve("ddgs")
    world.serve("wikipedia", Item("Tide"))
    results = await world.searcher().search(SearchRequest(query="tides", filters=Filters(when="week")))
    defaults, contact, blocked, freshness = results.notices
    assert "RESEARCH_CONTACT" in contact
    assert "need no key" in defaults
    assert "may be blocking" in blocked
    assert "Freshness could not be applied: wikipedia" in freshness


async def test_without_a_network_searches_fail_without_queueing_and_offer_no_other_provider(world):
    searcher = world.searcher()
    [message] = set(await asyncio.gather(*(failure(searcher) for _ in range(6))))
    assert message.startswith("The network seems to be down")
    assert "RESEARCH_SEARCH" not in message
    assert world.turns == []


async def test_a_network_that_drops_packets_is_waited_for_once_for_each_provider(world, monkeypatch):
    attempts = []

    async def never_connects(url):
        attempts.append(url)
        await asyncio.Event().wait()

    monkeypatch.setattr(connections, "CONNECT_SECONDS", 0.02)
    monkeypatch.setattr(probe, "_host_accepts", never_connects)
    searcher = world.searcher()
    assert all("network" in message for message in await asyncio.gather(*(failure(searcher) for _ in range(6))))
    assert len(attempts) == 2


async def test_a_stopped_searxng_or_proxy_is_not_blamed_on_the_network(world):
    assert "SEARXNG_URL, and that SearXNG is running" in await failure(world.searcher("searxng"))
    world.point("tavily", "http://service.invalid")
    proxy = world.closed.replace("//", "//user:pa55word@")
    message = await failure(world.searcher("tavily", proxy=proxy))
    assert "the proxy in HTTPS_PROXY" in message
    assert "pa55word" not in message
    assert "must be an HTTP proxy" in await failure(world.searcher("tavily", proxy="socks5://127.0.0.1:1"))


async def test_searches_in_the_queue_give_up_when_the_key_proves_wrong(world):
    tavily, waits = world.serve("tavily"), [100, 100, 0.02]

    async def pace(name, interval):
        return waits.pop()

    world.pace = pace
    searcher = world.searcher("tavily", tavily_api_key="wrong")
    await asyncio.wait_for(asyncio.gather(*(failure(searcher) for _ in range(3))), 30)
    assert (len(tavily.requests), waits) == (1, [])


async def test_a_request_waits_for_its_turn(world):
    arxiv, world.wait = world.serve("arxiv"), 100
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(world.searcher("arxiv").search(TIDES), 0.1)
    assert arxiv.requests == []


async def test_a_hopeless_queue_is_not_joined_again(world):
    world.serve("arxiv")
    world.wait, searcher = 600, world.searcher("arxiv")
    for _ in range(2):
        assert "Too many searches are waiting" in await failure(searcher)
    assert world.turns == [("arxiv", 3)]


async def test_a_short_retry_after_is_honoured_with_a_notice(world, monkeypatch):
    waits = []

    async def wait(self, seconds):
        waits.append(seconds)

    monkeypatch.setattr(gate.Gate, "_wait", wait)
    world.serve("searxng", Item("Tides")).script = [Response("", 429, headers={"Retry-After": 4})]
    results = await world.searcher("searxng").search(TIDES)
    assert (waits, results.notices) == ([4], ["searxng was busy, so the search waited and asked again."])


@pytest.mark.parametrize("retry_after", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
async def test_a_long_retry_after_rests_the_provider(world, retry_after):
    tavily = world.serve("tavily")
    tavily.script = [Response("", 429, headers={"Retry-After": retry_after})]
    searcher = world.searcher("tavily")
    for _ in range(2):
        assert "rate limit" in await failure(searcher)
    assert len(tavily.requests) == 1


async def test_a_passing_failure_does_not_end_the_provider(world):
    world.serve("searxng", Item("Tides")).script = [SUSPENDED]
    searcher = world.searcher("searxng")
    await failure(searcher)
    assert (await searcher.search(TIDES)).hits


async def test_a_silent_provider_is_cut_off(world, monkeypatch):
    monkeypatch.setattr(gate, "ANSWER_SECONDS", 0.05)
    with Web(search_delay=5) as web:
        assert "did not answer within" in await failure(world.searcher("searxng", searxng_url=web.url))


async def test_papers_are_merged_with_the_web_and_a_failed_source_is_named(world):
    paper = "https://arxiv.org/abs/2601.00001"
    world.serve("tavily", Item("Blog", "https://example.org/"), Item("On tides", paper))
    world.serve("arxiv", Item("On tides", "http://arxiv.org/abs/2601.00001v2", "Abstract.", date(2026, 1, 2)))
    results = await world.searcher("tavily", "arxiv", "openalex").search(SearchRequest(query="tides", kind="papers"))
    first, second = results.hits
    assert (first.url, first.text, first.authors) == (paper, "Abstract.", ["First Author"])
    assert (second.title, results.providers) == ("Blog", ["arxiv", "tavily"])
    assert "openalex failed" in results.notices[0]


async def test_news_is_asked_for_beside_the_web(world):
    searxng = world.serve("searxng", Item("Tides"))
    searxng.script = [SUSPENDED]
    results = await world.searcher("searxng").search(SearchRequest(query="tides", kind="news"))
    assert {request.params.get("categories") for request in searxng.requests} >= {"news", "general"}
    assert results.hits
    assert "failed in part" in results.notices[0]


async def test_hits_lost_to_the_filters_are_not_passed_off_as_no_results(world):
    searxng = world.serve("searxng", Item("Tides"))
    request = SearchRequest(query="tides", filters=Filters(allow_domains=("a.org", "b.org")))
    results = await world.searcher("searxng").search(request)
    assert (results.hits, searxng.queries) == ([], ["tides site:a.org OR site:b.org"])
    assert "filters left out all" in results.notices[0]


async def test_a_query_without_words_is_not_sent(world):
    results = await world.searcher("searxng").search(SearchRequest(query=" !! ? "))
    assert results.notices == ["A query without words was not searched."]


async def test_an_image_outage_is_an_error(world):
    with pytest.raises(SearchError, match="SEARXNG_URL"):
        await world.searcher("searxng", "arxiv").images("tides", 3)


async def test_check_says_what_to_fix_for_each_provider(world):
    world.serve("searxng")
    world.serve("tavily")
    searcher = world.searcher("searxng", "tavily", "brave", "bing", tavily_api_key="wrong", brave_api_key="")
    report = dict(await searcher.check())
    assert report["searxng"] is None
    assert "Check TAVILY_API_KEY" in report["tavily"]
    assert "needs BRAVE_API_KEY" in report["brave"]
    assert "unknown provider" in report["bing"]
