import socket
from contextlib import ExitStack
from datetime import date

import pytest
from ddgs.engines import ENGINES

from research.flow.budget import Budget
from research.flow.journal import PassingJournal
from research.flow.options import DEPTHS, Options
from research.flow.run import Run
from research.flow.services import Services
from research.llm.types import ModelSettings
from research.reading.http.transport import close_connections
from research.reading.types import ReadingSettings
from research.search.providers import brave, catalogue
from research.search.providers.ddgs import Ddgs
from research.search.searcher import Searcher
from research.search.types import SEARCH_KEYS, Filters, SearchSettings
from tests.doubles import search_services as doubles

DOUBLES = {
    "ddgs": doubles.DuckDuckGo,
    "searxng": doubles.Searxng,
    "tavily": doubles.Tavily,
    "brave": doubles.Brave,
    "wikipedia": doubles.Wikipedia,
    "arxiv": doubles.Arxiv,
    "openalex": doubles.OpenAlex,
    "exa": doubles.Exa,
    "serper": doubles.Serper,
    "pubmed": doubles.PubMed,
    "semanticscholar": doubles.SemanticScholar,
}


class World:
    """Starts doubles and points the providers at them. A provider without one finds a closed port."""

    def __init__(self, monkeypatch, stack):
        self.monkeypatch, self.stack = monkeypatch, stack
        self.turns, self.wait = [], 0
        self.keys = dict.fromkeys(map(str.lower, SEARCH_KEYS), doubles.KEY)
        unused = stack.enter_context(socket.socket())
        unused.bind(("127.0.0.1", 0))
        self.closed = self.searxng_url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        monkeypatch.setattr(brave, "_intervals", {})
        monkeypatch.setattr(Ddgs, "hosts", lambda provider: [provider.endpoint])
        for name in DOUBLES:
            self.point(name, self.closed)

    def serve(self, name, *items):
        service = self.stack.enter_context(DOUBLES[name](items))
        self.point(name, service.url)
        return service

    def point(self, name, url):
        if name == "searxng":
            self.searxng_url = url
            return
        self.monkeypatch.setattr(catalogue.load(name, SearchSettings(**self.keys)), "endpoint", url)
        for category in ("text", "news", "images") if name == "ddgs" else ():
            engine = ENGINES[category]["duckduckgo"]
            self.monkeypatch.setitem(ENGINES, category, {"duckduckgo": engine})
            self.monkeypatch.setattr(engine, "search_url", url)
            self.monkeypatch.setattr(engine, "_get_vqd", lambda engine, query: "token", raising=False)

    def searcher(self, *names, **settings):
        return Searcher(SearchSettings(names, **{"searxng_url": self.searxng_url, **self.keys, **settings}), self.pace)

    async def pace(self, name, interval):
        self.turns.append((name, interval))
        return self.wait


@pytest.fixture
async def world(monkeypatch):
    with ExitStack() as stack:
        yield World(monkeypatch, stack)
        await close_connections()


@pytest.fixture
async def start(world):
    def run(*providers, **filters):
        reading = ReadingSettings(allow_private=("127.0.0.1", "localhost"))
        services = Services(ModelSettings(), SearchSettings(providers), reading, world.pace)
        options, budget = Options(filters=Filters(**filters)), Budget(DEPTHS["quick"].ceilings)
        return Run("tides", options, "en", date.today(), services, PassingJournal(lambda event: None), budget)

    yield run
    await close_connections()
