"""The workflows that a question may name."""

from ninja import Router
from pydantic import BaseModel

from research.config.configuration import configured_workflows
from research.web.api.auth import Request
from research.workflows.catalogue import InstalledWorkflow, installed

router = Router(tags=["Workflows"])


class Workflows(BaseModel):
    items: list[InstalledWorkflow]
    count: int


@router.get("/workflows", response=Workflows, summary="List the installed workflows")
def list_workflows(request: Request) -> Workflows:
    """To use one, send its name as a question's `workflow`, with any `arguments`."""
    items = installed(configured_workflows())
    return Workflows(items=items, count=len(items))
