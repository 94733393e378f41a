"""The base class of search providers. It is public: operators subclass it."""

from abc import ABC, abstractmethod

from research.search.types import Hit, ImageHit, Kind, SearchRequest, SearchSettings


class SearchProvider(ABC):
    """One search service, made once for each run. Hits are cleaned, filtered and de-duplicated by the caller."""

    kinds: tuple[Kind, ...] = ("web",)
    # Seconds between two requests, across all workers.
    interval: float = 0
    # Longer queries are shortened to this many characters.
    max_query: int = 400
    # Whether `search` honours `request.filters.when`.
    applies_freshness: bool = False

    def __init__(self, settings: SearchSettings) -> None:
        self.settings = settings

    @abstractmethod
    async def search(self, request: SearchRequest) -> list[Hit]:
        """Return hits, best first; `[]` only if the search worked and found nothing.

        Otherwise raise SearchError. Unless it is `retryable`, the provider is not asked again in this run.
        """

    async def images(self, query: str, limit: int) -> list[ImageHit]:
        """Override this if the service has an image search."""
        return []
