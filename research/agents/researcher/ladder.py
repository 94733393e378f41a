"""The reading ladder. Documents are read on the highest rung that the window and the budget allow.

whole    they fit the writer's window, so the writer is given all of them
sweep    they fit the budget, so the reader goes through every passage
search   words and meaning choose as many whole units as the budget pays for, and those are swept
"""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence

from research.agents.common.dossier import Dossier, interleave
from research.agents.common.prompting import MANY_PASSAGES, room_for, size_of
from research.agents.researcher.reader import best_passages
from research.agents.researcher.rungs import Capacity, Rung, rung_for
from research.agents.researcher.sweep import sweep, windows_of
from research.evidence.passages import is_row
from research.evidence.sources import Passage, Source
from research.flow.run import Run
from research.llm.types import Role
from research.messages import msg
from research.report.coverage import per_cent

Unit = list[Passage]

# The coder works on a table whole. Of one that is too long to sweep, more rows than these would tell nobody more.
TABLE_SAMPLE = 20_000
MOST_RANKED = 400
# In tokens: about one passage.
LEAST_SHARE = 250
LONG_PDF_PAGES = 8


def turn_key(turn: int) -> str:
    return f"ladder/{turn}"


async def read_documents(run: Run, dossier: Dossier, documents: list[Source]) -> None:
    """Each time that the user asks for the rest, the run is resumed with one more turn, and pays for that alone."""
    for turn in range(run.options.further_reads):
        # What fell short in an earlier turn is tried again in the last.
        with run.progress.superseded():
            await climb(run, turn_key(turn), dossier, documents, may_be_whole=False)
    last = run.options.further_reads
    await climb(run, turn_key(last), dossier, documents, may_be_whole=not last)


async def read_long_pages(run: Run, dossier: Dossier) -> None:
    """The long PDFs that searches found, once their best passages have shown that they bear on the question."""
    useful = {passage.source for passage in dossier.passages()} - {source.key for source in dossier.given}
    long = [one for one in dossier.sources() if one.key in useful and len(one.content.page_starts) >= LONG_PDF_PAGES]
    if long:
        await climb(run, "ladder/pages", dossier, long, may_be_whole=False)


async def climb(run: Run, key: str, dossier: Dossier, documents: list[Source], *, may_be_whole: bool) -> None:
    dossier.documents |= {source.key: source for source in documents}
    units = await asyncio.to_thread(lambda: [run.sources.units_of(source) for source in documents])
    unread = [[unit for unit in own if not dossier.swept.issuperset(unit)] for own in units]
    if not any(unread):
        return
    sizes = await asyncio.to_thread(lambda: list(map(size_of_units, unread)))
    rung = await run.step(key, lambda: choose_rung(run, sum(sizes), may_be_whole), Rung)
    run.progress.log(announced(rung, sum(sizes)))
    if rung.name == "whole":
        run.progress.log(msg("The writer reads the files whole"))
        dossier.whole = [passage for source in documents for passage in run.sources.passages_of(source)]
        return
    if rung.name == "search":
        run.progress.log(msg("There is more text than the budget pays for, so the likeliest sections are read"))
        queries = [run.question, *(text for step in dossier.plan.steps for text in (step.title, *step.queries))]
        wanted = [min(size, TABLE_SAMPLE) if is_table(own) else size for own, size in zip(unread, sizes, strict=True)]
        if sum(min(size, LEAST_SHARE) for size in wanted) > rung.tokens:
            chosen = await likeliest_files(run, queries, documents, wanted, rung.tokens // LEAST_SHARE)
            wanted = [size * (source.key in chosen) for source, size in zip(documents, wanted, strict=True)]
        shares = fair_shares(wanted, rung.tokens)
        unread = [
            units if share >= size else await likeliest(run, queries, source, units, share)
            for source, units, size, share in zip(documents, unread, sizes, shares, strict=True)
        ]
    windows = list(windows_of([unit for units in unread for unit in units], rung.window, rung.calls))
    kept = await sweep(run, key, dossier, windows)
    by_source = [[passage for passage in kept if passage.source == source.key] for source in documents]
    dossier.kept += interleave(by_source)


def size_of_units(units: list[Unit]) -> int:
    passages = [passage for unit in units for passage in unit]
    return size_of(passages) if len(passages) > MANY_PASSAGES else sum(map(size_of, units))


async def choose_rung(run: Run, size: int, may_be_whole: bool) -> Rung:
    async def capacity_of(role: Role) -> Capacity:
        return Capacity(await room_for(run, role), await run.calls.token_price(role))

    reader, writer = await capacity_of("reader"), await capacity_of("reporter") if may_be_whole else None
    return rung_for(size, run.options, run.budget, reader, writer)


def announced(rung: Rung, size: int) -> str:
    values = {"share": per_cent(rung.share), "tokens": f"{size:,}"}
    if not rung.cost_usd:
        return msg("Reading %(share)s%% of %(tokens)s tokens of text", **values)
    cost = f"{max(rung.cost_usd, 0.01):,.2f}"
    return msg("Reading %(share)s%% of %(tokens)s tokens of text, for about $%(cost)s", cost=cost, **values)


def is_table(units: list[Unit]) -> bool:
    return sum(is_row(unit[-1].text) for unit in units) > 0.95 * len(units)


def fair_shares(wanted: Sequence[int], total: int) -> list[int]:
    """Evenly, but what a short file does not need goes to the longer ones. So no file crowds out another."""
    shares = [0] * len(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[place] = min(wanted[place], total // (len(wanted) - done))
        total -= shares[place]
    return shares


async def likeliest_files(run: Run, queries: list[str], files: list[Source], left: list[int], most: int) -> list[str]:
    """The keys of those to read, when an even share would pay for nothing of any."""
    unread = [file for file, size in zip(files, left, strict=True) if size]
    ranked = [passage.source for passage in await best_passages(run, queries, unread, MOST_RANKED)]
    return list(dict.fromkeys([*ranked, *(file.key for file in unread)]))[:most]


async def likeliest(run: Run, queries: list[str], source: Source, units: list[Unit], tokens: int) -> list[Unit]:
    """The units with the best passages, and then those that lie nearest to the best. In the source's order."""
    if not tokens:
        return []
    found, starts = await best_passages(run, queries, [source], MOST_RANKED), [unit[0].start for unit in units]
    places = {one: place for one in found if one in units[place := bisect_right(starts, one.start) - 1]}
    best, ranked = list(places), list(places.values())
    anchors = ranked[:10] or [0]
    nearest = sorted(range(len(units)), key=lambda place: min(abs(place - anchor) for anchor in anchors))
    chosen: list[int] = []
    for place in dict.fromkeys([*ranked, *nearest]):
        if (size := size_of(units[place])) > tokens:
            if chosen:
                break
            # Among very many files a share is smaller than a clause, and its best passage is still worth reading.
            return [[passage] for passage in [*best, *units[place]] if size_of([passage]) <= tokens][:1]
        chosen.append(place)
        tokens -= size
    return [units[place] for place in sorted(chosen)]
