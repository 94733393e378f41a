"""What holds for every built-in provider."""

import logging
from datetime import date, timedelta
from itertools import product
from urllib.parse import quote

import pytest

from research.search import service as service_module
from research.search.providers.catalogue import PROVIDERS
from research.search.types import Filters, SearchError, SearchRequest
from tests.doubles.search_services import KEY, Item
from tests.doubles.server import Response

TIDES = SearchRequest(query="tides")


def every(*but):
    return pytest.mark.parametrize("name", [name for name in PROVIDERS if name not in but])


@every()
async def test_hits_are_plain_canonical_and_unique(world, name):
    service = world.serve(
        name,
        Item("Tides & 潮汐", "https://Example.org:443/tides?utm_source=x#top", "A tide\x7f is\n a tide: 1 < 2"),
        Item("Tides & 潮汐", "https://example.org/tides", "A tide is a tide: 1 < 2"),
    )
    results = await world.searcher(name).search(TIDES)
    wiki = f"{service.url}/wiki/Tides_%26_%E6%BD%AE%E6%B1%90"
    own = {"wikipedia": wiki, "pubmed": "https://pubmed.ncbi.nlm.nih.gov/2/"}
    assert [(hit.url, hit.title, hit.snippet) for hit in results.hits] == [
        (own.get(name, "https://example.org/tides"), "Tides & 潮汐", "A tide is a tide: 1 < 2")
    ]
    assert (results.providers, results.notices) == ([name], [])


@every("wikipedia", "pubmed")
async def test_only_web_addresses_are_hits(world, name):
    world.serve(name, *(Item("Tides", url) for url in ["javascript:x()", "file:///a", "http://", "http://a.org/"]))
    assert [hit.url for hit in (await world.searcher(name).search(TIDES)).hits] == ["http://a.org/"]


@every()
async def test_limit_holds_and_may_exceed_the_services_own(world, name):
    world.serve(name, *(Item(f"Tides {n}", f"https://example.org/{n}") for n in range(5)))
    searcher = world.searcher(name)
    assert len((await searcher.search(SearchRequest(query="tides", limit=2))).hits) == 2
    assert len((await searcher.search(SearchRequest(query="tides", limit=500))).hits) == 5


@every("ddgs")
async def test_finding_nothing_is_no_error(world, name):
    world.serve(name)
    results = await world.searcher(name).search(TIDES)
    assert (results.hits, results.providers) == ([], [name])


@every()
@pytest.mark.parametrize("reply", [Response("Down", 503), Response("<html>Log in</html>"), Response({"error": {}})])
async def test_an_outage_is_never_no_results(world, name, reply, monkeypatch):
    monkeypatch.setattr(service_module, "retry_after", lambda response, default: 0)
    world.serve(name).script = [reply] * 3
    with pytest.raises(SearchError, match=name) as raised:
        await world.searcher(name).search(TIDES)
    assert raised.value.retryable


@every()
async def test_odd_and_long_queries_are_accepted(world, name):
    service = world.serve(name, Item("Tides"))
    searcher = world.searcher(name)
    for query in ["x" * 401, "a b " * 2500, "潮汐" * 500, '!!g :fr <3 tides" OR (ti:x \x00\ud800']:
        request = SearchRequest.model_construct(query=query, language="zh-Hans", filters=Filters(include=("lunar",)))
        assert (await searcher.search(request)).hits
        assert "lunar" in service.queries[-1]
    assert not set(service.queries[-1]) & set("\x00" if name in ("tavily", "exa") else "!<\x00")


