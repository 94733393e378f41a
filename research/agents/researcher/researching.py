"""One researcher works on one plan step: search, select, read, and search again for what is missing."""

import asyncio
import math

from research.agents.common.dossier import Dossier, Finding, interleave
from research.agents.common.plans import PlanStep, set_status
from research.agents.common.privacy import keeps_files_private, public
from research.agents.researcher.gathering import read_hits, search
from research.agents.researcher.reader import Reading, best_passages, read_sources, select_hits
from research.brief.leads import follow_ups
from research.evidence.retrieval.ranking import choose, rank
from research.evidence.sources import Passage, Source
from research.flow.parallel import parallel, results
from research.flow.run import Run

# Earlier rounds get a little more than an even share of the step's pages, since later ones may not happen.
EAGERNESS = 1.2
FOLLOW_UPS = 4
SECOND_OPINION = 2


async def research_step(run: Run, step: PlanStep, dossier: Dossier, pages: int, rounds: int) -> Finding:
    """`pages` is this step's share of the run's ceiling."""
    set_status(run.progress, step, "running")
    # The reader writes the next searches, so it must not see what is to stay off the web.
    private = keeps_files_private(run)
    apart = {one.key: one for one in dossier.given if one.key in dossier.documents or (private and one.private)}
    shared = [source for source in dossier.given if source.key not in apart]
    own = await from_documents(run, step, dossier, list(apart.values()))
    finding = Finding(step, passages=public(run, own))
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
    finding.passages = list(dict.fromkeys(interleave([own, finding.passages])))
    return finding


async def from_documents(run: Run, step: PlanStep, dossier: Dossier, documents: list[Source]) -> list[Passage]:
    """What the sweep kept on this step, and the best by their words, in case a weak reader passed them over."""
    queries, most = [step.title, *step.queries], run.depth.passages
    if not dossier.documents:
        return await best_passages(run, queries, documents, most // 2 + 1) if documents else []
    passages = [passage for source in documents for passage in run.sources.passages_of(source)]
    kept = [passage for _, passage in rank(" ".join(queries), dossier.kept, run.language)[:most]]
    ranked = await asyncio.to_thread(choose, queries, passages, run.language, SECOND_OPINION if dossier.kept else most)
    return list(dict.fromkeys([*kept, *ranked]))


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
