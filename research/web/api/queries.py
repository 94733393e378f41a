"""History, and what can be done to a query."""

from dataclasses import replace
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpResponse
from django.urls import reverse
from ninja import Query as Parameter
from ninja import Router, Status

from research.handover import sharing
from research.models import Query
from research.runs import control
from research.runs.audience import audience_of
from research.runs.follow_ups import repeating
from research.runs.history import excerpts, matching_closely
from research.runs.results import result_of, summary_of
from research.runs.submit import Submitted, submit
from research.web.access import asked_query, editable_query, history_of, owned_query, readable_query
from research.web.api import outputs
from research.web.api.auth import Request
from research.web.api.inputs import PlanAnswer, Question, Renaming, Rerun
from research.web.api.outputs import History, Permalink, Result
from research.web.api.paging import Paging
from research.web.api.submitting import Key, request_body, submit_request
from research.web.origins import absolute

router = Router(tags=["Queries"])

Search = Annotated[
    str, Parameter(max_length=200, description="Words that are all in a question, or together in its report.")
]


@router.post(
    "/queries", response={200: Result, 202: Result}, summary="Ask a question", openapi_extra=request_body(Question)
)
def ask(request: Request, response: HttpResponse, key: Key = "") -> Status[Any]:
    """202 with the result so far, or 200 with a finished one from the cache. To attach files, send a form."""
    return accepted(submit_request(request, key), response)


@router.get("/queries", response=History, summary="List your queries")
def list_queries(
    request: Request, paging: Parameter[Paging], search: Search = "", status: outputs.Status | None = None
) -> dict[str, Any]:
    """Newest first."""
    queries = matching_closely(history_of(request.user), search, request.user)
    page = paging.page(queries.filter(status=status) if status else queries, summary_of)
    matches = excerpts([UUID(item["id"]) for item in page["items"]], search, request.user)
    for item in page["items"]:
        item["match"] = "".join(text for text, _ in matches.get(UUID(item["id"]), [])) or None
    return page


@router.get("/queries/{id}", response=Result, summary="Read a result", url_name="query")
def read_query(request: Request, id: str) -> dict[str, Any]:
    query = readable_query(request.user, id)
    return result_of(query, audience=audience_of(request.user.pk, query))


@router.patch("/queries/{id}", response=Result, summary="Rename a query")
def rename_query(request: Request, id: str, renaming: Renaming) -> dict[str, Any]:
    query = owned_query(request.user, id)
    Query.objects.filter(pk=query.pk).update(title=renaming.title)
    return read_query(request, id)


@router.delete("/queries/{id}", response={204: None}, summary="Delete a query")
def delete_query(request: Request, id: str) -> None:
    """With its report, steps, calls and attached files. A run under way stops."""
    control.delete(asked_query(request.user, id))


@router.post("/queries/{id}/cancel", response=Result, summary="Stop a run")
def cancel_run(request: Request, id: str) -> dict[str, Any]:
    """Its finished steps are kept."""
    control.cancel(owned_query(request.user, id))
    return read_query(request, id)


@router.post("/queries/{id}/retry", response={202: Result}, summary="Resume a run")
def retry_run(request: Request, id: str) -> Status[Any]:
    """A failed or cancelled run goes on from its last finished step."""
    control.retry(owned_query(request.user, id))
    return Status(202, read_query(request, id))


@router.post("/queries/{id}/again", response={202: Result}, summary="Run a query again")
def run_again(
    request: Request, response: HttpResponse, id: str, rerun: Rerun | None = None, key: Key = ""
) -> Status[Any]:
    """A new query with the same question, options and files. It skips the caches."""
    again = repeating(asked_query(request.user, id), **(rerun or Rerun()).model_dump())
    return accepted(submit(replace(again, idempotency_key=key)), response)


@router.post("/queries/{id}/plan", response={202: Result}, summary="Approve, edit or answer a plan")
def review_plan(request: Request, id: str, answer: PlanAnswer | None = None) -> Status[Any]:
    control.answer_review(editable_query(request.user, id), (answer or PlanAnswer()).review())
    return Status(202, read_query(request, id))


@router.post("/queries/{id}/share", response=Permalink, summary="Share a report")
def share_report(request: Request, id: str) -> dict[str, str]:
    """Anyone with the address can read the report and its cited passages: of your files, the words it rests on."""
    return {"url": permalink(request, sharing.share(owned_query(request.user, id)))}


@router.get("/queries/{id}/share", response=Permalink, summary="See whether a report is shared")
def read_permalink(request: Request, id: str) -> dict[str, str | None]:
    query = owned_query(request.user, id)
    token = query.share_token if sharing.may_be_public(query) else None
    return {"url": token and permalink(request, token)}


@router.delete("/queries/{id}/share", response={204: None}, summary="Revoke a permalink")
def revoke_permalink(request: Request, id: str) -> None:
    sharing.revoke(owned_query(request.user, id))


def permalink(request: Request, token: str) -> str:
    return absolute(request, reverse("permalink", args=[token]))


def accepted(submitted: Submitted, response: HttpResponse) -> Status[Any]:
    response["Location"] = reverse("api:query", args=[submitted.query.pk])
    return Status(200 if submitted.cached else 202, result_of(submitted.query, cached=submitted.cached))
