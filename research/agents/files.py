"""What a run starts with, namely the user's files and an earlier report's sources, and keeping the files private."""

import asyncio
from collections.abc import Awaitable, Callable

from research.agents.gathering import announce
from research.agents.plans import Plan
from research.evidence.sources import Source
from research.evidence.words import terms
from research.flow.parallel import parallel, results
from research.flow.run import Run

FILES_AT_ONCE = 4


async def given_sources(run: Run) -> list[Source]:
    """Reads them on first use, and returns those that have text."""
    if run.given is None:
        turns = asyncio.Semaphore(FILES_AT_ONCE)
        files = results(await parallel(read_file(run, read, turns) for read in run.services.files))
        earlier = run.services.earlier.sources if run.services.earlier else []
        # Of two files with the same bytes the first is kept, whichever was read first.
        unique = {source.key: source for source in reversed([*files, *earlier])}
        run.sources.update(reversed(unique.items()))
        run.given = [source for source in reversed(unique.values()) if source.status == "read"]
    return run.given


async def read_file(run: Run, read: Callable[[], Awaitable[Source]], turns: asyncio.Semaphore) -> Source:
    async with turns:
        source = await read()
        await asyncio.to_thread(run.passages_of, source)
    announce(run, None, source)
    for warning in source.content.warnings:
        run.notice(warning)
    return source


def keeps_files_private(run: Run) -> bool:
    """Whether this run searches the web while holding text that must not go there."""
    holds_files = any(source.kind != "page" for source in run.given or ())
    return holds_files and run.options.web and not run.options.search_with_file_text


def safe_query(run: Run, plan: Plan, query: str) -> str:
    """For a query from a model that has seen the files: only words that the question or the plan has made public."""
    if not keeps_files_private(run):
        return query
    public = " ".join([run.question, *run.remarks, *(query for step in plan.steps for query in step.queries)])
    known = set(terms(public, run.language))
    return " ".join(word for word in query.split() if (found := terms(word, run.language)) and known.issuperset(found))
