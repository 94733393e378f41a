"""The chain's stages, as workflows get them. Each imports its agent on use, so that `import deertrail` is quick."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from research.flow.review import MAX_STEPS, EditedStep
from research.flow.run import Paused
from research.messages import msg
from research.reading.text import one_line
from research.workflows.session import Session, current
from research.workflows.values import Passage, Report, view

if TYPE_CHECKING:
    from research.agents.common.dossier import Dossier, Finding


@contextmanager
def stage(name: str) -> Iterator[Session]:
    session = current()
    session.require_own_task(name)
    if session.written and not session.plan:
        session.refuse(f"{name}() cannot follow standard(). Use plan(), research(), calculate() and write() instead.")
    try:
        yield session
    except Paused as pause:
        session.fatal = pause
        raise


async def standard() -> Report:
    """The whole standard chain, in the phases Plan, Research, Calculate and Write."""
    from research.agents.chain import chain

    with stage("standard") as session:
        if session.plan:
            session.refuse("standard() plans and researches by itself, so it cannot follow plan() or research().")
        session.written = await chain(session.run)
        return Report(session, session.written)


async def plan() -> list[str]:
    """The topics to research. A user who asked to review the plan does so here."""
    from research.agents.planner.planning import make_plan
    from research.agents.planner.reviewing import review_plan
    from research.agents.researcher.files import given_sources

    with stage("plan") as session:
        if session.plan:
            session.refuse("plan() comes once, before research(). For further topics, ask agent().")
        given = await given_sources(session.run)
        proposed = await make_plan(session.run, given)
        session.plan = await review_plan(session.run, given, proposed) if session.run.options.review else proposed
        return [step.title for step in session.plan.steps]


async def research(topics: Iterable[str]) -> list[Passage]:
    """Searches and reads for all topics side by side, and returns the passages that were kept, best first."""
    from research.agents.common.dossier import interleave

    with stage("research") as session:
        titles = [one_line(topic)[:400] for topic in ([topics] if isinstance(topics, str) else topics)]
        titles = list(dict.fromkeys(filter(None, titles)))
        if len(titles) > MAX_STEPS:
            session.refuse(f"research() takes up to {MAX_STEPS} topics at once, and was given {len(titles)}.")
        found = await (go_further(session, session.dossier, titles) if session.dossier else begin(session, titles))
        best = dict.fromkeys(interleave([finding.passages for _, finding in found]))
        return [view(session, one, (topic for topic, finding in found if one in finding.passages)) for one in best]


async def begin(session: Session, titles: list[str]) -> list[tuple[str, "Finding"]]:
    from research.agents.common.plans import Plan
    from research.agents.planner.planning import own_plan
    from research.agents.planner.reviewing import edited, review_plan
    from research.agents.researcher.files import given_sources
    from research.agents.researcher.investigation import investigate

    run, planned = session.run, session.plan
    if not titles and planned and planned.reply:
        return []
    if not titles:
        session.refuse("research() needs at least one topic.")
    chosen = planned or Plan(own_plan(run).title, [])
    if titles != [step.title for step in chosen.steps]:
        # As when a user edits the plan: a planned topic keeps its searches, and a new one is searched as it is.
        chosen = edited(chosen, [EditedStep(title=title) for title in titles])
        chosen.reply = ""
    if run.options.review and not planned:
        chosen = await review_plan(run, await given_sources(run), chosen)
    session.plan = chosen
    if run.options.no_search:
        return []
    topics = {step.id: step.title for step in chosen.steps}
    session.dossier = await investigate(run, chosen)
    return [(topics.get(f.step.id.partition(".")[0], f.step.title), f) for f in session.dossier.findings]


async def go_further(session: Session, dossier: "Dossier", titles: list[str]) -> list[tuple[str, "Finding"]]:
    from research.agents.common.plans import PlanStep, show_plan
    from research.agents.researcher.investigation import run_steps

    run, first = session.run, int(dossier.plan.next_id())
    if not (titles and await run.may_gather(f"further/{first}")):
        return []
    steps = [PlanStep(str(number), title, [title], edited=True) for number, title in enumerate(titles, first)]
    dossier.plan.steps += steps
    show_plan(run.progress, dossier.plan)
    pages = max(0, run.depth.pages - dossier.pages_used())
    if run.options.web and pages < len(steps):
        run.progress.fall_short(
            "short_part",
            msg("Some topics were not searched: this depth allows %(pages)s pages a run.", pages=run.depth.pages),
        )
    return list(zip(titles, await run_steps(run, dossier, steps, pages, run.depth.rounds), strict=True))


async def calculate(wanted: str = "") -> list[Passage]:
    """Has the coder work out what is `wanted` or, without it, whatever the question needs. Its results can be cited."""
    from research.agents.coder import calculating

    with stage("calculate") as session:
        run, dossier = session.run, researched(session, "calculate")
        if not dossier:
            return []
        if wanted or (run.has_model and calculating.needs_calculation(run, dossier)):
            await calculating.calculate(run, dossier, wanted)
        return [view(session, passage) for passage in dossier.calculated(run.sources)]


async def write() -> Report:
    """The standard report on all that has been researched and calculated; without a model, an evidence brief."""
    from research.agents.reporter.unsourced import answer_unsourced
    from research.agents.reporter.writing import quote_sources, write_report

    with stage("write") as session:
        run, dossier = session.run, researched(session, "write")
        if dossier:
            session.written = await (write_report if run.has_model else quote_sources)(run, dossier)
        else:
            assert session.plan
            session.written = await answer_unsourced(run, session.plan)
        return Report(session, session.written)


def researched(session: Session, name: str) -> "Dossier | None":
    """None for a greeting, and when the user asked for no search."""
    if not (session.dossier or (session.plan and (session.plan.reply or session.run.options.no_search))):
        session.refuse(f"{name}() works on what research() found, so await research() first.")
    return session.dossier
