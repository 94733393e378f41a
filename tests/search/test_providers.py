import re
import sys
from pathlib import Path

import pytest

from research.errors import SettingsError
from research.search.providers.catalogue import PROVIDERS, available, check_settings, provider_names
from research.search.types import SearchRequest, SearchSettings
from tests.doubles.search_services import Item

MODULE = """
from research.search.provider import SearchProvider
from research.search.types import Hit

class Wiki(SearchProvider):
    interval = 2
    max_query = 10

    async def search(self, request):
        return [Hit(url="https://Wiki.example.org/a#b", title=f"<b>{request.query}</b>")]

class Broken(SearchProvider):
    async def search(self, request):
        raise RuntimeError(request.query)

class Blocking(SearchProvider):
    def search(self, request):
        return []
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (tmp_path / "our_search.py").write_text(MODULE)
    (info := tmp_path / "our_search-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: our-search\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[deertrail.search]\nintranet = our_search:Wiki\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("our_search", None)


def test_names_are_read_as_people_type_them():
    assert provider_names(SearchSettings()) == ("ddgs", "wikipedia")
    assert provider_names(SearchSettings((" SearXNG", "", "searxng", "a.b:Class"))) == ("searxng", "a.b:Class")


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (SearchSettings(("bing",)), "unknown provider, 'bing'. Use ddgs, .*intranet"),
        (SearchSettings(("tavily",)), "needs TAVILY_API_KEY"),
        (SearchSettings(("brave",), brave_api_key="“key”"), "BRAVE_API_KEY has characters"),
        (SearchSettings(("searxng",)), "needs SEARXNG_URL"),
        (SearchSettings(("searxng",), searxng_url="localhost:8888"), "SEARXNG_URL must be an http"),
        (SearchSettings(("no_such_module:X",)), "No module named 'no_such_module'"),
        (SearchSettings(("our_search:Hit",)), "must be a subclass"),
        (SearchSettings(("our_search:Blocking",)), "async def search"),
    ],
)
def test_wrong_settings_are_refused_by_name(settings, message):
    with pytest.raises(SettingsError, match=message):
        check_settings(settings)


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("name", ["intranet", "our_search:Wiki"])
async def test_an_operators_provider_is_paced_fitted_and_cleaned_like_ours(world, name):
    check_settings(SearchSettings((name,)))
    results = await world.searcher(name).search(SearchRequest(query="tides and their causes"))
    assert [(hit.url, hit.title) for hit in results.hits] == [("https://wiki.example.org/a", "tides and")]
    assert world.turns == [(name, 2)]
    assert available() == [*PROVIDERS, "intranet"]


@pytest.mark.usefixtures("installed")
async def test_a_provider_that_crashes_falls_back_and_its_exception_text_stays_private(world, caplog):
    caplog.set_level("INFO")
    world.serve("searxng", Item("Tides"))
    results = await world.searcher("our_search:Broken", "searxng").search(SearchRequest(query="t0ken"))
    assert "RuntimeError" in results.notices[0]
    assert "our_search.py" in caplog.text
    assert "t0ken" not in results.notices[0] + caplog.text


def test_the_manual_lists_every_provider():
    manual = (Path(__file__).parents[2] / "docs/search.md").read_text(encoding="utf-8")
    assert set(PROVIDERS) <= set(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE))
