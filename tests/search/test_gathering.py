"""A run's searches and pages, from the real providers and fetcher."""

from datetime import date

import pytest

from research.agents.common.plans import PlanStep
from research.agents.reporter import illustrator
from research.agents.researcher import gathering
from research.agents.researcher.files import given_sources
from research.flow.task import Earlier
from research.reading.types import Content
from research.search.types import Hit
from tests.doubles.search import Web
from tests.doubles.search_services import Item, Wikipedia
from tests.doubles.server import Response


@pytest.fixture
def sites(world):
    """`localhost` leads to 127.0.0.1, which are two domains to a filter."""
    first, second = (world.stack.enter_context(Web({"/": ("Tides", "Tides rise twice a day.")})) for _ in range(2))
    first.add("/go", Response(status=302, headers={"Location": second.url}))
    first.url = first.url.replace("127.0.0.1", "localhost")
    return first, second


@pytest.mark.parametrize("providers", [("ddgs",), ()])
async def test_dates_that_leave_nothing_are_widened_before_wikipedia_stands_in(world, start, providers):
    world.serve("ddgs", Item("Tides")).nothing_recent = True
    wikipedia = world.serve("wikipedia", Item("Tide"))
    step = PlanStep("1", "Tides", ["tides"], when="day")
    searched = await gathering.search(start(*providers), step, "tides")
    assert ([hit.title for hit in searched.hits], searched.error, wikipedia.requests) == (["Tides"], "", [])


@pytest.mark.parametrize(
    ("filters", "filtered", "moved"),
    [
        ({"deny_domains": ["127.0.0.1"]}, True, False),
        ({"deny_domains": ["127.0.0.1"]}, True, True),
        ({"allow_domains": ["localhost"]}, True, False),
        ({"deny_domains": ["127.0.0.1", "localhost"]}, False, False),
    ],
)
async def test_a_site_that_is_ruled_out_gets_no_request_through_a_redirect(start, sites, filters, filtered, moved):
    first, second = sites
    if moved:
        first.add("/robots.txt", first.raw["/go"])
    hit = Hit(url=first.address("/go"), title="")
    source = await gathering.read(start(**filters), hit, filtered=filtered)
    assert (source.status, second.requests) == ("skipped", [])
    assert first.requests
    assert (await gathering.read(start(), hit)).status == "read"


async def test_no_picture_is_fetched_from_a_denied_site(start, sites):
    first, second = sites
    for url in (first.address("/go"), second.url):
        assert "filters" in (await illustrator.fetch(start(deny_domains=["127.0.0.1"]), url)).problem
    assert second.requests == []


async def test_a_page_that_wants_a_contact_names_the_setting(start, sites):
    first, _ = sites
    first.add("/wiki", Wikipedia.no_contact)
    first.add("/other", Response("Forbidden", 403))
    reasons = [(await gathering.read(start(), Hit(url=first.address(p), title=""))).reason for p in ("wiki", "other")]
    assert ["RESEARCH_CONTACT" in reason for reason in reasons] == [True, False]
    assert first.requests[-1].headers["user-agent"] == "Deertrail/1.0"


@pytest.mark.parametrize(
    ("filters", "kept"),
    [
        ({}, "abc"),
        ({"deny_domains": ["a.org"]}, "bc"),
        ({"deny_domains": ["org"]}, ""),
        ({"allow_domains": ["b.org"]}, "bc"),
        ({"exclude": ["tides"]}, "c"),
        ({"when": "week"}, "c"),
    ],
)
async def test_pages_from_an_earlier_report_meet_the_follow_ups_filters(start, filters, kept):
    run, content = start(**filters), Content(title="", text="Tides rise.", published=date(2020, 1, 1))
    pages = [gathering.unread(run, Hit(url=f"https://{name}.org/", title=name)) for name in "abc"]
    pages = [page.model_copy(update={"content": content}) for page in pages]
    run.earlier = Earlier(question="What does https://c.org say?", sources=pages)
    assert "".join(source.title for source in await given_sources(run)) == kept
    assert len(run.sources) == 3
