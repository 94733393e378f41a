"""OpenAlex's index of scholarly works, with their abstracts."""

from typing import Any

import httpx2

from research.messages import msg
from research.reading.types import Paper
from research.search import hits, queries
from research.search.filters import earliest
from research.search.service import Service
from research.search.types import Hit, SearchError, SearchRequest

FIELDS = (
    "id,doi,title,publication_date,authorships,primary_location,abstract_inverted_index,best_oa_location,is_retracted"
)


class OpenAlex(Service):
    endpoint = "https://api.openalex.org/works"
    kinds = ("papers",)
    interval = 0.01
    applies_freshness = True

    async def search(self, request: SearchRequest) -> list[Hit]:
        words = " ".join(queries.keywords(request.query))
        params = {"search": words, "per_page": min(request.limit, 100), "select": FIELDS}
        if request.filters.when:
            params["filter"] = f"from_publication_date:{earliest(request.filters.when, request.today)}"
        if key := self.settings.openalex_api_key.strip():
            params["api_key"] = key
        return [_paper(work) for work in (await self.send("GET", self.endpoint, params=params)).json()["results"]]

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        if response.status_code in (401, 403):
            return SearchError(msg("It refused access. Check OPENALEX_API_KEY."))
        if response.status_code == 429 and response.headers.get("X-RateLimit-Remaining") == "0":
            return SearchError(
                msg("Today's quota is used up. Wait until midnight UTC, or set another OPENALEX_API_KEY.")
            )
        return None


def _paper(work: dict[str, Any]) -> Hit:
    index = work.get("abstract_inverted_index") or {}
    words = sorted((position, word) for word, positions in index.items() for position in positions)
    authors = (authorship.get("author") or {} for authorship in work.get("authorships") or [])
    place, published = work.get("primary_location") or {}, hits.day(work.get("publication_date"))
    venue = place.get("source") or {}
    return Hit(
        url=place.get("landing_page_url") or work.get("doi") or work["id"],
        title=hits.marked(work.get("title") or "", retracted=bool(work.get("is_retracted"))),
        published=published,
        authors=[author.get("display_name") or "" for author in authors],
        text=" ".join(word for _, word in words),
        paper=Paper(
            venue=venue.get("display_name") or "",
            kind=venue["type"] if venue.get("type") in ("journal", "conference") else "other",
            year=published.year if published else None,
            doi=work.get("doi") or "",
        ),
        full_texts=list(filter(None, [(work.get("best_oa_location") or {}).get("pdf_url")])),
    )
