"""What goes into a search and what comes out. Cheap to import."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, fields
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from research.errors import ResearchError
from research.messages import Wording
from research.reading.types import Paper

Freshness = Literal["day", "week", "month", "year"]
Kind = Literal["web", "news", "papers"]

# Reserves the next turn at a named service whose requests must be this many seconds apart; returns seconds to wait.
Pacer = Callable[[str, float], Awaitable[float]]


@dataclass(frozen=True)
class SearchSettings:
    # Empty means the default providers, which need no key.
    providers: tuple[str, ...] = ()
    searxng_url: str = field(default="", repr=False)
    tavily_api_key: str = field(default="", repr=False)
    brave_api_key: str = field(default="", repr=False)
    openalex_api_key: str = field(default="", repr=False)
    exa_api_key: str = field(default="", repr=False)
    serper_api_key: str = field(default="", repr=False)
    ncbi_api_key: str = field(default="", repr=False)
    semantic_scholar_api_key: str = field(default="", repr=False)
    # The operator's address, which Wikipedia asks for.
    contact: str = ""
    proxy: str = field(default="", repr=False)
    no_proxy: str = ""


# As the settings are named.
SEARCH_KEYS = tuple(one.name.upper() for one in fields(SearchSettings) if one.name.endswith("_api_key"))


class Filters(BaseModel, frozen=True):
    when: Freshness | None = None
    allow_domains: tuple[str, ...] = ()
    deny_domains: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class SearchRequest(BaseModel, frozen=True):
    query: str
    limit: int = 8
    language: str = "en"
    kind: Kind = "web"
    filters: Filters = Filters()
    # The user's date, from which `filters.when` counts back. This and the next are no part of a search's key.
    today: date = Field(default_factory=date.today, exclude=True)
    # If this finds nothing, it will be asked again with wider dates.
    will_widen: bool = Field(default=False, exclude=True)


class Hit(BaseModel):
    url: str
    title: str
    snippet: str = ""
    published: date | None = None
    authors: list[str] = []
    # An abstract that the service itself returned, and that can be read in place of the page.
    text: str = ""
    paper: Paper | None = None
    # Addresses of open copies of the whole paper, the best first.
    full_texts: list[str] = []


class Results(BaseModel):
    hits: list[Hit]
    providers: list[str]
    notices: list[Wording] = []


class SearchError(ResearchError):
    """No provider could answer. Never raised for a search that worked and found nothing."""


class ImageHit(BaseModel):
    url: str
    # The page that shows the image; the image's own address where the service does not say.
    page_url: str
    title: str = ""
