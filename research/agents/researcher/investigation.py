"""Carries out a plan: researchers side by side, then the steps that waited for them."""

import logging

from research.agents.common.dossier import Dossier, Finding
from research.agents.common.plans import Plan, PlanStep, set_status, show_plan
from research.agents.planner.planning import own_plan
from research.agents.planner.replanning import fan_out, steps_for_gaps
from research.agents.researcher.consulting import with_tool_results
from research.agents.researcher.files import given_sources
from research.agents.researcher.gathering import announce, read
from research.agents.researcher.giving_up import give_up
from research.agents.researcher.ladder import read_documents, read_long_pages
from research.agents.researcher.reader import best_passages, has_reader
from research.agents.researcher.researching import research_step
from research.evidence.retrieval.question import understand
from research.evidence.sources import PRIVATE_KINDS, Source
from research.flow.parallel import Failure, parallel, results
from research.flow.progress import Progress
from research.flow.run import Run
from research.llm.types import ModelError
from research.messages import msg
from research.search.addresses import addresses_in
from research.search.types import Hit
from research.text.words import terms

logger = logging.getLogger(__name__)

# The plan's share of the run's pages when gaps may need the rest.
PLAN_SHARE = 0.75
MOST_ADDRESSES = 10


async def investigate(run: Run, plan: Plan) -> Dossier:
    show_plan(run.progress, plan)
    given, named = await with_tool_results(run, plan, await given_sources(run)), await read_addresses(run)
    dossier = Dossier(plan, [*given, *named])
    if not (dossier.given or run.options.web):
        await give_up(run, dossier)
    if run.has_model:
        await read_documents(run, dossier, [*(source for source in given if source.kind in PRIVATE_KINDS), *named])
    allowed = int(run.depth.pages * (PLAN_SHARE if run.has_model and run.depth.revisions else 1))
    while pending := [step for step in plan.steps if step.status == "pending"]:
        ready = [step for step in pending if not any(other.id == step.after for other in pending)]
        # A step that waits will fan out, and so counts double.
        weight = len(ready) + 2 * (len(pending) - len(ready))
        pages = (allowed - dossier.pages_used()) * len(ready) // weight
        await run_steps(run, dossier, await fanned_out(run, dossier, ready), pages, run.depth.rounds)
    if run.options.depth == "deep" and run.has_model and dossier.sources() and await run.may_gather("replan"):
        await add_steps(run, dossier, await steps_for_gaps(run, dossier), share=0.5)
    if missed_subject(run, dossier):
        await search_as_asked(run, dossier)
    if not dossier.passages():
        await fall_back_on_ranking(run, dossier)
    elif has_reader(run):
        await read_long_pages(run, dossier)
    return dossier


