"""Planning with the user: the run waits until they approve the plan, edit it or answer the planner's question."""

from dataclasses import replace
from itertools import count

from research.agents.planner import make_plan
from research.agents.plans import Plan, PlanStep, show_plan
from research.flow.review import EditedStep, Review
from research.flow.run import Run
from research.reading.text import one_line


async def review_plan(run: Run, plan: Plan) -> Plan:
    for turn in count(1):
        if plan.reply:
            break
        show_plan(run, plan)
        request = {"question": plan.question, "choices": plan.choices, "steps": plan.outline()}
        review = run.wait_for(f"review/{turn}", request, Review)
        if answer := one_line(review.answer):
            run.remarks.append(f"{plan.question} {answer}".strip())
        if review.steps is not None and (is_changed(plan, review.steps) or not answer):
            return edited(plan, review.steps)
        if not answer:
            break
        # They answered a question to get on with it. After a remark of their own, they will want to see the result.
        asked, plan = plan.question, await make_plan(run)
        if asked:
            break
    return plan


def is_changed(plan: Plan, edits: list[EditedStep]) -> bool:
    return edited(plan, edits).outline() != plan.outline()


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
            own_queries = edit.queries not in ([], before.queries)
            if before.title == title:
                queries = edit.queries if own_queries else before.queries
                after = None if own_queries else new_ids.get(before.after)
                step = replace(before, id=step.id, queries=queries, after=after, edited=own_queries)
            elif not own_queries:
                # The proposed searches were for the old title.
                step.queries = [title]
        steps.append(step)
    removed = [step.title for step in plan.steps if step.id not in new_ids]
    return replace(plan, steps=steps, removed=removed, narrow=plan.narrow and not any(step.edited for step in steps))
