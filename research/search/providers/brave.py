"""The Brave Search API."""

from typing import Any

import httpx2

from research.messages import msg
from research.search import hits, queries
from research.search.failures import quota_spent, wrong_key
from research.search.service import Service
from research.search.types import Hit, ImageHit, SearchError, SearchRequest

MAX_WORDS = 50
# Brave refuses a code that is not on its own list, so other languages are left to the query's words.
LANGUAGES = {code: code for code in ("ar", "de", "en", "es", "fr", "hi", "it", "ko", "nl", "pl", "ru", "sv", "tr")}
LANGUAGES |= {"ja": "jp", "pt": "pt-br", "zh": "zh-hans"}
# Free keys allow one request a second. Replies tell us when a key allows more.
_intervals: dict[str, float] = {}


class Brave(Service):
    endpoint = "https://api.search.brave.com/res/v1"
    kinds = ("web", "news")
    applies_freshness = True

    @property
    def interval(self) -> float:  # type: ignore[override]
        return _intervals.get(self.settings.brave_api_key, 1.1)

    async def search(self, request: SearchRequest) -> list[Hit]:
        params = {}
        if language := LANGUAGES.get(queries.language(request)):
            params["search_lang"] = language
        if request.filters.when:
            params["freshness"] = "p" + request.filters.when[0]
        if request.kind == "news":
            section = await self._get("news", request, params)
        else:
            section = (await self._get("web", request, {**params, "text_decorations": "false"})).get("web") or {}
        results = section.get("results") or []
        return [hits.hit(r.get("url"), r.get("title"), r.get("description"), r.get("page_age")) for r in results]

    async def images(self, query: str, limit: int) -> list[ImageHit]:
        results = (await self._get("images", SearchRequest(query=query, limit=limit), {})).get("results") or []
        return [hits.image((r.get("properties") or {}).get("url"), r.get("url"), r.get("title")) for r in results]

    async def _get(self, index: str, request: SearchRequest, params: dict[str, str]) -> Any:
        key = self.settings.brave_api_key
        query = queries.for_web_engine(request, self.max_query, MAX_WORDS)
        response = await self.send(
            "GET",
            f"{self.endpoint}/{index}/search",
            {"X-Subscription-Token": key.strip(), "Accept": "application/json"},
            params={"q": query, "count": min(request.limit, 20), **params},
        )
        per_second = response.headers.get("X-RateLimit-Limit", "").partition(",")[0]
        if per_second.isdecimal() and int(per_second):
            _intervals[key] = 1.1 / int(per_second)
        reply = response.json()
        # With no hits the results are absent, so other fields must tell an empty answer from a failure.
        if "error" in reply or not reply.keys() & {"type", "query", "web", "results"}:
            raise self.refusal(response) or SearchError(
                msg("It answered with an error. Try again later."), retryable=True
            )
        return reply

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        if response.status_code == 401 or "SUBSCRIPTION_TOKEN_INVALID" in response.text:
            return wrong_key("BRAVE_API_KEY")
        if response.status_code == 402 or "QUOTA_LIMITED" in response.text:
            return quota_spent("BRAVE_API_KEY")
        if "OPTION_NOT_IN_PLAN" in response.text:
            return SearchError(msg("The plan of BRAVE_API_KEY does not include this kind of search."), retryable=True)
        return None