async def add_steps(run: Run, dossier: Dossier, steps: list[PlanStep], share: float) -> list[Finding]:
    """Researches steps that the plan did not foresee, with a share of the pages that are left."""
    if not steps:
        return []
    dossier.plan.steps += steps
    show_plan(run.progress, dossier.plan)
    pages = int((run.depth.pages - dossier.pages_used()) * share)
    return await run_steps(run, dossier, steps, pages, rounds=max(1, run.depth.rounds // 2))


async def run_steps(run: Run, dossier: Dossier, steps: list[PlanStep], pages: int, rounds: int) -> list[Finding]:
    async def research(step: PlanStep, share: int) -> Finding:
        finding = await research_step(run, step, dossier, share, rounds)
        if finding.errors and not finding.searched:
            fail(run.progress, step, msg("The search failed. %(cause)s", cause=finding.errors[0]))
        else:
            set_status(run.progress, step, "done")
            for error in finding.errors:
                run.progress.notice(msg("A search failed. %(cause)s", cause=error))
        return finding

    # The first steps take what is left over.
    shares = [(pages + place) // len(steps) for place in reversed(range(len(steps)))]
    findings = []
    for step, outcome in zip(steps, await parallel(map(research, steps, shares)), strict=True):
        if isinstance(outcome, Failure):
            if isinstance(outcome.error, ModelError):
                raise outcome.error
            logger.error("A researcher failed.", exc_info=outcome.error)
            fault = msg(
                "An unexpected %(kind)s, which the log describes, ended “%(title)s”.",
                kind=type(outcome.error).__name__,
                title=step.title,
            )
            outcome = Finding(step, fault=fault)
            fail(run.progress, step, fault)
        findings.append(outcome)
    await dossier.add(run.sources, findings)
    return findings


def fail(progress: Progress, step: PlanStep, cause: str) -> None:
    set_status(progress, step, "failed")
    progress.fall_short("short_step", cause, title=step.title)


async def fanned_out(run: Run, dossier: Dossier, ready: list[PlanStep]) -> list[PlanStep]:
    """Replaces, in the plan too, each step that was waiting by one for each thing that it waited for."""
    plan, steps = dossier.plan, []
    expansions = results(await parallel(fan_out(run, dossier, step) for step in ready))
    for step, by_name in zip(ready, expansions, strict=True):
        place = plan.steps.index(step)
        plan.steps[place : place + 1] = parts = list(by_name.values()) or [step]
        steps += parts
        if plan.criteria and len(by_name) > 1:
            plan.items = plan.items or list(by_name)
    if any(expansions):
        show_plan(run.progress, plan)
    return steps


async def read_addresses(run: Run) -> list[Source]:
    addresses = addresses_in(run.question)
    if addresses and not run.options.web:
        advice = msg("Add the web%(option)s.", option=run.services.option("--web"))
        run.progress.notice(
            msg(
                "Addresses in the question were not read, since only your files are searched. %(advice)s", advice=advice
            )
        )
        return []
    if len(addresses) > MOST_ADDRESSES:
        run.progress.notice(msg("Only the first %(limit)s addresses in the question were read.", limit=MOST_ADDRESSES))
    hits = [Hit(url=address, title="") for address in addresses[:MOST_ADDRESSES]]
    sources = results(await parallel(read(run, hit, filtered=False) for hit in hits))
    for source in sources:
        announce(run.progress, None, source)
        if source.status != "read":
            run.progress.notice(
                msg("%(url)s, from the question, could not be read. %(cause)s", url=source.url, cause=source.reason)
            )
    return [source for source in sources if source.status == "read"]


def missed_subject(run: Run, dossier: Dossier) -> bool:
    """A small local model may also search for "the oil embargo" when asked about 1973, or only in English."""
    if not (dossier.passages() and run.services.model.local):
        return not dossier.passages()
    question = understand(run.question, run.language)
    searched = terms(" ".join(query for finding in dossier.findings for query in finding.queries), run.language)
    return set(searched).isdisjoint(question.anchors or question.terms)


async def search_as_asked(run: Run, dossier: Dossier) -> None:
    """A weak planner's searches may miss what the question itself finds. A plan that the user approved stands."""
    if run.options.review or not any(finding.searched for finding in dossier.findings):
        return
    (step,) = own_plan(run).steps
    step.id = dossier.plan.next_id()
    step.queries = [query for query in step.queries if all(query not in done.queries for done in dossier.findings)]
    if run.has_model and step.queries:
        run.progress.notice(
            msg("The plan's searches missed the subject, so the question was searched as it was asked.")
        )
        await add_steps(run, dossier, [step], share=0.5)


async def fall_back_on_ranking(run: Run, dossier: Dossier) -> None:
    """A weak reader may keep nothing of pages that hold the answer. The writers can still find that they do not."""
    for finding in dossier.findings:
        queries = [run.question, finding.step.title, *finding.queries]
        finding.passages = await best_passages(run, queries, dossier.sources(), run.depth.passages)
    if not dossier.passages():
        await give_up(run, dossier)
    run.progress.notice(
        msg("The reader kept no passage, so the report rests on those that best match the question's words.")
    )
