"""The workflows that users may choose from. `configured` is always the operator's RESEARCH_WORKFLOWS."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel, Field

from research.messages import msg, series
from research.workflows.faults import BadWorkflow
from research.workflows.loading import Workflow, is_path, load

logger = logging.getLogger(__name__)

ENTRY_POINTS = "deertrail.workflows"
SHIPPED = ("research.workflows.examples.blog", "research.workflows.examples.compare")


class InstalledWorkflow(BaseModel):
    name: str
    description: str
    phases: list[str]
    arguments: dict[str, Any] = Field(description="The JSON Schema of its arguments.")


def installed(configured: Sequence[str] = ()) -> list[InstalledWorkflow]:
    working, _ = load_all(configured)
    return [InstalledWorkflow(**one.meta.model_dump(), arguments=one.schema) for _, one in sorted(working.items())]


def check_installed(name: str, arguments: Mapping[str, Any], configured: Sequence[str] = ()) -> None:
    """Raises `BadWorkflow` unless an installed workflow has this name and takes these arguments. Opens no path."""
    if name:
        find(name, configured, files=False).parse(arguments)
    elif arguments:
        raise BadWorkflow(msg("Arguments belong to a workflow. Name one, or leave them out."), "arguments")


def find(chosen: str, configured: Sequence[str], *, files: bool) -> Workflow:
    """`files` may be true only for what was typed on this machine's command line."""
    if is_path(chosen) and files:
        return load(chosen)
    if is_path(chosen):
        how = "with `research --workflow FILE` or `research --resume ID`"
        raise BadWorkflow(f"A workflow file runs only from the command line, {how}. Here, name an installed workflow.")
    working, broken = load_all(configured)
    if found := working.get(chosen.strip().lower()):
        return found
    message = msg(
        "No workflow named %(name)s is installed. Choose from %(known)s.",
        name=repr(chosen),
        known=", ".join(sorted(working)),
    )
    if broken:
        # The causes show the server's files, which are the operator's business.
        causes = f"These did not load: {' '.join(broken)}" if files else msg("Others did not load; the log says why.")
        message = series([message, causes])
    raise BadWorkflow(message)


def load_all(configured: Sequence[str]) -> tuple[dict[str, Workflow], list[str]]:
    """A broken module does not take the others down. Of two with one name, the later stands."""
    working, broken = {}, []
    for place in (*SHIPPED, *advertised(), *configured):
        try:
            workflow = load(place)
            working[workflow.meta.name] = workflow
        except BadWorkflow as error:
            broken.append(str(error))
            warn_once(str(error))
    return working, broken


@cache
def warn_once(problem: str) -> None:
    logger.warning("A workflow is left out. %s", problem)


@cache
def advertised() -> list[str]:
    from importlib.metadata import entry_points  # Slow to import, and most commands never need it.

    return sorted(entry.module for entry in entry_points(group=ENTRY_POINTS))
