"""Headings that a template or the question fixes. Code places them, so that each appears, in order."""

import re
from typing import NamedTuple

from research.agents.common.plans import Plan, PlanStep
from research.agents.planner.heading_request import heading_request
from research.flow.options import ReportTemplate
from research.flow.run import Run
from research.flow.task import Task
from research.messages import msg
from research.text.words import terms

# Not the colon in "10:30" or in an address.
COLON = re.compile(r"(?<!\d)[:：](?!/)|[:：](?![\d/])")
MOST_ASKED = 30


class Fixed(NamedTuple):
    heading: str
    covers: str


def fixed_headings(task: Task) -> list[Fixed]:
    return [as_fixed(line) for line in task.options.template.outline] if task.options.template else []


def as_fixed(line: str) -> Fixed:
    heading, *covers = COLON.split(line, maxsplit=1)
    return Fixed(heading.strip() or line, "".join(covers).strip())


def take_heading_request(run: Run) -> None:
    """The question's headings follow the template's. Without a model, the request's own words would be searched for."""
    subject, asked = heading_request(run.question)
    if len(asked) > MOST_ASKED:
        run.progress.notice(msg("Only the first %(limit)s headings in the question were used.", limit=MOST_ASKED))
        del asked[MOST_ASKED:]
    known = {fixed.heading.casefold() for fixed in fixed_headings(run)}
    if asked:
        template = run.options.template or ReportTemplate(name="")
        outline = (*template.outline, *(line for line in asked if as_fixed(line).heading.casefold() not in known))
        run.options = run.options.model_copy(update={"template": template.model_copy(update={"outline": outline})})
        if not run.has_model and terms(subject, run.language):
            run.question = subject


def with_steps_for_headings(task: Task, plan: Plan) -> Plan:
    """A planner is told of the headings. Without one, each is searched for beside the subject."""
    headings = fixed_headings(task)
    if headings and task.options.no_search:
        # Each step is then written as a section.
        plan.steps = [PlanStep(str(number), fixed.heading, []) for number, fixed in enumerate(headings, 1)]
    elif not task.has_model:
        subject = plan.steps[0].queries[:1]
        for fixed in headings[: task.depth.steps - 1]:
            plan.steps.append(PlanStep(plan.next_id(), fixed.heading, [" ".join([*subject, fixed.heading])]))
    return plan