@every("wikipedia", "pubmed")
async def test_filters_hold_where_the_service_ignores_them(world, name):
    world.serve(
        name,
        Item("Tides", "https://other.org/"),
        Item("Tides", "https://ads.example.org/"),
        Item("Tides SPONSORED", "https://example.org/paid"),
        Item("Tides", "https://www.example.org/kept"),
    )
    filters = Filters(allow_domains=("example.org",), deny_domains=("ads.example.org",), exclude=("sponsored",))
    results = await world.searcher(name).search(SearchRequest(query="tides", limit=1, filters=filters))
    assert [hit.url for hit in results.hits] == ["https://www.example.org/kept"]


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("ddgs", "'df': 'w'"),
        ("searxng", "'time_range': 'week'"),
        ("tavily", '"time_range":"week"'),
        ("brave", "'freshness': 'pw'"),
        ("arxiv", "submittedDate:[{:%Y%m%d}0000 TO"),
        ("openalex", "from_publication_date:{}"),
        ("exa", '"startPublishedDate":"{}T'),
        ("serper", '"tbs":"qdr:w"'),
        ("pubmed", "'mindate': '{:%Y/%m/%d}'"),
        ("semanticscholar", "'publicationDateOrYear': '{}:'"),
    ],
)
async def test_freshness_is_asked_for_and_old_hits_are_dropped(world, name, sent):
    today = date.today()
    dates = {"new": today, "old": today - timedelta(days=30), "undated": None}
    service = world.serve(
        name, *(Item(f"Tides {k}", f"https://example.org/{k}", published=d) for k, d in dates.items())
    )
    request = SearchRequest(query="tides", kind="news", filters=Filters(when="week"))
    if name == "ddgs":  # Only its news search gives dates.
        assert (await world.searcher(name).search(request)).hits[0].published == today
    else:
        hits = (await world.searcher(name).search(request)).hits
        assert [(hit.title, hit.published) for hit in hits] == [("Tides new", today), ("Tides undated", None)]
    assert sent.format(today - timedelta(days=7)) in str(service.requests)


@every("ddgs")
async def test_a_rate_limit_is_waited_out(world, name):
    service = world.serve(name, Item("Tides"))
    service.script = [Response("Slow down", 429, headers={"Retry-After": 0})]
    assert (await world.searcher(name).search(TIDES)).hits
    assert [turn[0] for turn in world.turns] == ([] if name == "searxng" else [name, name])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *product(["tavily", "brave", "openalex", "exa", "serper"], ["key", "quota"]),
        *product(["pubmed", "semanticscholar"], ["key"]),
    ],
)
async def test_a_final_failure_names_the_setting_and_is_not_repeated(world, name, cause):
    service = world.serve(name)
    service.script = [service.spent] if cause == "quota" else []
    field = {"pubmed": "ncbi", "semanticscholar": "semantic_scholar"}.get(name, name) + "_api_key"
    searcher = world.searcher(name, **{field: "wrong"})
    for _ in range(2):
        with pytest.raises(SearchError, match=field.upper()) as raised:
            await searcher.search(TIDES)
        assert not raised.value.retryable
        assert ("quota" in str(raised.value)) == (cause == "quota")
    assert len(service.requests) == 1


@every()
async def test_keys_reach_no_message_and_no_log(world, name, caplog):
    caplog.set_level(logging.DEBUG)
    world.serve(name).script = [Response({"message": f"Bad: {KEY} in ?api_key={quote(KEY, safe='')}"}, 400)]
    with pytest.raises(SearchError) as raised:
        await world.searcher(name).search(TIDES)
    assert "s3cret" not in str(raised.value) + caplog.text


@every()
async def test_image_search(world, name):
    service = world.serve(name, Item("Tides"), Item("Tides"), Item("Tides", "data:x"))
    images = await world.searcher(name).images("tides", 5)
    if name in ("wikipedia", "arxiv", "openalex", "exa", "pubmed", "semanticscholar"):
        assert (images, service.requests) == ([], [])
    else:
        page = "https://example.org/tides" + (".jpg" if name == "tavily" else "")
        assert [(i.url, i.page_url, i.title) for i in images] == [("https://example.org/tides.jpg", page, "Tides")]


@every()
async def test_remote_services_are_reached_through_the_proxy_and_local_ones_are_not(world, name):
    service = world.serve(name, Item("Tides"))
    assert (await world.searcher(name, proxy=world.closed).search(TIDES)).hits
    world.point(name, "http://service.invalid")
    assert (await world.searcher(name, proxy=service.url).search(TIDES)).hits
    assert service.requests[-1].headers["host"] == "service.invalid"
