"""Runs a workflow's function. Whatever goes wrong in it fails this run only."""

import asyncio
import logging

from research.errors import ResearchError
from research.flow.calls import KEY_PREFIX
from research.flow.run import Paused, Run
from research.llm.types import UnusableReply
from research.messages import msg
from research.report.report import Report
from research.workflows.checking import as_report
from research.workflows.coding.ordering import check_agent
from research.workflows.faults import BrokenRule, WorkflowFailed, at, cause_of, line_in, no_exit
from research.workflows.loading import Workflow
from research.workflows.session import CURRENT, Session

logger = logging.getLogger(__name__)

# Past the ceiling on time no call is made, so only the workflow's own code can take longer than this.
GRACE_SECONDS = 300


async def carry_out(run: Run, workflow: Workflow) -> Report:
    check_agent(run.options, from_command=run.services.from_command)
    arguments = workflow.parse(run.options.arguments)
    session = Session(run, workflow)
    token = CURRENT.set(session)
    try:
        return await as_report(session, await call(session, [arguments] if workflow.arguments else []))
    except Paused:
        raise
    except Exception as error:
        await forget_unanswered(session)
        if isinstance(error, ResearchError) and not isinstance(error, BrokenRule | UnusableReply):
            raise
        logger.info("The workflow %s failed.", workflow.meta.name, exc_info=error)
        place = at(workflow.file, line_in(workflow.file, error) or workflow.line, cause_of(error))
        raise WorkflowFailed(
            msg(
                "The workflow %(name)s failed. %(place)s Finished steps are kept.", name=workflow.meta.name, place=place
            )
        ) from error
    finally:
        CURRENT.reset(token)


async def call(session: Session, arguments: list[object]) -> object:
    budget = session.run.budget
    try:
        async with asyncio.timeout(max(0, budget.ceilings.minutes * 60 - budget.seconds) + GRACE_SECONDS) as limit:
            with no_exit():
                returned = await session.workflow.run(session.run.question, *arguments)
    except TimeoutError as error:
        if not limit.expired():
            raise
        late = BrokenRule(
            msg(
                "It was still at work after %(minutes)s minutes (RESEARCH_MAX_MINUTES).",
                minutes=f"{budget.ceilings.minutes:g}",
            )
        )
        raise late.with_traceback((error.__cause__ or error).__traceback__) from None
    except asyncio.CancelledError as error:
        if session.task and session.task.cancelling():
            raise
        raise BrokenRule("It awaited a task that was cancelled.").with_traceback(error.__traceback__) from None
    if session.fatal:
        raise session.fatal
    return returned


async def forget_unanswered(session: Session) -> None:
    """Or a retry would fail on the same stored replies, whatever model or ceiling it has by then."""
    journal, prefixes = session.run.journal, tuple(f"{KEY_PREFIX}{key}/" for key in session.unanswered)
    if keys := [key for key in journal.steps if key.startswith(prefixes)]:
        await journal.forget(keys)
