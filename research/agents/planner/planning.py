"""The planner turns a question into steps. With no model, the question is its own plan."""

import re
from dataclasses import replace
from itertools import islice
from typing import Annotated, Literal

from pydantic import BaseModel

from research.agents.common.plans import (
    MOST_CRITERIA,
    MOST_ITEMS,
    MOST_QUERIES,
    Lenient,
    Plan,
    PlanStep,
    ProposedStep,
    heading,
    headings,
)
from research.agents.common.privacy import hides_earlier_question, keeps_files_private
from research.agents.common.prompting import QUESTION_SHARE, Shelf, as_data, prompt
from research.brief.leads import first_queries
from research.brief.scope import with_subject
from research.evidence.retrieval.ranking import openings
from research.evidence.sources import Source
from research.evidence.units import headings_of
from research.flow.calls import Request
from research.flow.review import MAX_STEPS
from research.flow.run import Run
from research.flow.sources import Sources
from research.flow.task import Task
from research.llm.tokens import estimate_tokens
from research.llm.types import UnusableReply
from research.messages import msg
from research.reading.text import one_line
from research.text.words import terms

# Of all the files together.
MOST_HEADINGS = 120
# A question with more key words than this is research, whatever the planner calls it.
MOST_WORDS = {"greeting": 3, "sum": 5}


class Proposal(BaseModel):
    task: Annotated[Literal["broad", "narrow", "comparison", "grid", "greeting", "sum"], Lenient] = "broad"
    title: Annotated[str, Lenient] = ""
    steps: list[ProposedStep]
    items: Annotated[list[str], Lenient] = []
    criteria: Annotated[list[str], Lenient] = []
    calculate: Annotated[bool, Lenient] = False
    reply: Annotated[str, Lenient] = ""


class ProposalForReview(Proposal):
    question: Annotated[str, Lenient] = ""
    choices: Annotated[list[str], Lenient] = []


async def make_plan(run: Run, given: list[Source], reviewed: Plan | None = None) -> Plan:
    """`reviewed` is the plan as the user left it when they asked for another."""
    # With nothing to research, such as only unreadable files, a plan is not worth paying for.
    if not run.has_model or not (given or run.services.servers or run.options.web or run.options.no_search):
        return own_plan(run)
    if (
        estimate_tokens(run.question) > 500
        and estimate_tokens(run.question) > await run.calls.window("planner") * QUESTION_SHARE / 2
    ):
        run.progress.notice(msg("The question is long for this model's window, so the model may not see its end."))
    # What the planner reads can end up in a search.
    private, earlier = keeps_files_private(run), run.earlier
    public = [source for source in given if not (private and source.private)]
    visible = [passage for source in public for passage in run.sources.passages_of(source)[:6]]
    request = prompt(
        run,
        "plan",
        Shelf(run, islice(openings(visible), 8)),
        outlines(run.sources, [source for source in public if source.kind == "file"]),
        least={"quick": 3, "standard": 3, "deep": 5}[run.options.depth],
        most=run.depth.steps,
        review=run.options.review,
        reviewed=reviewed,
        no_search=run.options.no_search,
        web=run.options.web or bool(run.services.servers),
        file_count=len(run.services.files),
        may_be_grid=may_be_grid(run),
        has_tables=any(source.content.tables for source in given),
        earlier=bool(earlier),
        earlier_summary=earlier.summary if earlier and not private else "",
    )
    schema = ProposalForReview if run.options.review else Proposal
    longest = {"steps": run.depth.steps, "queries": MOST_QUERIES, "items": MOST_ITEMS, "criteria": MOST_CRITERIA}
    try:
        proposal = await run.calls.decide(
            Request("plan", "planner", request, 300 + 110 * run.depth.steps, gathering=True, longest=longest),
            schema,
            lambda proposal: vet(run, proposal),
        )
    except UnusableReply as problem:
        run.progress.fall_back("short_plan", msg("plan the research"), problem)
        return replace(reviewed, question="", choices=[]) if reviewed else own_plan(run)
    return accept(run, proposal)


def outlines(sources: Sources, files: list[Source]) -> list[str]:
    lines = []
    for file in files:
        pages, tables = len(file.content.page_starts), file.content.tables
        size = f"{pages} pages" if pages else f"{len(file.content.text):,} characters"
        parts = headings_of(sources.passages_of(file), MOST_HEADINGS // len(files)) or [
            f"a table of {table.length} rows ({', '.join(table.columns[:20])})" for table in tables[:5]
        ]
        lines.append(as_data(f"{file.title} ({size}){': ' * bool(parts)}{'; '.join(part[:200] for part in parts)}"))
    return lines


