"""What a run starts with, namely the user's files and an earlier report's sources, and keeping the files private."""

import asyncio

from research.agents.common.plans import Plan
from research.agents.researcher.gathering import announce, earlier_sources
from research.evidence.sources import Source
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.messages import msg
from research.reading.types import MAX_CHARACTERS, Content
from research.text.words import terms

FILES_AT_ONCE = 4
NO_ROOM = msg(
    "With it, the run's files pass the limit of %(limit)s characters of text. Choose fewer.",
    limit=f"{MAX_CHARACTERS:,}",
)
QUESTION_KEPT_BACK = msg("The earlier question was asked of files alone, so its words were kept out of web searches.")


async def given_sources(run: Run) -> list[Source]:
    """Reads them on first use, and returns those that have text."""
    if run.given is None:
        for change in run.services.changes:
            run.notice(change)
        if hides_earlier_question(run):
            run.notice(QUESTION_KEPT_BACK)
        sources = [*await read_files(run), *earlier_sources(run)]
        run.sources.update((source.key, source) for source in sources)
        given = [source for source in sources if source.status == "read"]
        # Cutting a large file would hold up the other runs on the loop.
        await asyncio.to_thread(lambda: [run.passages_of(source) for source in given])
        run.given = given
    return run.given


async def read_files(run: Run) -> list[Source]:
    """A few at a time and in order, so that memory is bounded and a resumed run leaves out the same ones."""
    files, room = [], MAX_CHARACTERS
    for start in range(0, len(run.services.files), FILES_AT_ONCE):
        for source in results(await parallel(read() for read in run.services.files[start : start + FILES_AT_ONCE])):
            if len(source.content.text) > room:
                source.status, source.reason, source.content = "failed", NO_ROOM, Content(title="", text="")
                run.notice(msg("%(name)s was left out. %(cause)s", name=source.title, cause=NO_ROOM))
            room -= len(source.content.text)
            files.append(source)
            announce(run, None, source)
            for warning in source.content.warnings:
                run.notice(warning)
    return files


def keeps_files_private(run: Run) -> bool:
    """Whether this run searches the web while holding text that must not go there."""
    earlier = run.services.earlier
    holds_private = any(source.private for source in run.given or ()) or bool(earlier and earlier.private_summary)
    return (holds_private and run.options.guards_searches) or hides_earlier_question(run)


def hides_earlier_question(run: Run) -> bool:
    earlier = run.services.earlier
    return bool(earlier and earlier.private and run.options.guards_searches)


def safe_query(run: Run, plan: Plan, query: str) -> str:
    """For a query from a model that has seen the files: only words that the question or the plan has made public."""
    if not keeps_files_private(run):
        return query
    public = " ".join([run.question, *run.remarks, *(query for step in plan.steps for query in step.queries)])
    known = set(terms(public, run.language))
    return " ".join(word for word in query.split() if (found := terms(word, run.language)) and known.issuperset(found))
