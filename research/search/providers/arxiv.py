"""arXiv's preprints, with their abstracts."""

import re
from datetime import timedelta
from xml.etree.ElementTree import Element

import httpx2
from defusedxml.ElementTree import fromstring

from research.messages import msg
from research.reading.types import Paper
from research.search import hits, queries
from research.search.failures import Busy
from research.search.filters import earliest
from research.search.service import Service
from research.search.types import Hit, SearchError, SearchRequest

ATOM = {"": "http://www.w3.org/2005/Atom"}
# Few abstracts have every word of a longer query, so that is left to arXiv's ranking.
MOST_REQUIRED_WORDS = 4
# Its throttle lasts for minutes, and does not say how many.
THROTTLE_SECONDS = 300


class Arxiv(Service):
    endpoint = "https://export.arxiv.org/api/query"
    kinds = ("papers",)
    interval = 3
    at_once = 1
    max_query = 300
    applies_freshness = True

    async def search(self, request: SearchRequest) -> list[Hit]:
        params = {"search_query": _expression(request), "max_results": min(request.limit, 50), "sortBy": "relevance"}
        feed = fromstring((await self.send("GET", self.endpoint, params=params)).content)
        if not feed.tag.endswith("}feed"):
            raise SearchError(msg("The reply was not a feed. Try again later."), retryable=True)
        return [_paper(entry) for entry in feed.iterfind("entry", ATOM)]

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        if response.status_code in (406, 429) and "Retry-After" not in response.headers:
            message = msg(
                "Its rate limit was reached (HTTP %(status)s). Try again in a few minutes.", status=response.status_code
            )
            return Busy(message, THROTTLE_SECONDS)
        return None


def _expression(request: SearchRequest) -> str:
    words = queries.telling_words(request.query)
    joint = " AND " if len(words) <= MOST_REQUIRED_WORDS else " OR "
    expression = joint.join(f"all:{word}" if word.isalnum() else f'all:"{word}"' for word in words)
    if not request.filters.when:
        return expression
    start, end = earliest(request.filters.when, request.today), request.today + timedelta(days=1)
    return f"({expression}) AND submittedDate:[{start:%Y%m%d}0000 TO {end:%Y%m%d}2359]"


def _paper(entry: Element) -> Hit:
    url, summary = entry.findtext("id", "", ATOM).strip(), entry.findtext("summary", "", ATOM)
    if "/api/errors" in url:
        raise SearchError(msg("It refused the search (%(cause)s).", cause=hits.plain(summary, 200)), retryable=True)
    # Without its version, as other providers give it.
    url = re.sub(r"v\d+$", "", url).replace("http://arxiv.org/", "https://arxiv.org/")
    published, number = hits.day(entry.findtext("published", "", ATOM)), url.partition("/abs/")[2]
    return Hit(
        url=url,
        title=entry.findtext("title", "", ATOM),
        published=published,
        authors=[name.text or "" for name in entry.iterfind("author/name", ATOM)],
        text=summary,
        # The preprint is what is read, even if a journal has published it since.
        paper=Paper(
            venue="arXiv", year=published.year if published else None, doi=number and f"10.48550/arXiv.{number}"
        ),
        full_texts=[
            link.get("href", "").replace("http://arxiv.org/", "https://arxiv.org/")
            for link in entry.iterfind("link[@title='pdf']", ATOM)
        ],
    )
