"""Runs the chain, and finishes its report."""

from research.agents.chain import PHASES, chain
from research.agents.finishing import finish
from research.evidence.report import Report
from research.flow.run import Run
from research.workflows.catalogue import check_installed, installed

__all__ = ["check_installed", "installed", "run_workflow"]


async def run_workflow(run: Run) -> Report:
    phases = [{"title": title} for title in PHASES]
    run.emit("workflow:meta", meta={"name": "research", "description": "A cited report.", "phases": phases})
    return await finish(run, await chain(run))
