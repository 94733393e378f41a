"""What the critic finds missing goes back to research or calculation, and is written in."""

from dataclasses import replace

from research.agents.coder.calculating import calculate
from research.agents.common.dossier import Dossier, interleave
from research.agents.common.drafts import Draft, Part, say_once, show_outline
from research.agents.common.plans import PlanStep, searches
from research.agents.common.privacy import safe_query
from research.agents.critic.gaps import Gap, find_gaps
from research.agents.reporter.comparison import write_table
from research.agents.reporter.sections import write_section
from research.agents.researcher.gathering import digest
from research.agents.researcher.investigation import add_steps
from research.agents.researcher.reader import best_passages
from research.evidence.retrieval.ranking import rank
from research.evidence.sources import Passage
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg
from research.text.words import terms

WORDS_A_GAP = 150
PASSAGES_A_GAP = 4


async def close_gaps(run: Run, dossier: Dossier, draft: Draft) -> None:
    """The last review changes nothing, so that what it finds is what the report names as missing."""
    for revision in range(1, run.depth.revisions + 2):
        try:
            gaps = await find_gaps(run, dossier, draft)
        except UnusableReply as problem:
            run.progress.fall_back("short_review", msg("review the draft for gaps"), problem)
            draft.gaps += [finding.missing for finding in dossier.findings if finding.missing]
            return
        key = f"revise/{revision}"
        may_go_on = gaps and revision <= run.depth.revisions and await run.may_gather(key)
        if not (may_go_on and await fill(run, key, dossier, draft, gaps)):
            draft.gaps += [gap.missing for gap in gaps]
            return


async def fill(run: Run, key: str, dossier: Dossier, draft: Draft, gaps: list[Gap]) -> bool:
    """Researches or calculates what is missing, and writes it in. False if that added nothing."""
    evidence = await search_for(run, dossier, gaps)
    if sums := [gap for gap in gaps if gap.calculate]:
        known = len(dossier.calculated(run.sources))
        await calculate(run, dossier, wanted="; ".join(gap.missing for gap in sums))
        evidence[sums[0].missing] = dossier.calculated(run.sources)[known:] + evidence.get(sums[0].missing, [])
    for gap in gaps:
        evidence[gap.missing] = evidence.get(gap.missing) or await overlooked(run, dossier, draft, gap)
    before = len(draft.claims())
    # Gaps in one section are written together, or each writer would not know of the other's text.
    additions: dict[str, tuple[Part, list[Gap]]] = {}
    for gap in gaps:
        if evidence.get(gap.missing):
            part = home_of(draft, gap)
            additions.setdefault(part.id, (part, []))[1].append(gap)
    if not additions:
        return False
    show_outline(run.progress, draft)

    async def extend(part: Part, gaps: list[Gap]) -> None:
        passages = interleave([evidence[gap.missing] for gap in gaps])
        covers = "; ".join(gap.missing for gap in gaps)
        addition = replace(part, passages=passages, covers=covers, words=WORDS_A_GAP * len(gaps))
        part.blocks += await write_section(run, f"{key}/write/{part.id}", draft, addition, tolerate="anything")

    async def refill(part: Part) -> None:
        part.blocks = await write_table(run, dossier, part, tolerate="anything")

    writers = [extend(part, gaps) for part, gaps in additions.values() if not part.is_table]
    results(await parallel([*writers, *(refill(part) for part in draft.parts if part.is_table)]))
    say_once(run.sources, draft.parts)
    draft.parts = [part for part in draft.parts if part.blocks or not part.id.startswith("added-")]
    return len(draft.claims()) > before


async def search_for(run: Run, dossier: Dossier, gaps: list[Gap]) -> dict[str, list[Passage]]:
    """New passages for each gap that is worth a search, by the gap's name."""
    tried = {query for finding in dossier.findings for query in finding.queries}
    steps: dict[str, PlanStep] = {}
    for gap in gaps:
        queries = [query for query in searches([safe_query(run, dossier.plan, gap.query)]) if query not in tried]
        if queries and gap.missing not in steps:
            # The critic has seen the files, and a step's title reaches the reader, who writes further searches.
            title = safe_query(run, dossier.plan, gap.missing) or queries[0]
            steps[gap.missing] = PlanStep(str(int(dossier.plan.next_id()) + len(steps)), title, queries)
    findings = await add_steps(run, dossier, list(steps.values()), share=0.7)
    return {name: finding.passages for name, finding in zip(steps, findings, strict=True)}


async def overlooked(run: Run, dossier: Dossier, draft: Draft, gap: Gap) -> list[Passage]:
    """Passages about the gap that are at hand but not cited. The report must not say that it could not be found."""
    cited = {passage for claim in draft.claims() for passage in run.sources.passages_cited(claim)}
    # A gap whose words are private gets no search, so this is also the only look for it in the files.
    in_files = await best_passages(run, [gap.missing], dossier.given, PASSAGES_A_GAP)
    at_hand = dict.fromkeys([*dossier.calculated(run.sources), *dossier.passages(), *in_files])
    unused = [passage for passage in at_hand if passage not in cited]
    wanted = set(terms(gap.missing, run.language))
    return [
        passage
        for _, passage in rank(gap.missing, unused, run.language)[:PASSAGES_A_GAP]
        if 2 * len(wanted.intersection(terms(f"{passage.title} {passage.text}", run.language))) > len(wanted)
    ]


def home_of(draft: Draft, gap: Gap) -> Part:
    if gap.section and 1 <= gap.section <= len(draft.parts):
        return draft.parts[gap.section - 1]
    id = f"added-{digest(gap.missing)[:6]}"
    if earlier := next((part for part in draft.parts if part.id == id), None):
        return earlier
    draft.parts.append(Part(id, gap.missing[:1].upper() + gap.missing[1:], [], WORDS_A_GAP))
    return draft.parts[-1]
