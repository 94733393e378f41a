"""Wikipedia's full-text search, in the request's language."""

from urllib.parse import quote

import httpx2

from research.messages import msg
from research.reading.http.agent import ASK_FOR_CONTACT
from research.search import hits, queries
from research.search.service import Service
from research.search.types import Hit, SearchError, SearchRequest, SearchSettings


class Wikipedia(Service):
    endpoint = "https://en.wikipedia.org"
    max_query = 300
    at_once = 3

    def __init__(self, settings: SearchSettings) -> None:
        super().__init__(settings)
        # 200 requests a minute for those who give a contact, 10 for the rest.
        self.interval = 0.3 if settings.contact else 6

    async def search(self, request: SearchRequest) -> list[Hit]:
        site = self.endpoint.replace("//en.", f"//{queries.language(request)}.")
        params = {
            "action": "query",
            "list": "search",
            "format": "json",
            "srsearch": " ".join(queries.keywords(request.query))[: self.max_query],
            "srlimit": min(request.limit, 50),
        }
        reply = (await self.send("GET", f"{site}/w/api.php", params=params, follow_redirects=True)).json()
        if "error" in reply:
            raise SearchError(
                msg("It refused the search (%(cause)s).", cause=hits.plain(reply["error"]["code"], 100)), retryable=True
            )
        # A page's timestamp is that of its last edit, which says nothing of how fresh its facts are.
        return [
            hits.hit(f"{site}/wiki/{_slug(page['title'])}", page["title"], page.get("snippet"))
            for page in reply["query"]["search"]
        ]

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        if response.status_code == 403:
            return SearchError(msg("It refused access (HTTP 403). %(advice)s", advice=ASK_FOR_CONTACT))
        return None


def _slug(title: str) -> str:
    """Spelt as MediaWiki does, so that other providers' hits for the page have the same address."""
    return quote(title.replace(" ", "_"), safe=";@$!*(),/~:")
