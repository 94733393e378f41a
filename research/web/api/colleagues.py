"""Who is invited to a query, and their comments."""

from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import Field

from research import models
from research.handover import colleagues
from research.runs.results import summary_of
from research.web.access import owned_query, readable_query, removable_members
from research.web.api.auth import Request
from research.web.api.inputs import Input, RowId
from research.web.api.outputs import Output, Summary, Time, listing
from research.web.api.paging import Paging

router = Router(tags=["Colleagues"])

Role = Literal["reader", "editor"]


class Invitation(Input):
    user: str = Field(max_length=254, description="A username or an e-mail address.")
    role: Role = "reader"


class Member(Output):
    id: int
    user: str
    role: Role


Members = listing("Members", Member)


class Shared(Summary):
    owner: str
    role: Role


SharedQueries = listing("SharedQueries", Shared)


class NewComment(Input):
    section: str = Field(description="An id from the result's report.sections: summary, key-points, section-0 …")
    text: str


class Comment(Output):
    id: int
    author: str
    section: str
    text: str
    created: Time


Comments = listing("Comments", Comment)


@router.get("/shared", response=SharedQueries, summary="List what is shared with you")
def list_shared(request: Request, paging: Query[Paging]) -> dict[str, Any]:
    return paging.page(colleagues.shared_with(request.user), as_shared)


@router.get("/queries/{id}/members", response=Members, summary="List who is invited")
def list_members(request: Request, id: str, paging: Query[Paging]) -> dict[str, Any]:
    return paging.page(colleagues.members_of(readable_query(request.user, id)), as_member)


@router.post("/queries/{id}/members", response=Member, summary="Invite a colleague")
def invite_member(request: Request, id: str, invitation: Invitation) -> dict[str, Any]:
    """Inviting someone again changes their role."""
    return as_member(colleagues.invite(owned_query(request.user, id), invitation.user, invitation.role))


@router.delete("/queries/{id}/members/{member}", response={204: None}, summary="Remove a colleague, or leave")
def remove_member(request: Request, id: str, member: RowId) -> None:
    query = readable_query(request.user, id)
    colleagues.remove_member(query, get_object_or_404(removable_members(request.user, query), pk=member).user)


@router.get("/queries/{id}/comments", response=Comments, summary="List comments")
def list_comments(request: Request, id: str, paging: Query[Paging]) -> dict[str, Any]:
    """Oldest first."""
    return paging.page(colleagues.comments_on(readable_query(request.user, id)), as_comment)


@router.post("/queries/{id}/comments", response={201: Comment}, summary="Comment on a section")
def add_comment(request: Request, id: str, comment: NewComment) -> Status[Any]:
    query = readable_query(request.user, id)
    return Status(201, as_comment(colleagues.add_comment(query, request.user, comment.section, comment.text)))


@router.delete("/queries/{id}/comments/{comment}", response={204: None}, summary="Delete a comment")
def delete_comment(request: Request, id: str, comment: RowId) -> None:
    """For its author and the query's owner."""
    query = readable_query(request.user, id)
    get_object_or_404(colleagues.deletable_comments(query, request.user), pk=comment).delete()


def as_shared(query: Any) -> dict[str, Any]:
    return {**summary_of(query), "owner": query.owner.username, "role": query.role}


def as_member(member: models.Member) -> dict[str, Any]:
    return {"id": member.pk, "user": member.user.username, "role": member.role}


def as_comment(comment: models.Comment) -> dict[str, Any]:
    author, created = comment.author.username, comment.created.isoformat()
    return {"id": comment.pk, "author": author, "section": comment.section, "text": comment.text, "created": created}
