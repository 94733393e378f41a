"""Reading the rest of a report's files."""

from typing import Any

from ninja import Router, Status
from pydantic import Field

from research.config.configuration import load_configuration
from research.handover import later, rest
from research.web.access import owned_query
from research.web.api.auth import Request
from research.web.api.outputs import Output
from research.web.api.podcasts import LaterJob

router = Router(tags=["Reading"])


class Estimate(Output):
    tokens: int = Field(description="Of the text.")
    share: float = Field(description="How much of it the ceilings and your quota pay for, from 0 to 1.")
    cost_usd: float | None = Field(description="About what that and the write-up cost. Null if the price is unknown.")


@router.get("/queries/{id}/rest", response=Estimate, summary="Price the rest of the files")
def price_rest(request: Request, id: str) -> dict[str, Any]:
    """409 if nothing is left, or the run cannot be taken further."""
    return rest.price_of_rest(owned_query(request.user, id), load_configuration())._asdict()


@router.post("/queries/{id}/rest", response={202: LaterJob}, summary="Read the rest of the files")
def read_rest(request: Request, id: str) -> Status[Any]:
    """Only the unread text and a new write-up are paid for. The list of versions shows the job, and then its report."""
    job = rest.read_rest(owned_query(request.user, id))
    return Status(202, later.state_of_job(job))


@router.delete("/queries/{id}/rest", response={204: None}, summary="Stop reading the rest")
def cancel_rest(request: Request, id: str) -> None:
    """The report stays as it was, and what was read is not paid for again."""
    rest.cancel_rest(owned_query(request.user, id))
