"""Runs the chain, or a workflow in its place, and finishes the report."""

from research.agents.chain import PHASES, chain
from research.agents.critic import factcheck
from research.agents.finishing import finish
from research.flow.run import Run
from research.report.report import Report
from research.workflows.declaration import Meta
from research.workflows.loading import Workflow
from research.workflows.running import carry_out

STANDARD = Meta(name="research", description="A cited report.", phases=list(PHASES))
FACTCHECK = Meta(name="factcheck", description="A report, checked against its sources.", phases=list(factcheck.PHASES))


async def run_workflow(run: Run, workflow: Workflow | None = None) -> Report:
    meta = workflow.meta if workflow else FACTCHECK if run.options.factcheck else STANDARD
    run.progress.emit("workflow:meta", meta=meta.model_dump() | {"phases": [{"title": title} for title in meta.phases]})
    if meta is FACTCHECK:
        return await factcheck.factcheck(run)
    return await finish(run, await (carry_out(run, workflow) if workflow else chain(run)))
