"""How much of some files would be read and at what cost, and reading the rest afterwards."""

from typing import Any

from django.utils.translation import gettext as _
from ninja import Router, Status
from pydantic import Field

from research.config.configuration import load_configuration
from research.handover import later, rest
from research.library.scopes import all_files
from research.library.sizes import sizes_of
from research.refusals import Refused
from research.usage.estimates import estimate_run
from research.web.access import owned_query
from research.web.api.auth import Request
from research.web.api.files import stored_files
from research.web.api.inputs import Question
from research.web.api.outputs import Output
from research.web.api.podcasts import LaterJob
from research.web.api.submitting import options_of, scope_in

router = Router(tags=["Reading"])


class Estimate(Output):
    tokens: int = Field(description="Of the text.")
    share: float = Field(description="How much of it the ceilings and your quota pay for, from 0 to 1.")
    cost_usd: float | None = Field(description="About what that and the write-up cost. Null if the price is unknown.")


class Outlook(Estimate):
    unmeasured: int = Field(description="Files that are not parsed yet, and so not counted. Ask again for them.")


@router.post("/estimates", response=Outlook, summary="Price a question about stored files")
def price_question(request: Request, asked: Question) -> dict[str, Any]:
    """Takes the JSON that would ask it, and starts nothing. Without a model or any text, nothing is read by one."""
    configuration, options = load_configuration(), options_of(request.user, asked)
    named = stored_files(request.user, asked.files, options.most_files)
    files = all_files(request.user, scope_in(request.user, asked), named, options.most_files)
    if files is None:
        raise Refused(_("Among so many files the index chooses, so only the depth's ceiling is known."), "library")
    sizes = sizes_of(files)
    estimate = {"tokens": sizes.tokens, "share": 0, "cost_usd": None}
    if sizes.tokens and configuration.model.configured and not options.no_model:
        estimate = estimate_run(sizes.tokens, request.user.pk, options, configuration, len(files))._asdict()
    return {**estimate, "unmeasured": sizes.unmeasured + sizes.waiting}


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
