"""Exa's search API."""

import httpx2

from research.search import hits
from research.search.addresses import clean_domain
from research.search.failures import quota_spent, wrong_key
from research.search.filters import earliest
from research.search.service import Service
from research.search.types import Hit, SearchError, SearchRequest

CATEGORIES = {"news": "news", "papers": "publication"}
# Each further result costs extra.
MOST_RESULTS = 10


class Exa(Service):
    endpoint = "https://api.exa.ai/search"
    kinds = ("web", "news", "papers")
    interval = 0.2
    applies_freshness = True

    async def search(self, request: SearchRequest) -> list[Hit]:
        filters = request.filters
        # Bare endings such as "gov" are left to our own filter, and so are denials among the allowed.
        allowed, denied = (list(map(clean_domain, names)) for names in (filters.allow_domains, filters.deny_domains))
        fields = {
            "query": request.query,
            "numResults": min(request.limit, MOST_RESULTS),
            "category": CATEGORIES.get(request.kind),
            "startPublishedDate": filters.when and f"{earliest(filters.when, request.today)}T00:00:00.000Z",
            "includeDomains": all("." in name for name in allowed) and allowed,
            "excludeDomains": not allowed and [name for name in denied if "." in name],
            "contents": {"highlights": True},
        }
        headers = {"x-api-key": self.settings.exa_api_key.strip()}
        body = {name: value for name, value in fields.items() if value}
        return [
            hits.hit(r.get("url"), r.get("title"), " … ".join(r.get("highlights") or []), r.get("publishedDate"))
            for r in (await self.send("POST", self.endpoint, headers, json=body)).json()["results"]
        ]

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        if response.status_code == 401:
            return wrong_key("EXA_API_KEY")
        return quota_spent("EXA_API_KEY") if response.status_code == 402 else None
