"""The critic sees that each thing asked for is answered or named as missing, and sends real gaps back."""

from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel

from research.agents.coder.calculating import calculate
from research.agents.common.dossier import Dossier
from research.agents.common.drafts import Draft, Part, in_turns, say_once, show_outline
from research.agents.common.plans import Lenient, PlanStep, heading, searches
from research.agents.common.prompting import as_data, prompt
from research.agents.investigation import add_steps
from research.agents.reporter.comparison import write_table
from research.agents.reporter.sections import write_section
from research.agents.researcher.files import safe_query
from research.agents.researcher.gathering import digest
from research.agents.researcher.reader import best_passages
from research.agents.researcher.researching import interleave
from research.evidence.retrieval.ranking import rank
from research.evidence.sources import Passage
from research.flow.calls import Request
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg
from research.report.blocks import claims_in
from research.report.report import Grid
from research.text.words import terms

MOST_GAPS = 4
WORDS_A_GAP = 150
PASSAGES_A_GAP = 4


class Gap(BaseModel):
    missing: str
    section: Annotated[int | None, Lenient] = None
    query: Annotated[str, Lenient] = ""
    calculate: Annotated[bool, Lenient] = False


class Gaps(BaseModel):
    gaps: list[Gap]


async def close_gaps(run: Run, dossier: Dossier, draft: Draft) -> None:
    """The last review changes nothing, so that what it finds is what the report names as missing."""
    for revision in range(1, run.depth.revisions + 2):
        try:
            gaps = await find_gaps(run, dossier, draft)
        except UnusableReply as problem:
            run.fall_back("short_review", msg("review the draft for gaps"), problem)
            draft.gaps += [finding.missing for finding in dossier.findings if finding.missing]
            return
        key = f"revise/{revision}"
        may_go_on = gaps and revision <= run.depth.revisions and await run.may_gather(key)
        if not (may_go_on and await fill(run, key, dossier, draft, gaps)):
            draft.gaps += [gap.missing for gap in gaps]
            return


async def find_gaps(run: Run, dossier: Dossier, draft: Draft) -> list[Gap]:
    lines = in_turns([[as_data(text) for text in (f"{part.heading}:", *texts_of(part))] for part in draft.parts])
    asked = prompt(
        run,
        "review",
        items=lines,
        whole=len(lines),
        plan=dossier.plan,
        most=MOST_GAPS,
        searched=[query for finding in dossier.findings for query in finding.queries][:40],
        has_tables=any(source.content.tables for source in dossier.sources()),
    )
    request = Request("review", "critic", asked, 600, tolerate="anything", longest={"gaps": MOST_GAPS})
    gaps = (await run.decide(request, Gaps)).gaps
    return [gap.model_copy(update={"missing": heading(gap.missing)}) for gap in gaps if heading(gap.missing)][
        :MOST_GAPS
    ]


def texts_of(part: Part) -> list[str]:
    if part.is_table and (table := next((block for block in part.blocks if isinstance(block, Grid)), None)):
        rows = (zip(table.head, row, strict=True) for row in table.rows)
        return ["; ".join(f"{name}: {cell.text}" for name, cell in row) + " ¶" for row in rows]
    passed = [claim for claim in claims_in(part.blocks) if claim.verdict != "unsupported"]
    return [f"{claim.context} {claim.text}" for claim in passed]


async def fill(run: Run, key: str, dossier: Dossier, draft: Draft, gaps: list[Gap]) -> bool:
    """Researches or calculates what is missing, and writes it in. False if that added nothing."""
    evidence = await search_for(run, dossier, gaps)
    if sums := [gap for gap in gaps if gap.calculate]:
        known = len(dossier.calculated(run))
        await calculate(run, dossier, wanted="; ".join(gap.missing for gap in sums))
        evidence[sums[0].missing] = dossier.calculated(run)[known:] + evidence.get(sums[0].missing, [])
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
    show_outline(run, draft)

    async def extend(part: Part, gaps: list[Gap]) -> None:
        passages = interleave([evidence[gap.missing] for gap in gaps])
        covers = "; ".join(gap.missing for gap in gaps)
        addition = replace(part, passages=passages, covers=covers, words=WORDS_A_GAP * len(gaps))
        part.blocks += await write_section(run, f"{key}/write/{part.id}", draft, addition, tolerate="anything")

    async def refill(part: Part) -> None:
        part.blocks = await write_table(run, dossier, part, tolerate="anything")

    writers = [extend(part, gaps) for part, gaps in additions.values() if not part.is_table]
    results(await parallel([*writers, *(refill(part) for part in draft.parts if part.is_table)]))
    say_once(run, draft.parts)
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
    cited = {passage for claim in draft.claims() for passage in run.passages_cited(claim)}
    # A gap whose words are private gets no search, so this is also the only look for it in the files.
    in_files = await best_passages(run, [gap.missing], dossier.given, PASSAGES_A_GAP)
    at_hand = dict.fromkeys([*dossier.calculated(run), *dossier.passages(), *in_files])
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
