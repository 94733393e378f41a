"""SearXNG: the operator's own metasearch engine."""

from typing import Any

import httpx2

from research.messages import msg
from research.search import hits, queries
from research.search.failures import PartlySilent, Unreachable
from research.search.service import Service
from research.search.types import Hit, ImageHit, SearchError, SearchRequest, SearchSettings

CATEGORIES = {"web": "general", "news": "news", "papers": "science"}


class Searxng(Service):
    kinds = ("web", "news", "papers")
    applies_freshness = True

    def __init__(self, settings: SearchSettings) -> None:
        super().__init__(settings)
        url = httpx2.URL(settings.searxng_url.strip())
        self.endpoint = str(url.copy_with(path=url.path.rstrip("/").removesuffix("/search") + "/search", query=None))
        # Such as the tokens of private engines.
        self.params = dict(url.params)

    async def search(self, request: SearchRequest) -> list[Hit]:
        params = {"categories": CATEGORIES[request.kind], "language": queries.language(request)}
        # With a range, SearXNG skips arXiv, PubMed and Semantic Scholar. Papers are dated, so our own filter serves.
        if request.filters.when and request.kind != "papers":
            params["time_range"] = request.filters.when
        results = await self._results(request, params)
        return [hits.hit(r.get("url"), r.get("title"), r.get("content"), r.get("publishedDate")) for r in results]

    async def images(self, query: str, limit: int) -> list[ImageHit]:
        results = await self._results(SearchRequest(query=query), {"categories": "images", "safesearch": "1"})
        return [hits.image(r.get("img_src"), r.get("url"), r.get("title")) for r in results]

    async def _results(self, request: SearchRequest, params: dict[str, str]) -> list[dict[str, Any]]:
        params = {**self.params, **params, "q": queries.for_web_engine(request, self.max_query), "format": "json"}
        response = await self.send("GET", self.endpoint, params=params, follow_redirects=True)
        try:
            reply = response.json()
            results = list(reply["results"])
        except (ValueError, LookupError, TypeError):
            raise SearchError(msg("The reply was not SearXNG's JSON. Check SEARXNG_URL."), retryable=True) from None
        if not results and (silent := reply.get("unresponsive_engines")):
            causes = hits.plain("; ".join(f"{engine}: {cause}" for engine, cause, *_ in silent), 300)
            if await self._engines_asked(params) - {engine for engine, *_ in silent}:
                raise PartlySilent(
                    msg("It found nothing, but some of its engines did not answer (%(cause)s).", cause=causes),
                    retryable=True,
                )
            message = msg(
                "Its engines did not answer (%(cause)s). Try later, or enable others at SEARXNG_URL.", cause=causes
            )
            raise SearchError(message, retryable=True)
        return results

    async def _engines_asked(self, params: dict[str, str]) -> set[str]:
        """A reply names only the engines that failed. Empty if the server does not say which others it has."""
        address = self.endpoint.removesuffix("search") + "config"
        try:
            engines = (await self.send("GET", address, params=self.params, follow_redirects=True)).json()["engines"]
            return {
                engine["name"]
                for engine in engines
                if engine["enabled"]
                and params["categories"] in engine["categories"]
                and (engine["time_range_support"] or "time_range" not in params)
            }
        except (SearchError, ValueError, LookupError, TypeError):
            return set()

    def unreachable(self) -> Unreachable:
        return Unreachable(
            msg("SEARXNG_URL and HTTPS_PROXY") if self.proxy else msg("SEARXNG_URL, and that SearXNG is running")
        )

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        match response.status_code:
            case 401:
                return SearchError(msg("It wants a login (HTTP 401). Put user:password@ in SEARXNG_URL."))
            case 403:
                return SearchError(
                    msg("It refuses JSON (HTTP 403). Add json to search.formats in the settings.yml of SEARXNG_URL.")
                )
            case 404:
                return SearchError(msg("There is no search at that address (HTTP 404). Check SEARXNG_URL."))
            case 429 if "Retry-After" not in response.headers:
                message = msg(
                    "Its limiter refused the search (HTTP 429). Set server.limiter to false in its settings.yml."
                )
                return SearchError(message, retryable=True)
        return None
