"""Repeats an earlier report's searches and reads its pages again. No model is called."""

import re
from dataclasses import dataclass, field
from functools import partial

from research.agents.common.dossier import interleave
from research.agents.common.plans import Plan, PlanStep, set_status, show_plan
from research.agents.researcher.files import given_sources
from research.agents.researcher.gathering import announce, fetch, page_key, search, unread
from research.agents.watcher.memory import Memory, name_of
from research.agents.watcher.statements import statements_in
from research.evidence.retrieval.question import understand
from research.evidence.sources import Source, digest_in
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.messages import msg
from research.reading.types import Content
from research.report.report import Report
from research.search import pmc
from research.search.types import Hit
from research.text.words import terms

STEP = "0"
# As in "rates (2).txt".
NUMBER = re.compile(r" \(\d+\)(?=(?:\.\w+)?$)")
STAND_IN = msg("The site shows something else in its place, such as an error or a sign-in page.")


@dataclass
class Watched:
    """What a rerun is compared with."""

    report: Report
    # By key, all that it met. Those that it cites have their text.
    sources: dict[str, Source]
    memory: Memory
    # The digests of its files that have since been replaced or removed.
    outdated: set[str] = field(default_factory=set)
    # The names of its files that are in no library, and so stay as they were uploaded.
    attached: list[str] = field(default_factory=list)


@dataclass
class Look:
    # By `name_of`, all that could be read, and None for a cited source that was removed.
    present: dict[str, Source | None] = field(default_factory=dict)
    # Cited sources that could not be read, as they were.
    not_reached: list[Source] = field(default_factory=list)
    found: set[str] = field(default_factory=set)
    # The names of all that were removed, cited or not.
    removed: set[str] = field(default_factory=set)

    def sources(self) -> list[Source]:
        return list(filter(None, self.present.values()))


async def look_again(run: Run, watched: Watched) -> Look:
    step = PlanStep(STEP, run.question[:200], [one.query for one in watched.memory.searches])
    show_plan(run.progress, Plan(step.title, [step]))
    set_status(run.progress, step, "running")
    await given_sources(run)
    hits, cited = await search_again(run, watched.memory), watched.report.numbers()
    earlier = [one for one in watched.sources.values() if one.kind == "page" and one.status != "skipped"]
    pages = {one.key: one for one in earlier if run.options.web or one.key in cited}
    new = [unread(run, hit) for key, hit in hits.items() if key not in pages and is_new(key, hit, watched)]
    rereads = (read_again(run, one, hits.get(one.key), watched) for one in [*pages.values(), *new[: run.depth.pages]])
    met = files_by_name(run, watched) | {name_of(source): source for source in results(await parallel(rereads))}
    look = Look({name: source for name, source in met.items() if source.status == "read"})
    # A new page that was not read this time is tried again next time.
    look.found = hits.keys() - {one.key for one in new if one.key not in met or met[one.key].status == "failed"}
    for source in watched.sources.values():
        now = met.get(name_of(source))
        if (now and now.removed) or (not now and digest_in(source.key) in watched.outdated):
            look.removed.add(name_of(source))
    for source in (watched.sources[key] for key in cited):
        now = met.get(name_of(source))
        if name_of(source) in look.removed:
            look.present[name_of(source)] = None
        # An MCP server is asked by a model, so its results cannot be fetched again for nothing.
        elif (now and now.status != "read") or source.kind == "tool":
            look.not_reached.append(source)
    set_status(run.progress, step, "done")
    return look


def files_by_name(run: Run, watched: Watched) -> dict[str, Source]:
    """Under their earlier names. Files of one name are numbered, and swap numbers when one is replaced or removed."""
    files = {name_of(source): source for source in run.sources.values() if source.kind == "file"}
    for file in list(files.values()):
        was = watched.sources.get(file.key)
        if was and was.title != file.title and NUMBER.sub("", was.title) == NUMBER.sub("", file.title):
            now = next(name for name, one in files.items() if one is file)
            del files[now]
            files |= {now: files[was.title]} if was.title in files else {}
            files[was.title] = file
    return files


async def search_again(run: Run, memory: Memory) -> dict[str, Hit]:
    """By the key of the source that each would be."""
    searches = results(
        await parallel(
            search(run, PlanStep(STEP, "", [], one.kind, one.when, one.language), one.query) for one in memory.searches
        )
    )
    for searched in searches:
        if searched.error:
            run.progress.notice(msg("A search failed. %(cause)s", cause=searched.error))
    return {page_key(hit.url): hit for hit in interleave([searched.hits for searched in searches])}


def is_new(key: str, hit: Hit, watched: Watched) -> bool:
    """A result that the earlier run passed over is not. With no record of those, only its date can tell."""
    found, written = watched.memory.found, watched.report.written
    return key not in found if found is not None else bool(hit.published and written and hit.published > written)


async def read_again(run: Run, earlier: Source, hit: Hit | None, watched: Watched) -> Source:
    """It is the step that reads the page for the researchers too, so a new report rests on the text compared here."""
    blank = Source(key=earlier.key, url=earlier.url, title=earlier.title, retrieved=run.today)
    hit, is_known = hit or hit_for(earlier), earlier.key in watched.sources
    source = await run.step(f"page/{earlier.key}", partial(fetch, run, hit, blank, not is_known), Source)
    if source.status == "read" and stands_in(source.content, earlier.content, run):
        source = blank.model_copy(update={"status": "failed", "reason": STAND_IN})
    run.sources.put(source)
    announce(run.progress, STEP, source)
    return source


def hit_for(earlier: Source) -> Hit:
    """For a page that no search finds now. Of a paper, what the index said still holds, and so does its abstract."""
    hit, content = Hit(url=earlier.url or "", title=earlier.title), earlier.content
    if content.paper:
        hit.paper, hit.authors, hit.published = content.paper, content.authors, content.published
        hit.text = content.text if content.paper.abstract_only else ""
        hit.full_texts = [hit.url] if pmc.number_in(hit.url) else []
    return hit


def stands_in(present: Content, earlier: Content, run: Run) -> bool:
    """A site that is down, or has put up a wall, may still answer with a page."""
    if not earlier.text:
        return False
    if present.paper and present.paper.abstract_only and not (earlier.paper and earlier.paper.abstract_only):
        return True
    if len(present.warnings) > len(earlier.warnings) and 2 * len(present.text) < len(earlier.text):
        return True
    before, after = ({one.shape for one in statements_in(side.text, run.language)} for side in (earlier, present))
    asked = set(understand(run.question, run.language).terms)
    shared = asked.intersection(terms(present.text, run.language))
    return before.isdisjoint(after) and 2 * len(shared) <= len(asked.intersection(terms(earlier.text, run.language)))