def own_plan(task: Task) -> Plan:
    question = one_line(task.question)
    earlier = task.earlier
    asked = " ".join([question, *task.remarks])
    queries = first_queries(asked, task.language)
    if earlier and earlier.question and not hides_earlier_question(task):
        # "And its cost?" finds nothing without the subject that it refers to.
        last = with_subject(earlier.question, earlier.before, [], task.language)
        queries = [f"{queries[0]} {first_queries(last, task.language)[0]}", *queries[1:]]
    title = question if len(question) <= 200 else f"{question[:199]}…"
    return Plan(title, [PlanStep("1", title, queries)], narrow=True)


def vet(run: Run, proposal: Proposal) -> None:
    if not answers_directly(run, proposal) and not any(heading(step.title) for step in proposal.steps):
        raise UnusableReply(msg("This question needs research, so the plan needs at least one step with a title."))


def answers_directly(run: Run, proposal: Proposal) -> bool:
    """A weak model would otherwise answer real questions from memory."""
    if proposal.task not in MOST_WORDS or proposal.steps or not proposal.reply.strip() or run.services.files:
        return False
    words = [term for term in terms(run.question, run.language) if not term[0].isdigit()]
    return len(words) <= MOST_WORDS[proposal.task] and (proposal.task != "sum" or bool(re.search(r"\d", run.question)))


def accept(run: Run, proposal: Proposal) -> Plan:
    title = heading(proposal.title) or own_plan(run).title
    if answers_directly(run, proposal):
        return Plan(title, [], reply=proposal.reply)
    steps: dict[int, PlanStep] = {}
    most = MAX_STEPS if proposal.task == "grid" and may_be_grid(run) else run.depth.steps
    for number, proposed in enumerate(proposal.steps, 1):
        awaited = steps.get(proposed.after or 0)
        step = proposed.as_step(str(len(steps) + 1), awaited.id if awaited else None)
        if step.title and len(steps) < most and all(step.title != other.title for other in steps.values()):
            steps[number] = step
    for step in steps.values():
        if not (step.queries or run.options.no_search or run.services.files or run.earlier):
            step.queries = [step.title]
    plan = Plan(
        title_on_subject(run, title),
        list(steps.values()),
        narrow=proposal.task == "narrow",
        calculate=proposal.calculate,
    )
    plan.is_grid = proposal.task == "grid" and may_be_grid(run)
    if proposal.task == "comparison":
        compare(run, plan, proposal)
    if isinstance(proposal, ProposalForReview):
        plan.question, plan.choices = one_line(proposal.question)[:500], headings(proposal.choices, 6)
    return plan


def may_be_grid(run: Run) -> bool:
    """Not of a library so large that its index chose the files, since the counts would pass for the whole."""
    options = run.options
    has_outline = options.template and options.template.outline
    has_more = options.web or options.servers or run.services.library
    return len(run.services.files) > 1 and not (has_more or options.workflow or has_outline)


def compare(run: Run, plan: Plan, proposal: Proposal) -> None:
    """A table has room for few rows. More files than that get a grid, and other items that are left out are named."""
    items, criteria = headings(proposal.items, len(proposal.items)), headings(proposal.criteria, MAX_STEPS)
    if criteria and may_be_grid(run) and len(run.services.files) > MOST_ITEMS and not 0 < len(items) < MOST_ITEMS:
        plan.is_grid, plan.steps = True, [PlanStep(str(number), one, []) for number, one in enumerate(criteria, 1)]
        return
    plan.items, plan.criteria = items[:MOST_ITEMS], criteria[:MOST_CRITERIA]
    if plan.criteria and (rest := items[MOST_ITEMS:]):
        run.progress.notice(msg("The comparison's table has no room for: %(names)s.", names=", ".join(rest)))


def title_on_subject(run: Run, title: str) -> str:
    """A small local model may call its report "Question"."""
    if not run.services.model.local or run.options.language:
        return title
    is_astray = set(terms(run.question, run.language)).isdisjoint(terms(title, run.language))
    return own_plan(run).title if is_astray else title
