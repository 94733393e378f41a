"""The whole method. Code owns the control flow, and models make only the judgements.

    question → planner → (review) → researchers → coder → reporter → critic → podcaster
                                    search → select → read → what is missing? ↺

Every search, page and model call is a durable step, so a run is resumed by starting this again from the top.
"""

from research.agents.coder.calculating import calculate, needs_calculation
from research.agents.grid.filling import columns_of, fill_grid
from research.agents.planner.fixed_headings import take_heading_request, with_steps_for_headings
from research.agents.planner.planning import make_plan
from research.agents.planner.reviewing import awaits_price, review_plan
from research.agents.reporter.unsourced import answer_unsourced
from research.agents.reporter.writing import quote_sources, write_report
from research.agents.researcher.files import given_sources
from research.agents.researcher.investigation import investigate
from research.flow.run import Run
from research.report.report import Report

PHASES = ("Plan", "Research", "Calculate", "Write")


async def chain(run: Run) -> Report:
    if run.options.columns:
        with run.progress.phase("Plan"):
            await given_sources(run)
        return await fill_grid(run, run.options.columns)

    take_heading_request(run)
    with run.progress.phase("Plan"):
        given = await given_sources(run)
        plan = with_steps_for_headings(run, await make_plan(run, given))
        if run.options.review or awaits_price(run, plan):
            plan = await review_plan(run, given, plan)

    if plan.is_grid:
        return await fill_grid(run, columns_of(plan), plan.title)

    if plan.reply or run.options.no_search:
        with run.progress.phase("Write"):
            return await answer_unsourced(run, plan)

    with run.progress.phase("Research"):
        dossier = await investigate(run, plan)

    if run.has_model and needs_calculation(run, dossier):
        with run.progress.phase("Calculate"):
            await calculate(run, dossier)

    with run.progress.phase("Write"):
        # Each section is checked as soon as it is written, and the critic sends gaps back to research.
        return await (write_report if run.has_model else quote_sources)(run, dossier)
