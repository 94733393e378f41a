"""The planner's second thoughts: fanning a step out over what an earlier one found, and new steps for gaps."""

from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel

from research.agents.common.dossier import Dossier, interleave
from research.agents.common.plans import MOST_ITEMS, MOST_QUERIES, Lenient, PlanStep, ProposedStep, heading, searches
from research.agents.common.privacy import public
from research.agents.common.prompting import Shelf, prompt
from research.flow.calls import Request
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg

MOST_NEW_STEPS = 4
PRIVACY_NOTICE = msg(
    "Names found only in your files were kept out of web searches. "
    "To have them searched for, allow searching with the files' text (--search-with-file-text)."
)


class Item(BaseModel):
    name: str
    queries: Annotated[list[str], Lenient] = []


class Expansion(BaseModel):
    items: list[Item]


class FurtherSteps(BaseModel):
    steps: list[ProposedStep]


async def fan_out(run: Run, dossier: Dossier, step: PlanStep) -> dict[str, PlanStep]:
    """One step for each name that the awaited step found, by name. Empty when the step should run as planned."""
    awaited = [finding for finding in dossier.findings if step.after and finding.step.is_within(step.after)]
    found = interleave([finding.passages for finding in awaited])
    passages = public(run, found)
    if len(passages) < len(found):
        run.progress.notice(PRIVACY_NOTICE)
    if not passages:
        return {}
    most = min(run.depth.steps, MOST_ITEMS)
    asked = prompt(run, "expand", Shelf(run, passages[:24]), earlier=awaited[0].step.title, step=step.title, most=most)
    key, longest = f"research/{step.id}/expand", {"items": most, "queries": MOST_QUERIES}
    request = Request(key, "planner", asked, 100 + 70 * most, tolerate="outage", gathering=True, longest=longest)
    try:
        expansion = await run.calls.decide(request, Expansion)
    except UnusableReply as problem:
        run.progress.notice(
            msg(
                "The model could not split up “%(title)s”, so it was researched as one step. %(cause)s",
                title=step.title,
                cause=problem,
            )
        )
        return {}
    items = list({heading(item.name): item for item in expansion.items if heading(item.name)}.items())[:most]
    return {
        name: replace(
            step,
            id=f"{step.id}.{number}",
            title=f"{step.title}: {name}",
            queries=searches(item.queries) or [f"{name} {step.title}"],
            after=None,
        )
        for number, (name, item) in enumerate(items, 1)
    }


async def steps_for_gaps(run: Run, dossier: Dossier) -> list[PlanStep]:
    shelf = Shelf(run, public(run, dossier.passages())[:50])
    asked = prompt(run, "replan", shelf, findings=dossier.findings, plan=dossier.plan, most=MOST_NEW_STEPS)
    longest = {"steps": MOST_NEW_STEPS, "queries": MOST_QUERIES}
    request = Request("replan", "planner", asked, 700, tolerate="outage", gathering=True, longest=longest)
    try:
        further = await run.calls.decide(request, FurtherSteps)
    except UnusableReply as problem:
        run.progress.notice(msg("The model could not plan again for gaps. %(cause)s", cause=problem))
        return []
    first, known = int(dossier.plan.next_id()), {step.title for step in dossier.plan.steps}
    proposed = [step for step in further.steps if heading(step.title) not in {"", *known} and searches(step.queries)]
    return [step.as_step(str(number)) for number, step in enumerate(proposed[:MOST_NEW_STEPS], first)]
