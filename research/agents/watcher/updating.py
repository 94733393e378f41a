"""A watch's rerun: look for changes at no cost, and write a new report only if there are any."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

from research.agents.finishing import finish
from research.agents.researcher.giving_up import NoEvidence
from research.agents.watcher.comparing import changes_in, grounds_of, news_among, recalculated
from research.agents.watcher.looking import Look, Watched, look_again
from research.agents.watcher.memory import Memory, name_of
from research.agents.watcher.statements import Statement
from research.evidence.sources import Source
from research.flow.run import Run
from research.messages import msg, series
from research.report.report import Report
from research.report.update import Change, Update

PHASE = "Compare"
MOST_NAMED = 10


@dataclass
class Updated:
    report: Report
    memory: Memory
    # Not one of the cited sources could be read.
    blind: bool


async def update(run: Run, watched: Watched, write: Callable[[], Awaitable[Report]]) -> Updated:
    """`write` researches the question anew."""
    run.progress.emit("workflow:meta", meta={"name": "watch", "description": "", "phases": [{"title": PHASE}]})
    earlier = watched.report
    with run.progress.phase(PHASE):
        look = await look_again(run, watched)
        changes, news = await asyncio.to_thread(compare, run, watched, look)
    # A table may change in rows that no sentence cites, and a result with them.
    recalculates = bool(earlier.calculations) and tables_changed(watched, look)
    rows = list(changed_rows(run, watched))
    if changes or news or recalculates or rows:
        report = await write_anew(run, watched, look, [source for source, _ in news], write)
        changes += await asyncio.to_thread(told_of, news, report, run, changes)
        changes += recalculated(earlier, report) if recalculates else []
        changes += [row for row in rows if all(row.title != change.title for change in changes)]
        await asyncio.to_thread(watched.memory.learn, run.sources.values(), run.language)
    else:
        report = earlier.model_copy(deep=True)
        await asyncio.to_thread(watched.memory.learn, look.sources(), run.language)
        keep_cited(run, watched)
    watched.memory.forget(look.removed)
    not_reached = [source.title for source in look.not_reached]
    if not_reached:
        names = series(not_reached, "; ")
        run.progress.notice(msg("Not reached this time, so their earlier passages stand: %(names)s.", names=names))
    if watched.attached:
        run.progress.notice(
            msg(
                "Attached files stay as they were uploaded: %(names)s. To watch a file, ask it from your library.",
                names=series(watched.attached[:MOST_NAMED] + ["…"] * (len(watched.attached) > MOST_NAMED), ", "),
            )
        )
    report.update = Update(since=earlier.written, changes=changes, not_reached=not_reached)
    watched.memory.found = sorted({*(watched.memory.found or []), *look.found})
    cited = [one for one in earlier.references if one.kind != "calculation"]
    return Updated(report, watched.memory, blind=len(not_reached) == len(cited) > 0)


def compare(run: Run, watched: Watched, look: Look) -> tuple[list[Change], list[tuple[Source, Statement]]]:
    """What is changed or gone, and the statements that a new report might add."""
    earlier, memory, language = watched.report, watched.memory, run.language
    changes = changes_in(grounds_of(earlier, watched.sources, run.question), watched.sources, look.present, language)
    # A file with the same key has the same bytes.
    others = [one for one in look.sources() if one.kind == "page" or one.key not in watched.sources]
    topics = [run.question, *(search.query for search in memory.searches)]
    return changes, list(news_among(memory.unseen(others, language), topics, earlier))


def tables_changed(watched: Watched, look: Look) -> bool:
    """Since the last look, so that a change which leaves the results as they were is paid for only once."""
    files = {name_of(one) for one in watched.sources.values() if one.kind == "file"}
    others = [one for one in look.sources() if one.key not in watched.sources and not watched.memory.has_met(one)]
    lost = files & look.removed & watched.memory.seen.keys()
    return bool(lost) or any(one.kind == "file" and one.content.tables for one in others)


def changed_rows(run: Run, watched: Watched) -> Iterator[Change]:
    """A grid has a row for each file, also for one that answers nothing and so is never cited."""
    if run.options.columns:
        before, after = ({one.title for one in side.values()} for side in (watched.sources, run.sources))
        yield from (Change(kind="gone", title=title) for title in sorted(before - after))
        yield from (Change(kind="new", title=title) for title in sorted(after - before))


async def write_anew(
    run: Run, watched: Watched, look: Look, with_news: list[Source], write: Callable[[], Awaitable[Report]]
) -> Report:
    """It starts from the cited pages and those with news, whatever its own searches find."""
    cited = (look.present.get(name_of(watched.sources[key])) for key in watched.report.numbers())
    pages = {one.key: one for one in [*look.not_reached, *filter(None, cited), *with_news] if one.kind == "page"}
    standing = [one for one in look.not_reached if one.kind != "tool"]
    for source in standing:
        run.sources.put(source)
    given = [one for one in run.sources.given or [] if one.kind != "page"]
    run.sources.given = [*given, *pages.values(), *(one for one in standing if one.kind == "file")]
    try:
        return await write()
    except NoEvidence:
        # That all of it is gone is the news.
        return await finish(run, Report(kind="brief", title=watched.report.title, language=run.language))


def told_of(news: list[tuple[Source, Statement]], report: Report, run: Run, known: list[Change]) -> list[Change]:
    """Only what the new report rests on is new to its reader."""
    grounds, changed = grounds_of(report, run.sources, run.question), {change.after for change in known}
    return [
        Change(kind="new", after=statement.text, title=source.title, url=source.url)
        for source, statement in news
        if statement in grounds.get(source.key, ()) and statement.text not in changed
    ]


def keep_cited(run: Run, watched: Watched) -> None:
    """The earlier report stands, and its citations are places in the earlier texts."""
    for key in watched.report.numbers():
        source = watched.sources[key]
        for other in [one.key for one in run.sources.values() if name_of(one) == name_of(source)]:
            del run.sources[other]
        run.sources.put(source)
