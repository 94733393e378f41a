"""Keeps what stands only in the user's files, or in what a tool returned, out of searches and calls of tools."""

from research.agents.common.plans import Plan
from research.evidence.sources import Passage
from research.flow.run import Run
from research.flow.task import Task
from research.text.words import terms


def keeps_files_private(run: Run) -> bool:
    """Whether this run searches the web while holding text that must not go there."""
    earlier = run.earlier
    holds_private = any(source.private for source in run.sources.given or ()) or bool(
        earlier and earlier.private_summary
    )
    return (holds_private and run.options.guards_searches) or hides_earlier_question(run)


def hides_earlier_question(task: Task) -> bool:
    earlier = task.earlier
    return bool(earlier and earlier.private and task.options.guards_searches)


def safe_query(run: Run, plan: Plan, query: str) -> str:
    """For a query from a model that has seen the files: only words that the question or the plan has made public."""
    if not keeps_files_private(run):
        return query
    public = " ".join([run.question, *run.remarks, *(query for step in plan.steps for query in step.queries)])
    known = set(terms(public, run.language))
    return " ".join(word for word in query.split() if (found := terms(word, run.language)) and known.issuperset(found))


def public(run: Run, passages: list[Passage]) -> list[Passage]:
    """Those that a model may see while it writes web searches."""
    private = keeps_files_private(run)
    return [passage for passage in passages if not (private and run.sources[passage.source].private)]
