"""Google's results, through Serper."""

from contextlib import suppress
from datetime import date, datetime
from typing import Any

import httpx2

from research.search import hits, queries
from research.search.failures import quota_spent, wrong_key
from research.search.service import Service
from research.search.types import Hit, ImageHit, SearchError, SearchRequest

# More cost double, and are refused to a free account. Google reads no more than so many words.
MOST_RESULTS, MAX_WORDS = 10, 32


class OperatorsRefused(SearchError):
    """A free account may not use such patterns as `site:`."""


class Serper(Service):
    endpoint = "https://google.serper.dev"
    kinds = ("web", "news")
    interval = 0.2
    applies_freshness = True

    async def search(self, request: SearchRequest) -> list[Hit]:
        try:
            return await self._search(request, queries.for_web_engine(request, self.max_query, MAX_WORDS))
        except OperatorsRefused:
            return await self._search(request, " ".join(queries.keywords(request.query)))

    async def _search(self, request: SearchRequest, query: str) -> list[Hit]:
        language = queries.language(request)
        fields = {"q": query, "num": min(request.limit, MOST_RESULTS), "hl": "zh-cn" if language == "zh" else language}
        if request.filters.when:
            fields["tbs"] = f"qdr:{request.filters.when[0]}"
        found = await (
            self._post("news", "news", fields) if request.kind == "news" else self._post("search", "organic", fields)
        )
        return [hits.hit(r.get("link"), r.get("title"), r.get("snippet"), _day(r.get("date"))) for r in found]

    async def images(self, query: str, limit: int) -> list[ImageHit]:
        found = await self._post("images", "images", {"q": " ".join(queries.keywords(query))})
        return [hits.image(r.get("imageUrl"), r.get("link"), r.get("title")) for r in found]

    async def _post(self, index: str, section: str, fields: dict[str, Any]) -> Any:
        headers = {"X-API-KEY": self.settings.serper_api_key.strip()}
        reply = (await self.send("POST", f"{self.endpoint}/{index}", headers, json=fields)).json()
        # An answer repeats what was asked, even if it has no results.
        return reply.get(section, []) if "searchParameters" in reply else reply[section]

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        if response.status_code in (401, 403):
            return wrong_key("SERPER_API_KEY")
        if "Not enough credits" in response.text:
            return quota_spent("SERPER_API_KEY")
        if "Query pattern not allowed" in response.text:
            return OperatorsRefused(str(self._failure(response)), retryable=True)
        return None


def _day(shown: object) -> date | None:
    """The likes of “3 weeks ago” name no day, so that is left to the page."""
    with suppress(ValueError):
        return datetime.strptime(str(shown), "%b %d, %Y").date()
    return None
