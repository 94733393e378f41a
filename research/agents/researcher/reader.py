"""The reader chooses which results to read and which passages to keep. Ranking does both when it has no model."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BaseModel

from research.agents.common.plans import MOST_QUERIES, Lenient, PlanStep, heading, searches
from research.agents.common.prompting import Shelf, as_data, prompt
from research.evidence.retrieval.ranking import choose
from research.evidence.scoring import score_source
from research.evidence.sources import Passage, Source
from research.flow.calls import Request
from research.flow.run import Run
from research.flow.task import Task
from research.llm.types import UnusableReply
from research.messages import msg
from research.search.addresses import domain
from research.search.types import Hit

# How many passages the reader is shown for each one that it may keep.
SHOWN = 2.5
# Reading so few results costs no more than choosing among them.
FEW_RESULTS = 6
# Ranking more passages than this would hold up the other runs on the loop.
MANY_PASSAGES = 1500


class Selection(BaseModel):
    results: list[int]


class Notes(BaseModel):
    passages: list[str]
    missing: Annotated[str, Lenient] = ""
    queries: Annotated[list[str], Lenient] = []


@dataclass
class Reading:
    passages: list[Passage]
    missing: str = ""
    queries: list[str] = field(default_factory=list)
    passed_over: list[Passage] = field(default_factory=list)


def has_reader(task: Task) -> bool:
    return task.has_model and task.options.depth != "quick"


async def select_hits(run: Run, key: str, step: PlanStep, hits: list[Hit], most: int, *, first: bool) -> list[Hit]:
    """A weak model may choose none, so on a step's `first` results that is not taken at its word."""
    if len(hits) <= min(most, FEW_RESULTS) or not has_reader(run):
        return hits[:most]
    lines = [
        as_data(f"{hit.title} ({domain(hit.url)}, {hit.published or 'undated'}): {hit.snippet[:240]}") for hit in hits
    ]
    asked = prompt(run, "select", items=lines, step=step.title, most=min(most, len(hits)))
    request = Request(key, "reader", asked, 150, tolerate="outage", gathering=True, longest={"results": most})
    try:
        selection = await run.calls.decide(request, Selection)
    except UnusableReply as problem:
        run.progress.log(
            msg("The model could not choose among the results, so the first are read. %(cause)s", cause=problem)
        )
        return hits[:most]
    chosen = [hits[number - 1] for number in dict.fromkeys(selection.results) if 1 <= number <= len(hits)]
    return (hits if not chosen and (first or selection.results) else chosen)[:most]


async def read_sources(
    run: Run,
    key: str,
    step: PlanStep,
    sources: Sequence[Source],
    queries: list[str],
    kept: Sequence[Passage] = (),
    passed_over: Sequence[Passage] = (),
) -> Reading:
    """Of earlier rounds' passages, the reader sees again only those that it `kept`, to tell what is still missing."""
    most = run.depth.passages
    wanted = [step.title, *queries]
    if not has_reader(run):
        return Reading(await best_passages(run, wanted, sources, most))
    ranked = await best_passages(run, wanted, sources, int(most * SHOWN) + len(kept))
    fresh = [passage for passage in ranked if passage not in kept and passage not in passed_over]
    if not fresh and kept:
        return Reading([])
    # In a small window the last are left out, and those should not be all of either kind.
    shelf = Shelf(run, [*fresh[:3], *kept[:3], *fresh[3:most], *kept[3:], *fresh[most:]])
    asked = prompt(run, "read", shelf, step=step.title, most=most, searched=queries)
    longest = {"passages": most, "queries": MOST_QUERIES}
    request = Request(key, "reader", asked, 400, tolerate="outage", gathering=True, longest=longest)
    try:
        notes = await run.calls.decide(request, Notes)
    except UnusableReply as problem:
        run.progress.fall_back("short_reader", msg("choose passages"), problem)
        return Reading(fresh[:most])
    chosen = shelf.pick(notes.passages)[:most]
    # With as many as it may keep, the rest may have been left out for want of room only.
    unwanted = [passage for passage in fresh if passage not in chosen] if len(chosen) < most else []
    return Reading(chosen, heading(notes.missing), searches(notes.queries), unwanted)


async def best_passages(run: Run, queries: Sequence[str], sources: Sequence[Source], most: int) -> list[Passage]:
    """By their words and, in files, their meaning; of those about as good, from the newer and more trusted source."""
    passages = [passage for source in sources for passage in run.sources.passages_of(source)]
    has_files = any(source.kind == "file" for source in sources)
    likeness = await run.meaning.likeness(queries, passages) if has_files and run.meaning else ()
    if len(passages) > MANY_PASSAGES:
        ranked = await asyncio.to_thread(choose, queries, passages, run.language, most * 2, likeness)
    else:
        ranked = choose(queries, passages, run.language, most * 2, likeness)
    merit = {
        passage: (1 + score(run, run.sources[passage.source])) / (1 + place / most)
        for place, passage in enumerate(ranked)
    }
    return sorted(ranked, key=lambda passage: -merit[passage])[:most]


def score(run: Run, source: Source) -> float:
    if source.score is None:
        passages = run.sources.passages_of(source)
        source.score, source.score_reasons = score_source(source, run.question, run.language, run.today, passages)
    return source.score
