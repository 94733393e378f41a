"""Planning with the user: the run waits until they approve the plan, edit it or answer the planner's question."""

import asyncio
from dataclasses import replace
from itertools import count
from typing import Any

from research.agents.common.plans import Plan, PlanStep, show_plan
from research.agents.common.prompting import size_of
from research.agents.planner.fixed_headings import with_steps_for_headings
from research.agents.planner.planning import make_plan
from research.evidence.sources import Source
from research.flow.review import MAX_STEPS, EditedStep, Review
from research.flow.run import Run
from research.reading.text import one_line


async def review_plan(run: Run, given: list[Source], plan: Plan) -> Plan:
    for turn in count(1):
        if plan.reply:
            break
        show_plan(run.progress, plan)
        request: dict[str, Any] = {"question": plan.question, "choices": plan.choices, "steps": plan.outline()}
        if plan.is_grid:
            request["grid"] = await asyncio.to_thread(extent_of_grid, run)
        review = run.wait_for(f"review/{turn}", request, Review)
        plan = plan if review.steps is None else edited(plan, review.steps)
        if not (answer := one_line(review.answer)):
            break
        run.remarks.append(f"{plan.question} {answer}".strip())
        proposed = with_steps_for_headings(run, await make_plan(run, given, plan))
        asked, plan = plan.question, keeping_edits(proposed, plan)
        # They answered a question to get on with it. After a remark of their own, they will want to see the result.
        if asked and not awaits_price(run, plan):
            break
    return plan


def awaits_price(run: Run, plan: Plan) -> bool:
    """A grid may cost more than its depth allows, so its user sees the columns and the price first."""
    return plan.is_grid and run.options.attended


def extent_of_grid(run: Run) -> dict[str, int]:
    return {"rows": len(run.files), "tokens": sum(size_of(run.sources.passages_of(file)) for file in run.files)}


def edited(plan: Plan, edits: list[EditedStep]) -> Plan:
    steps: list[PlanStep] = []
    new_ids: dict[str | None, str] = {}
    for number, edit in enumerate(edits, 1):
        title = one_line(edit.title)
        before = next(
            (step for step in plan.steps if step.id == edit.id or (not edit.id and step.title == title)), None
        )
        step = PlanStep(str(number), title, edit.queries or [title], edited=True)
        if before:
            new_ids[before.id] = step.id
            # A step that was to search only the files does not turn to the web by being reworded.
            queries = edit.queries or (before.queries if before.title == title or not before.queries else [title])
            after = new_ids.get(before.after) if queries == before.queries else None
            changed = before.edited or (title, queries) != (before.title, before.queries)
            step = replace(before, id=step.id, title=title, queries=queries, after=after, edited=changed)
        steps.append(step)
    dropped = [*plan.removed, *(step.title for step in plan.steps if step.id not in new_ids)]
    removed = [title for title in dict.fromkeys(dropped) if all(title != step.title for step in steps)]
    return replace(plan, steps=steps, removed=removed, narrow=plan.narrow and not any(step.edited for step in steps))


def keeping_edits(new: Plan, reviewed: Plan) -> Plan:
    """Whatever the planner made of them, the user's own steps stay as they wrote them, and those they removed go."""
    own = {step.title.casefold(): step for step in reviewed.steps if step.edited}
    removed = {title.casefold() for title in reviewed.removed}
    wanted = [step for step in new.steps if step.title.casefold() not in removed]
    steps = [own.pop(step.title.casefold(), step) for step in wanted] + list(own.values())
    while len(steps) > MAX_STEPS:
        steps.remove(next(step for step in reversed(steps) if not step.edited))
    if not steps:
        return replace(reviewed, question="", choices=[])
    ids: dict[str | None, str] = {step.id: str(number) for number, step in enumerate(steps, 1) if not step.edited}
    steps = [
        replace(step, id=str(number), after=None if step.edited else ids.get(step.after))
        for number, step in enumerate(steps, 1)
    ]
    narrow = new.narrow and not any(step.edited for step in steps)
    return replace(new, steps=steps, removed=reviewed.removed, narrow=narrow)
