"""From what a workflow returned to a report. Text of its own gets a verdict only from the check."""

import asyncio

from research.agents.common.drafts import Draft, Part, show_outline, show_verdicts
from research.agents.common.plans import heading
from research.agents.common.prose import lend_premises
from research.agents.critic.judge import check_sentences
from research.agents.planner.planning import own_plan
from research.citing.citations import clean_line, parse_blocks
from research.citing.structure import Heading, parts
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.reading.text import clean
from research.report.blocks import claims_in
from research.report.phrases import phrase
from research.report.report import Block, Report, Section, Subheading
from research.workflows import values
from research.workflows.faults import BrokenRule
from research.workflows.session import Session

MAX_CHARACTERS = 200_000


async def as_report(session: Session, returned: object) -> Report:
    if isinstance(returned, str):
        report = await from_markdown(session, returned)
    elif isinstance(returned, values.Report):
        report = await with_changes(session, returned)
    else:
        hint = " Is an `await` missing?" if asyncio.iscoroutine(returned) else ""
        raise BrokenRule(f"run() must return Markdown or a Report, and returned {type(returned).__name__}.{hint}")
    if worked := session.dossier or session.written:
        report.calculations = worked.calculations
    return report


async def from_markdown(session: Session, markdown: str) -> Report:
    run = session.run
    draft = Draft(own_plan(run).title, [], Part("summary", phrase(run.language, "summary"), [], 0))
    blocks = await blocks_of(session, markdown)
    found = await asyncio.to_thread(parts, clean(markdown), cut_short=False)
    levels = {clean_line(part.text): part.level for part in reversed(found) if isinstance(part, Heading)}
    if blocks and isinstance(first := blocks[0], Subheading) and levels.get(first.text) == 1:
        draft.title, blocks = heading(first.text), blocks[1:]
    for block in blocks:
        if isinstance(block, Subheading) and levels.get(block.text, 2) <= 2:
            draft.parts.append(Part(str(len(draft.parts) + 1), heading(block.text), [], 0))
        else:
            (draft.parts[-1] if draft.parts else draft.summary).blocks.append(block)
    if not draft.claims():
        raise BrokenRule("run() returned no sentence, so there is no report.")
    show_outline(run.progress, draft)
    await check(session, [draft.summary, *draft.parts])
    draft.gaps = session.written.gaps if session.written else []
    report = draft.as_report(run, [])
    # A section of code alone has no claim, but the workflow wrote it on purpose.
    report.sections = [Section(heading=part.heading, blocks=part.blocks) for part in draft.parts if part.blocks]
    report.kind = "report" if session.passages else "unsourced"
    report.by_agent = bool(session.agent and not session.passages)
    return report


async def with_changes(session: Session, returned: values.Report) -> Report:
    report, added = returned._written, []
    report.title = heading(str(returned.title)) or report.title
    for number, (title, markdown) in enumerate(returned._added, 1):
        blocks = await blocks_of(session, markdown)
        part = Part(f"added-{number}", heading(title), [], 0)
        part.blocks = [block for block in blocks if block != Subheading(text=part.heading)]
        added.append(part)
    await check(session, added)
    report.sections += [Section(heading=part.heading, blocks=part.blocks) for part in added if part.blocks]
    if any(part.blocks for part in added):
        report.note_own_words()
    return report


async def blocks_of(session: Session, markdown: str) -> list[Block]:
    if len(markdown) > MAX_CHARACTERS:
        raise BrokenRule(f"It returned {len(markdown):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    return await asyncio.to_thread(parse_blocks, clean(markdown), session.passages, session.run.language)


async def check(session: Session, written: list[Part]) -> None:
    run = session.run
    if session.passages:
        results(await parallel(check_part(run, part) for part in written if claims_in(part.blocks)))
        return
    reason = phrase(run.language, "reason_agent" if session.agent else "reason_unsourced")
    for claim in (claim for part in written for claim in claims_in(part.blocks)):
        claim.verdict, claim.reason = "unchecked", reason


async def check_part(run: Run, part: Part) -> None:
    """A sentence that fails is marked, not mended: these are the workflow's words."""
    lend_premises(part.blocks)
    await check_sentences(run, f"returned/{part.id}", claims_in(part.blocks))
    show_verdicts(run.progress, part, part.blocks)
