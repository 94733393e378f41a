"""Reading a paper that a search found: its open full text where there is one, or else its abstract."""

import asyncio
from contextlib import suppress

from research.flow.run import Run
from research.messages import msg
from research.reading.isolation import parse_safely
from research.reading.pages import read_page
from research.reading.types import Content, Unreadable
from research.search import pmc
from research.search.filters import Sites, fold
from research.search.queries import telling_words
from research.search.types import Hit, SearchError

FULL_TEXT_SECONDS = 30
# A shorter text is a landing page, whatever its link promised.
SHORTEST_FULL_TEXT = 3000


async def read_hit(run: Run, hit: Hit, sites: Sites) -> tuple[str, Content]:
    """The address of what was read, and what it holds. What an index says of a paper beats what its file does."""
    whole = await full_text(run, hit, sites)
    if whole:
        url, content = whole
    elif hit.text:
        url, content = hit.url, Content(title=hit.title, text=hit.text)
    else:
        url, content = await read_page(run.services.fetcher, hit.url, sites)
    if hit.paper:
        content.paper = hit.paper.model_copy(update={"abstract_only": bool(hit.text and not whole)})
        content.title, content.authors = hit.title, hit.authors or content.authors
        # A PDF's date is often that of its download.
        content.published = hit.published or (None if whole else content.published)
    content.published, content.authors = content.published or hit.published, content.authors or hit.authors
    return url, content


async def full_text(run: Run, hit: Hit, sites: Sites) -> tuple[str, Content] | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(FULL_TEXT_SECONDS):
            for address in filter(sites, hit.full_texts):
                try:
                    return await read_copy(run, hit, address, sites)
                except (Unreadable, SearchError) as error:
                    run.progress.log(msg("%(name)s: %(cause)s", name=address, cause=error))
    return None


async def read_copy(run: Run, hit: Hit, address: str, sites: Sites) -> tuple[str, Content]:
    if number := pmc.number_in(address):
        if not (page := await run.services.searcher.pmc_article(number)):
            raise Unreadable(msg("Its publisher does not give the full text to programs."))
        content = await parse_safely("html", page, name=hit.title, charset="utf-8")
        return address, content.model_copy(update={"tables": []})
    url, content = await read_page(run.services.fetcher, address, sites)
    words, start = telling_words(fold(hit.title)), fold(f"{content.title} {content.text[:10_000]}")
    is_long = len(content.text) >= max(SHORTEST_FULL_TEXT, 2 * len(hit.text))
    if not is_long or 2 * sum(word in start for word in words) < len(words):
        raise Unreadable(msg("It is not the paper's full text."))
    return url, content
