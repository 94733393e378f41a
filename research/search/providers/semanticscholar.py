"""Semantic Scholar's index of papers, with their abstracts and open copies."""

from typing import Any

import httpx2

from research.reading.types import Paper
from research.search import hits, pmc, queries
from research.search.failures import wrong_key
from research.search.filters import earliest
from research.search.service import Service
from research.search.types import Hit, SearchError, SearchRequest

FIELDS = "url,title,abstract,year,publicationDate,authors,venue,publicationVenue,externalIds,openAccessPdf"


class SemanticScholar(Service):
    endpoint = "https://api.semanticscholar.org/graph/v1/paper/search"
    kinds = ("papers",)
    interval = 1.1
    max_query = 300
    applies_freshness = True

    async def search(self, request: SearchRequest) -> list[Hit]:
        # A word with a hyphen matches nothing.
        words = " ".join(queries.keywords(request.query)).replace("-", " ")
        params = {"query": words, "limit": min(request.limit, 100), "fields": FIELDS}
        if request.filters.when:
            params["publicationDateOrYear"] = f"{earliest(request.filters.when, request.today)}:"
        key = self.settings.semantic_scholar_api_key.strip()
        reply = (await self.send("GET", self.endpoint, {"x-api-key": key} if key else {}, params=params)).json()
        return [_paper(found) for found in reply["data"]] if reply["total"] else []

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        return wrong_key("SEMANTIC_SCHOLAR_API_KEY") if response.status_code in (401, 403) else None


def _paper(found: dict[str, Any]) -> Hit:
    ids, venue = found.get("externalIds") or {}, found.get("publicationVenue") or {}
    copies = [
        ids.get("PubMedCentral") and pmc.address(ids["PubMedCentral"]),
        (found.get("openAccessPdf") or {}).get("url"),
        ids.get("ArXiv") and f"https://arxiv.org/pdf/{ids['ArXiv']}",
    ]
    return Hit(
        # Its own page has nothing more to read, where a publisher withholds the abstract from it.
        url=f"https://doi.org/{ids['DOI']}" if ids.get("DOI") and not found.get("abstract") else found.get("url") or "",
        title=found.get("title") or "",
        published=hits.day(found.get("publicationDate")),
        authors=[author.get("name") or "" for author in found.get("authors") or []],
        text=found.get("abstract") or "",
        paper=Paper(
            venue=venue.get("name") or found.get("venue") or "",
            kind=venue["type"] if venue.get("type") in ("journal", "conference") else "other",
            year=found.get("year"),
            doi=ids.get("DOI") or "",
        ),
        full_texts=list(filter(None, copies)),
    )
