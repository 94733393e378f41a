"""From a dossier to a report: written by the model or, without one, quoted from the sources."""

import asyncio

from research.agents.common.dossier import Dossier
from research.agents.common.drafts import say_once
from research.agents.reporter.answering import answer
from research.agents.reporter.brief import quote_section
from research.agents.reporter.filling import close_gaps
from research.agents.reporter.outliner import make_outline
from research.agents.reporter.quoted_headings import quote_under_headings
from research.agents.reporter.sections import name_empty_steps, quote_if_nothing_stands, write_sections, write_summary
from research.agents.reporter.weighing import weigh_figures, weigh_files
from research.agents.researcher.coverage import silent_files
from research.agents.researcher.giving_up import give_up
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.messages import msg
from research.report.blocks import claims_in, rewritten
from research.report.report import Coverage, Report, Section


async def write_report(run: Run, dossier: Dossier) -> Report:
    draft = await make_outline(run, dossier)
    if run.depth.revisions or dossier.documents:
        await write_sections(run, dossier, draft)
        if run.depth.revisions:
            await close_gaps(run, dossier, draft)
        await write_summary(run, dossier, draft)
    else:
        # A quick report is short enough to sum up from the passages, so its summary need not wait for the sections.
        name_empty_steps(run, dossier, draft)
        results(await parallel([write_summary(run, dossier, draft), write_sections(run, dossier, draft)]))
    if dossier.plan.narrow or all(claim.quoted for claim in claims_in(draft.summary.blocks)):
        say_once(run.sources, [draft.summary, *draft.parts])
    quote_if_nothing_stands(run, draft)
    return await if_evidenced(run, dossier, draft.as_report(run, dossier.calculations))


async def quote_sources(run: Run, dossier: Dossier) -> Report:
    """The evidence brief."""
    passages = dossier.everything(run.sources)
    report = await answer(run, passages)
    await asyncio.to_thread(quote_under_headings, run, report, passages)
    # A step that the user wrote may be about something that the question's words do not cover.
    for finding in dossier.findings:
        if finding.step.edited:
            said = {claim.text for claim in report.claims()}
            blocks = quote_section(finding.step.title, finding.passages, run.language, 3)
            blocks = rewritten(blocks, lambda quote: [] if quote.text in said else [quote], run.language)  # noqa: B023
            if claims_in(blocks):
                report.sections.append(Section(heading=finding.step.title, blocks=blocks))
    return await if_evidenced(run, dossier, report)


async def if_evidenced(run: Run, dossier: Dossier, report: Report) -> Report:
    if not report.claims():
        await give_up(run, dossier)
    passages = dossier.everything(run.sources)
    await asyncio.to_thread(weigh_figures, report, run.question, passages, run.sources, run.today)
    await asyncio.to_thread(weigh_files, report, run.question, passages)
    report.coverage = Coverage(absent=silent_files(run.sources, dossier))
    cited = {citation.source for claim in report.claims() for citation in claim.citations}
    for copy, original in dossier.copies.items():
        if copy not in cited:
            run.sources[copy].status = "skipped"
            run.sources[copy].reason = msg("A copy of “%(title)s”.", title=run.sources[original].title)
    return report
