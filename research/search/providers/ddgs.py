"""Public search engines' result pages, read by the ddgs package. Needs no key."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ddgs import DDGS
from ddgs.exceptions import DDGSException, TimeoutException

from research.messages import msg
from research.search import hits, queries
from research.search.service import Service
from research.search.types import Hit, ImageHit, SearchError, SearchRequest

# Not "auto": that puts two encyclopaedias first, one of them written by a model, and both ignore dates. So does Mojeek.
DATED_ENGINES = "duckduckgo,brave,yahoo,startpage"
ENGINES = DATED_ENGINES + ",mojeek"
# Not Bing: ddgs takes any number in its dates for days, so "5 hours ago" becomes five days and "1 year" yesterday.
NEWS_ENGINES = "duckduckgo,yahoo"
COUNTRIES = {"en": "us", "zh": "cn", "ja": "jp", "ko": "kr", "pt": "br", "sv": "se", "da": "dk", "cs": "cz", "uk": "ua"}
SAME_AS_COUNTRY = {"bg", "de", "es", "fi", "fr", "hr", "hu", "id", "it", "nl", "no", "pl", "ro", "ru", "th", "tr"}

# Calls block for seconds, and must not use up the loop's own threads, which resolve host names.
_threads = ThreadPoolExecutor(max_workers=16, thread_name_prefix="ddgs")
# At INFO these log addresses with users' queries, and errors that may name the proxy.
for _name in ("ddgs", "primp"):
    logging.getLogger(_name).setLevel(logging.WARNING)


class Ddgs(Service):
    endpoint = "https://html.duckduckgo.com"
    kinds = ("web", "news")
    # The engines state no limit, but block bursts.
    interval = 1
    applies_freshness = True

    def hosts(self) -> list[str]:
        return [self.endpoint, "https://search.yahoo.com", "https://www.mojeek.com"]

    async def search(self, request: SearchRequest) -> list[Hit]:
        when = request.filters.when
        options = {"region": _region(queries.language(request)), "timelimit": when and when[0]}
        if request.kind == "news":
            results = await self._call("news", request, backend=NEWS_ENGINES, **options)
        else:
            results = await self._call("text", request, backend=DATED_ENGINES if when else ENGINES, **options)
        return [hits.hit(r.get("href") or r.get("url"), r.get("title"), r.get("body"), r.get("date")) for r in results]

    async def images(self, query: str, limit: int) -> list[ImageHit]:
        results = await self._call("images", SearchRequest(query=query, limit=limit))
        return [hits.image(r.get("image"), r.get("url"), r.get("title")) for r in results]

    async def _call(self, method: str, request: SearchRequest, **options: str | None) -> list[dict[str, Any]]:
        query = queries.for_web_engine(request, self.max_query)

        def call() -> list[dict[str, Any]]:
            search = getattr(DDGS(proxy=self.proxy or None, timeout=5), method)
            return list(search(query, max_results=request.limit, **options))

        try:
            return await asyncio.get_running_loop().run_in_executor(_threads, call)
        except TimeoutException:
            cause = msg("The search engines did not answer in time.")
        except DDGSException:
            cause = msg(
                "The search engines returned nothing: either no page matches, or they may be blocking this machine."
            )
        await self.reach()
        raise SearchError(
            msg("%(cause)s Try later, or set RESEARCH_SEARCH to another provider.", cause=cause), retryable=True
        )


def _region(language: str) -> str:
    country = language if language in SAME_AS_COUNTRY else COUNTRIES.get(language)
    return f"{country}-{language}" if country else "wt-wt"
