"""One researcher works on one plan step: search, select, read, and search again for what is missing."""

import math

from research.agents.common.dossier import Finding, interleave
from research.agents.common.plans import PlanStep, set_status
from research.agents.common.privacy import keeps_files_private
from research.agents.researcher.gathering import read_hits, search
from research.agents.researcher.reader import Reading, best_passages, has_reader, read_sources, select_hits
from research.brief.leads import follow_ups
from research.evidence.sources import Passage, Source
from research.flow.parallel import parallel, results
from research.flow.run import Run

# Earlier rounds get a little more than an even share of the step's pages, since later ones may not happen.
EAGERNESS = 1.2
FOLLOW_UPS = 4


async def research_step(run: Run, step: PlanStep, given: list[Source], pages: int, rounds: int) -> Finding:
    """`given` are sources that every step can use. `pages` is this step's share of the run's ceiling."""
    set_status(run.progress, step, "running")
    finding = Finding(step)
    # The reader writes the next searches, so it must not see files that are to stay off the web.
    private = [source for source in given if source.private and keeps_files_private(run)]
    shared = [source for source in given if not (private and source.private)]
    queries = step.queries
    for number in range(1, rounds + 1):
        key = f"research/{step.id}/round/{number}"
        if number > 1 and not await run.may_gather(key):
            break
        finding.queries += queries
        left = pages - len(finding.addresses)
        if run.options.web and queries and left > 0:
            await search_and_read(
                run, key, finding, queries, min(left, math.ceil(left * EAGERNESS / (rounds - number + 1)))
            )
        reading = await read_round(run, key, finding, [*shared, *finding.sources], last=number == rounds)
        added = [passage for passage in reading.passages if passage not in finding.passages]
        finding.passages += added
        finding.passed_over += reading.passed_over
        finding.missing = reading.missing or ("" if added else finding.missing)
        run.progress.emit("reading", step=step.id, round=number, passages=len(added), missing=reading.missing)
        queries = [query for query in reading.queries if query not in finding.queries]
        if not queries or (number > 1 and not added) or (finding.errors and not finding.searched):
            break
    if private:
        finding.passages = interleave([await read_privately(run, finding, private), finding.passages])
    return finding


async def read_privately(run: Run, finding: Finding, files: list[Source]) -> list[Passage]:
    """A reading of its own, of which only the choice of passages is used: nothing that it writes reaches a search."""
    step, few = finding.step, run.depth.passages // 2 + 1
    if has_reader(run) and sum(len(run.sources.passages_of(file)) for file in files) > few:
        return (await read_sources(run, f"research/{step.id}/files", step, files, finding.queries)).passages
    return await best_passages(run, [step.title, *finding.queries], files, few)


async def search_and_read(run: Run, key: str, finding: Finding, queries: list[str], most: int) -> None:
    searches = results(await parallel(search(run, finding.step, query) for query in queries))
    finding.errors += [searched.error for searched in searches if searched.error]
    finding.notices += [notice for searched in searches for notice in searched.notices]
    finding.searched |= not all(searched.error for searched in searches)
    found = {hit.url: hit for hit in interleave([searched.hits for searched in searches])}
    hits = [hit for url, hit in found.items() if url not in finding.addresses]
    hits = await select_hits(run, f"{key}/select", finding.step, hits, most, first=not finding.sources)
    finding.addresses.update(hit.url for hit in hits)
    finding.sources += await read_hits(run, f"{key}/pages", finding.step, hits)


async def read_round(run: Run, key: str, finding: Finding, sources: list[Source], *, last: bool) -> Reading:
    sources = list({source.key: source for source in sources}.values())
    if not sources and not finding.searched:
        return Reading([])
    reading = await read_sources(
        run, f"{key}/read", finding.step, sources, finding.queries, finding.passages, finding.passed_over
    )
    if not run.has_model and run.options.web and not last:
        passages = [passage for source in sources for passage in run.sources.passages_of(source)]
        topic = finding.step.title if finding.step.edited else run.question
        reading.queries = follow_ups(topic, passages, finding.queries, run.language, FOLLOW_UPS)
    return reading
