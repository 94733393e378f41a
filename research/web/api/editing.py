"""Changing a report, and its versions. All of it is for the owner alone."""

from typing import Annotated, Any

from ninja import Path, Query, Router, Status
from pydantic import Field

from research.handover import editing, later
from research.models import Job
from research.runs.results import result_of
from research.web.access import owned_query
from research.web.api.auth import Request
from research.web.api.inputs import Input
from research.web.api.outputs import Output, Result, Time, listing
from research.web.api.podcasts import LaterJob

router = Router(tags=["Editing"])

SEEN = "The result's report.version. If the report has changed since, the answer is 409."


class NewText(Input):
    version: int = Field(description=SEEN)
    text: str


class Revision(Input):
    version: int = Field(description=SEEN)
    section: str = Field(description="An id from the result's report.sections.")
    instruction: str


class Choice(Input):
    version: int = Field(description=SEEN)
    passage: str = Field(description="The id of one that was offered.")


class Offer(Output):
    id: str
    title: str
    quote: str
    page: int | None


Offers = listing("Offers", Offer)


class Version(Output):
    version: int
    note: str
    created: Time
    shown: bool


class Versions(Output):
    items: list[Version]
    count: int
    job: LaterJob | None = Field(description="A revision, check or reading of the rest that is not finished.")


@router.put("/queries/{id}/sentences/{number}", response=Result, summary="Change a sentence")
def change_sentence(request: Request, id: str, number: int, change: NewText) -> dict[str, Any]:
    """`number` is the claim's. The rules check the new text at once, and a model, if there is one, soon after."""
    editing.change_sentence(owned_query(request.user, id), change.version, number, change.text)
    return result_of(owned_query(request.user, id))


@router.delete("/queries/{id}/sentences/{number}", response=Result, summary="Delete a sentence")
def delete_sentence(
    request: Request,
    id: str,
    number: int,
    version: Annotated[int, Query(description=SEEN)],
) -> dict[str, Any]:
    editing.delete_sentence(owned_query(request.user, id), version, number)
    return result_of(owned_query(request.user, id))


@router.get("/queries/{id}/sentences/{number}/passages", response=Offers, summary="List other passages for a sentence")
def list_passages(
    request: Request, id: str, number: int, version: Annotated[int, Query(description=SEEN)]
) -> dict[str, Any]:
    """For an unsupported sentence: passages in which the rules find no fault with it."""
    items = editing.offered_passages(owned_query(request.user, id), version, number)
    return {"items": items, "count": len(items)}


@router.put("/queries/{id}/sentences/{number}/passages", response=Result, summary="Cite another passage")
def cite_passage(request: Request, id: str, number: int, choice: Choice) -> dict[str, Any]:
    editing.cite_passage(owned_query(request.user, id), choice.version, number, choice.passage)
    return result_of(owned_query(request.user, id))


@router.put("/queries/{id}/title", response=Result, summary="Change a report's title")
def change_title(request: Request, id: str, change: NewText) -> dict[str, Any]:
    editing.change_title(owned_query(request.user, id), change.version, change.text)
    return result_of(owned_query(request.user, id))


@router.post("/queries/{id}/check", response={202: Versions}, summary="Have changed sentences checked again")
def check_again(request: Request, id: str) -> Status[Any]:
    editing.check_again(owned_query(request.user, id))
    return Status(202, list_versions(request, id))


@router.delete("/queries/{id}/check", response={204: None}, summary="Cancel or dismiss a check")
def cancel_check(request: Request, id: str) -> None:
    editing.cancel_check(owned_query(request.user, id))


@router.post("/queries/{id}/revision", response={202: Versions}, summary="Have a section revised")
def revise_section(request: Request, id: str, revision: Revision) -> Status[Any]:
    """From the stored sources, with no search. List the versions until `job` is null or has failed."""
    editing.revise_section(owned_query(request.user, id), revision.version, revision.section, revision.instruction)
    return Status(202, list_versions(request, id))


@router.delete("/queries/{id}/revision", response={204: None}, summary="Cancel a revision")
def cancel_revision(request: Request, id: str) -> None:
    editing.cancel_revision(owned_query(request.user, id))


@router.get("/queries/{id}/versions", response=Versions, summary="List a report's versions")
def list_versions(request: Request, id: str) -> dict[str, Any]:
    query = owned_query(request.user, id)
    # The job first: once it is gone, the version that it added is there to be read.
    job = later.state_of(query, Job.REVISION, Job.CHECK, Job.REST)
    query.refresh_from_db(fields=["report"])
    items = [
        {
            "version": row.version,
            "note": row.note,
            "created": row.created.isoformat(),
            "shown": row.pk == query.report_id,
        }
        for row in editing.versions_of(query)
    ]
    return {"items": items, "count": len(items), "job": job}


@router.get("/queries/{id}/versions/{version}", response=Result, summary="Read a version")
def read_version(request: Request, id: str, version: Annotated[int, Path(ge=1, lt=2**31)]) -> dict[str, Any]:
    """The result as it would be with that version. Nothing changes."""
    query = owned_query(request.user, id)
    query.report = editing.version_of(query, version)
    return result_of(query)


@router.post("/queries/{id}/versions/{version}/restore", response=Result, summary="Restore a version")
def restore_version(
    request: Request,
    id: str,
    version: Annotated[int, Path(ge=1, lt=2**31)],
) -> dict[str, Any]:
    """The result, exports and the permalink then show it."""
    editing.restore_version(owned_query(request.user, id), version)
    return result_of(owned_query(request.user, id))
