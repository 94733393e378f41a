"""Tavily's search API."""

from typing import Any

import httpx2

from research.search import hits
from research.search.addresses import clean_domain
from research.search.failures import quota_spent, wrong_key
from research.search.service import Service
from research.search.types import Hit, ImageHit, SearchError, SearchRequest


class Tavily(Service):
    endpoint = "https://api.tavily.com/search"
    kinds = ("web", "news")
    interval = 0.6
    applies_freshness = True

    async def search(self, request: SearchRequest) -> list[Hit]:
        filters = request.filters
        reply = await self._post(
            query=request.query,
            max_results=min(request.limit, 20),
            topic="news" if request.kind == "news" else "general",
            time_range=filters.when,
            # A cut list of allowed domains would hide the rest; our own filter handles a longer one.
            include_domains=len(filters.allow_domains) <= 300 and list(map(clean_domain, filters.allow_domains)),
            exclude_domains=list(map(clean_domain, filters.deny_domains[:150])),
        )
        return [
            hits.hit(r.get("url"), r.get("title"), r.get("content"), r.get("published_date")) for r in reply["results"]
        ]

    async def images(self, query: str, limit: int) -> list[ImageHit]:
        reply = await self._post(query=query, include_images=True, include_image_descriptions=True)
        found = [{"url": image} if isinstance(image, str) else image for image in reply["images"]]
        return [hits.image(image.get("url"), None, image.get("description")) for image in found]

    async def _post(self, **fields: object) -> Any:
        headers = {"Authorization": f"Bearer {self.settings.tavily_api_key.strip()}"}
        body = {name: value for name, value in fields.items() if value}
        return (await self.send("POST", self.endpoint, headers, json=body)).json()

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        if response.status_code in (401, 403):
            return wrong_key("TAVILY_API_KEY")
        if response.status_code in (432, 433):
            return quota_spent("TAVILY_API_KEY")
        return None
