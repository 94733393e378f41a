"""What a run starts with: the user's files, and an earlier report's sources."""

import asyncio
from dataclasses import replace

from research.agents.common.privacy import hides_earlier_question
from research.agents.researcher.gathering import announce, earlier_sources
from research.evidence.sources import Source
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.flow.services import Library, Shortlist, Wanted
from research.messages import msg
from research.reading.types import MAX_CHARACTERS, Content

FILES_AT_ONCE = 4
# Of a large library: files, and characters.
BRIEF_OPENS = 20, 1_000_000
NO_ROOM = msg(
    "With it, the run's files pass the limit of %(limit)s characters of text. Choose fewer.",
    limit=f"{MAX_CHARACTERS:,}",
)
QUESTION_KEPT_BACK = msg("The earlier question was asked of files alone, so its words were kept out of web searches.")


async def given_sources(run: Run) -> list[Source]:
    """Reads them on first use, and returns those that have text."""
    if run.sources.given is None:
        for change in run.services.changes:
            run.progress.notice(change)
        if hides_earlier_question(run):
            run.progress.notice(QUESTION_KEPT_BACK)
        if run.services.library:
            await ask_index(run, run.services.library)
        files = await read_files(run)
        # The index may have chosen a file that the earlier report cites.
        keys = {file.key for file in files}
        sources = [*files, *(source for source in earlier_sources(run) if source.key not in keys)]
        run.sources.update((source.key, source) for source in sources)
        given = [source for source in sources if source.status == "read"]
        # Cutting a large file would hold up the other runs on the loop.
        await asyncio.to_thread(lambda: [run.sources.passages_of(source) for source in given])
        run.sources.given = given
    return run.sources.given


async def ask_index(run: Run, library: Library) -> None:
    """The library changes while the run does not, so the choice is a step."""

    async def choose() -> Shortlist:
        question = f"{run.question} {run.earlier.question if run.earlier else ''}".strip()
        # A model is given no more than its budget could read.
        files, room = (run.depth.pages, 4 * run.depth.ceilings.tokens) if run.has_model else BRIEF_OPENS
        wanted, meaning = Wanted(question, files, room), run.meaning
        if meaning and meaning.knows_language and (vector := await meaning.of_query(question)) is not None:
            wanted = replace(wanted, vector=vector.tobytes(), model=await meaning.embedder.identity())
        return await library.choose(wanted, run.progress.log)

    run.sources.shortlist = await run.step("library", choose, Shortlist)
    run.services.files = await library.readers()
    for notice in run.sources.shortlist.notices:
        run.progress.notice(notice)


async def read_files(run: Run) -> list[Source]:
    """A few at a time and in order, so that memory is bounded and a resumed run leaves out the same ones."""
    files, room = [], MAX_CHARACTERS
    for start in range(0, len(run.services.files), FILES_AT_ONCE):
        for source in results(await parallel(read() for read in run.services.files[start : start + FILES_AT_ONCE])):
            if len(source.content.text) > room:
                source.status, source.reason, source.content = "failed", NO_ROOM, Content(title="", text="")
                run.progress.notice(msg("%(name)s was left out. %(cause)s", name=source.title, cause=NO_ROOM))
            room -= len(source.content.text)
            files.append(source)
            announce(run.progress, None, source)
            for warning in source.content.warnings:
                run.progress.notice(warning)
    return files
