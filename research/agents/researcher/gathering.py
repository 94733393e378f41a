"""Searching and reading pages, each as a durable step. A failure is a result too, so a resumed run meets it again."""

import asyncio
import hashlib
import time
from collections.abc import Collection, Sequence

from pydantic import BaseModel

from research.agents.common.plans import PlanStep
from research.evidence.sources import Source
from research.flow.progress import Progress
from research.flow.run import Run
from research.flow.task import Task
from research.messages import Wording, msg
from research.reading.types import Content, Removed, Unreadable
from research.search.addresses import addresses_in, canonical
from research.search.filters import DAYS, Sites, allows_address, allows_page
from research.search.types import Filters, Hit, SearchError, SearchRequest

RESULTS = 10
# Once this share of a round's pages has been read, the rest get as long again, and at least PATIENCE_SECONDS.
ENOUGH = 0.6
PATIENCE_SECONDS = 5
TOO_SLOW = msg("It was too slow, so the run went on without it.")


class Searched(BaseModel):
    hits: list[Hit] = []
    providers: list[str] = []
    notices: list[Wording] = []
    error: Wording = ""


async def search(run: Run, step: PlanStep, query: str) -> Searched:
    filters = run.options.filters
    request = SearchRequest(
        query=query,
        limit=run.options.max_results or RESULTS,
        language=step.language or run.language,
        kind=step.kind,
        filters=filters,
        today=run.today,
    )
    # With all that a watch needs to repeat it.
    run.progress.emit("search", step=step.id, query=query, kind=step.kind, when=step.when, language=step.language)
    searched = Searched()
    # The planner may narrow the user's freshness, never widen it, and not so far that nothing is left.
    if step.when and (not filters.when or DAYS[step.when] < DAYS[filters.when]):
        recent = filters.model_copy(update={"when": step.when})
        searched = await search_once(run, request.model_copy(update={"filters": recent, "will_widen": True}))
    # After a failure too: some providers cannot tell one from finding nothing.
    if not searched.hits:
        searched = await search_once(run, request)
    for notice in searched.notices:
        run.progress.notice(notice)
    outcome = {"count": len(searched.hits), "providers": searched.providers, "error": searched.error or None}
    run.progress.emit("search:done", step=step.id, query=query, **outcome)
    return searched


async def search_once(run: Run, request: SearchRequest) -> Searched:
    async def ask() -> Searched:
        try:
            results = await run.services.searcher.search(request)
        except SearchError as error:
            return Searched(error=str(error))
        return Searched(hits=results.hits, providers=results.providers, notices=results.notices)

    return await run.step(f"search/{digest(request.model_dump_json())}", ask, Searched)


async def read_hits(run: Run, key: str, step: PlanStep, hits: Sequence[Hit]) -> list[Source]:
    """The pages that could be read in time, in the order of their hits."""
    arrived: dict[str, Source] = {}

    async def read_and_announce(hit: Hit) -> Source:
        arrived[hit.url] = source = await read(run, hit)
        announce(run.progress, step.id, source)
        return source

    async def race() -> list[str]:
        # A paper is never dropped: it has its own time limit, and then its abstract stands in.
        pages = {asyncio.create_task(read_and_announce(hit)): hit.url for hit in hits if not hit.text}
        papers = [asyncio.create_task(read_and_announce(hit)) for hit in hits if hit.text]
        try:
            for late in await wait_for_enough(pages):
                # A busy machine is no reason to drop a page.
                if pages[late] not in run.services.fetcher.in_hand:
                    del pages[late]
                    late.cancel()
            await asyncio.gather(*pages, *papers)
        finally:
            for task in (*pages, *papers):
                task.cancel()
        return list(arrived)

    in_time = await run.step(key, race, list[str]) if hits else []
    sources = []
    for hit in hits:
        if hit.url in in_time:
            sources.append(arrived.get(hit.url) or await read_and_announce(hit))
        else:
            dropped = unread(run, hit).model_copy(update={"status": "failed", "reason": TOO_SLOW})
            run.sources.setdefault(dropped.key, dropped)
            announce(run.progress, step.id, dropped)
    return [source for source in sources if source.status == "read"]


async def wait_for_enough(tasks: Collection[asyncio.Task[Source]]) -> set[asyncio.Task[Source]]:
    """Returns those that are late."""
    began, pending, read, deadline = time.monotonic(), set(tasks), 0, None
    while pending and (deadline is None or time.monotonic() < deadline):
        timeout = deadline and deadline - time.monotonic()
        done, pending = await asyncio.wait(pending, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        read += sum(task.result().status == "read" for task in done)
        if deadline is None and read >= ENOUGH * len(tasks):
            deadline = time.monotonic() + max(PATIENCE_SECONDS, time.monotonic() - began)
    return pending


async def read(run: Run, hit: Hit, *, filtered: bool = True) -> Source:
    """A run fetches a page once, however many steps find it. An address in the question is not `filtered`."""
    source = unread(run, hit)
    known = run.sources.get(source.key)
    if known is None or known.reason == TOO_SLOW:
        known = await run.step(f"page/{source.key}", lambda: fetch(run, hit, source, filtered), Source)
        run.sources[source.key] = known
    return known


async def fetch(run: Run, hit: Hit, source: Source, filtered: bool) -> Source:
    from research.agents.researcher.papers import read_hit
    from research.reading.http.fetch import LeftOut

    filters = run.options.filters
    sites = Sites(filters.allow_domains, filters.deny_domains)
    if not filtered:
        # Naming an address lifts the filters on its own site, but no denial of a site that it leads to.
        sites = Sites(deny=tuple(name for name in sites.deny if Sites(deny=(name,))(hit.url)))
    try:
        url, content = await read_hit(run, hit, sites)
    except Unreadable as error:
        status = "skipped" if isinstance(error, LeftOut) else "failed"
        return source.model_copy(update={"status": status, "reason": str(error), "removed": isinstance(error, Removed)})
    source = source.model_copy(update={"url": canonical(url), "title": content.title or source.title})
    reason = allows_page(filters, content.title, content.text, content.published, run.today)
    return source.model_copy(
        update={"status": "skipped", "reason": reason} if filtered and reason else {"content": content}
    )


def earlier_sources(task: Task) -> list[Source]:
    """Those of the report that a follow-up starts from. Its pages meet this run's filters as new ones would."""
    earlier, filters = task.earlier, task.options.filters
    if earlier is None:
        return []
    named, named_before = (
        {unread(task, Hit(url=url, title="")).key for url in addresses_in(question)}
        for question in (task.question, earlier.question)
    )

    def reason(source: Source) -> str | None:
        if not source.url or source.key in named:
            return None
        own = Filters(deny_domains=filters.deny_domains) if source.key in named_before else filters
        if not allows_address(own, source.url):
            return msg("The filters leave out this site.")
        return allows_page(own, source.title, source.content.text, source.content.published, task.today)

    return [
        source.model_copy(update={"status": "skipped", "reason": why, "content": Content(title="", text="")})
        if (why := reason(source))
        else source
        for source in earlier.sources
    ]


def unread(task: Task, hit: Hit) -> Source:
    url = canonical(hit.url)
    return Source(key=page_key(hit.url), url=url, title=hit.title or url, retrieved=task.today)


def page_key(url: str) -> str:
    return f"page-{digest(canonical(url))}"


def announce(progress: Progress, step_id: str | None, source: Source) -> None:
    progress.emit(
        "source", step=step_id, **source.model_dump(include={"key", "kind", "url", "title", "status", "reason"})
    )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
