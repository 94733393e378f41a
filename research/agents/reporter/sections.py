"""The reporter writes the sections and the summary from passages. Each is checked as soon as it is written."""

from research.agents.common.dossier import Dossier, interleave
from research.agents.common.drafts import Draft, Part, in_turns, say_once
from research.agents.common.prompting import Shelf, length, prompt
from research.agents.common.prose import write_prose
from research.agents.critic.patching import check_and_patch
from research.agents.reporter.brief import quote_section
from research.agents.reporter.comparison import write_table
from research.agents.researcher.reader import has_reader
from research.flow.calls import Tolerate
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.flow.task import Task
from research.llm.replies import shorten
from research.llm.types import UnusableReply
from research.messages import msg
from research.report.blocks import claims_in
from research.report.phrases import phrase
from research.report.report import Block, Subheading

QUOTED_SENTENCES = 4
SUMMARY_PASSAGES = 40


async def write_sections(run: Run, dossier: Dossier, draft: Draft) -> None:
    async def write(part: Part) -> None:
        if part.is_table:
            part.blocks = await write_table(run, dossier, part)
        else:
            part.blocks = await write_section(run, f"write/{part.id}", draft, part)

    results(await parallel(map(write, draft.parts)))
    say_once(run.sources, draft.parts)
    if dossier.whole:
        draft.gaps += [thing for part in draft.parts for thing in part.missing]


async def write_section(run: Run, key: str, draft: Draft, part: Part, tolerate: Tolerate = "nothing") -> list[Block]:
    """New text for the part, which adds to whatever it already says."""
    shelf = Shelf(run, run.sources.with_units(part.passages), as_written=has_reader(run) or bool(draft.reading))
    others = [other for other in draft.parts if other.heading != part.heading and not other.is_table]
    asked = prompt(
        run,
        "section",
        shelf,
        heading=part.heading,
        covers=part.covers,
        others=dict.fromkeys(f"{one.heading} ({one.covers})" if one.covers else one.heading for one in others),
        reading=draft.reading,
        has_subheadings=part.has_subheadings and not part.blocks,
        is_portion=sum(other.heading == part.heading for other in draft.parts) > 1,
        has_table=any(other.is_table for other in draft.parts),
        written=shorten(" ".join(claim.text for claim in claims_in(part.blocks)), 700),
        length=length(run, part.words),
    )
    try:
        prose = await write_prose(run, key, part, shelf, asked, tolerate)
    except UnusableReply as problem:
        run.progress.fall_back(
            "short_section", msg("write “%(heading)s”", heading=part.heading), problem, title=part.heading
        )
        return quote_section(f"{part.heading} {run.question}", part.passages, run.language, QUOTED_SENTENCES)
    part.missing += prose.missing
    return await check_and_patch(run, key, part, shelf, prose.blocks)


async def write_summary(run: Run, dossier: Dossier, draft: Draft) -> None:
    """From the sentences that passed their check, with their passages. Before there are any, from the best passages."""
    part = draft.summary
    said = [[claim for claim in claims_in(done.blocks) if claim.verdict != "unsupported"] for done in draft.parts]
    cited = list(dict.fromkeys(passage for claim in interleave(said) for passage in run.sources.passages_cited(claim)))
    best = (
        cited[: SUMMARY_PASSAGES + 3 * len(dossier.documents)]
        or dossier.passages()[: max(run.depth.passages, 2 * len(dossier.findings))]
    )
    shelf = Shelf(
        run, run.sources.with_units([*dossier.calculated(run.sources), *best])[: len(best) + SUMMARY_PASSAGES]
    )
    part.passages = list(shelf.by_id.values())
    shown = set(part.passages)
    lines = [
        [shelf.marked(claim) for claim in claims if shown.issuperset(run.sources.passages_cited(claim))]
        for claims in said
    ]
    asked = prompt(
        run,
        "summary",
        shelf,
        items=in_turns(lines),
        headings=[done.heading for done in draft.parts],
        points="up to 3" if dossier.plan.narrow else "3 to 5",
        gaps=draft.gaps,
        reading=draft.reading,
        find_gaps=not run.depth.revisions,
        length=length(run, part.words),
    )
    try:
        prose = await write_prose(run, "write/summary", part, shelf, asked)
    except UnusableReply as problem:
        run.progress.fall_back("short_section", msg("write the summary"), problem, title=part.heading)
        part.blocks = quote_section(run.question, part.passages, run.language, QUOTED_SENTENCES)
        return
    draft.gaps += prose.missing
    blocks: list[Block] = [block for block in prose.blocks if not isinstance(block, Subheading)]
    part.blocks = await check_and_patch(run, "write/summary", part, shelf, blocks)


def quote_if_nothing_stands(run: Run, draft: Draft) -> None:
    """When every sentence failed its check, the reader still gets what the sources say. The failures stay, marked."""
    claims, part = draft.claims(), draft.summary
    if not claims or any(claim.verdict != "unsupported" for claim in claims):
        return
    if blocks := quote_section(run.question, part.passages, run.language, QUOTED_SENTENCES):
        part.blocks = [*blocks, *part.blocks]
        run.progress.fall_short(
            "short_section", msg("No sentence that the model wrote passed its check."), title=part.heading
        )


def name_empty_steps(task: Task, dossier: Dossier, draft: Draft) -> None:
    empty = [finding.step for finding in dossier.findings if not finding.passages and finding.step.status != "failed"]
    draft.gaps += [phrase(task.language, "gap_step", title=step.title) for step in empty]
