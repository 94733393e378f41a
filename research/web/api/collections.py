"""Shared collections, their members, and the leave to publish from one. Their files are under /files."""

from dataclasses import asdict
from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import Field

from research import models
from research.handover.colleagues import find_account
from research.handover.sharing import leaves_of, quoted_in
from research.library import collections
from research.runs import control
from research.web.access import open_collection, removable_seats
from research.web.api.auth import Request
from research.web.api.inputs import Input, Line, RowId
from research.web.api.outputs import Output, listing
from research.web.api.paging import Paging

router = Router(tags=["Collections"])

Role = Literal["reader", "manager"]


class Naming(Input):
    name: Line


class Collection(Output):
    id: int
    name: str
    role: Role = Field(description="Yours.")


Collections = listing("Collections", Collection)


class NewSeat(Input):
    user: str = Field(max_length=254, description="A username or an e-mail address.")
    role: Role = "reader"


class Seat(Output):
    id: int
    user: str
    role: Role


Seats = listing("Seats", Seat)


class Quoted(Output):
    file: str
    quote: str


class Leave(Output):
    id: int
    user: str
    question: str
    quotes: list[Quoted]
    granted: bool | None = Field(description="Null until a manager has answered.")


Leaves = listing("Leaves", Leave)


class LeaveAnswer(Input):
    granted: bool


@router.get("/collections", response=Collections, summary="List your collections")
def list_collections(request: Request, paging: Query[Paging]) -> dict[str, Any]:
    return paging.page(collections.collections_of(request.user), lambda one: as_collection(request, one))


@router.post("/collections", response={201: Collection}, summary="Create a collection")
def create_collection(request: Request, naming: Naming) -> Status[Any]:
    """You are its first manager. Upload to it with `/files?collection=NAME`."""
    return Status(201, as_collection(request, collections.create_collection(request.user, naming.name)))


@router.patch("/collections/{id}", response=Collection, summary="Rename a collection")
def rename_collection(request: Request, id: RowId, naming: Naming) -> dict[str, Any]:
    return as_collection(request, collections.rename(open_collection(request.user, id, managed=True), naming.name))


@router.delete("/collections/{id}", response={204: None}, summary="Delete a collection")
def delete_collection(request: Request, id: RowId) -> None:
    """With its files. Every report that draws on it closes for good."""
    control.delete_collection(open_collection(request.user, id, managed=True))


@router.get("/collections/{id}/members", response=Seats, summary="List a collection's members")
def list_seats(request: Request, id: RowId, paging: Query[Paging]) -> dict[str, Any]:
    return paging.page(open_collection(request.user, id).seats.select_related("user"), as_seat)


@router.post("/collections/{id}/members", response=Seat, summary="Add a member to a collection")
def add_seat(request: Request, id: RowId, seat: NewSeat) -> dict[str, Any]:
    """Adding someone again changes their role."""
    collection = open_collection(request.user, id, managed=True)
    return as_seat(collections.set_role(collection, find_account(seat.user), seat.role))


@router.delete("/collections/{id}/members/{member}", response={204: None}, summary="Remove a member, or leave")
def remove_seat(request: Request, id: RowId, member: RowId) -> None:
    """Their reports that draw on the collection close."""
    collection = open_collection(request.user, id)
    collections.remove_member(collection, get_object_or_404(removable_seats(request.user, collection), pk=member).user)


@router.get("/collections/{id}/leaves", response=Leaves, summary="List the requests to publish")
def list_leaves(request: Request, id: RowId, paging: Query[Paging]) -> dict[str, Any]:
    """For managers. A reader makes one by trying to share a report that draws on the collection."""
    return paging.page(leaves_of(open_collection(request.user, id, managed=True)), as_leave)


@router.post("/collections/{id}/leaves/{leave}", response=Leave, summary="Give or withdraw leave to publish")
def answer_leave(request: Request, id: RowId, leave: RowId, answer: LeaveAnswer) -> dict[str, Any]:
    asked = get_object_or_404(leaves_of(open_collection(request.user, id, managed=True)), pk=leave)
    asked.granted = answer.granted
    asked.save(update_fields=["granted"])
    return as_leave(asked)


def as_collection(request: Request, collection: models.Collection) -> dict[str, Any]:
    role = "manager" if collections.manages(request.user, collection) else "reader"
    return {"id": collection.pk, "name": collection.name, "role": role}


def as_seat(seat: models.Seat) -> dict[str, Any]:
    return {"id": seat.pk, "user": seat.user.username, "role": seat.role}


def as_leave(leave: models.Leave) -> dict[str, Any]:
    query, quotes = leave.report.query, list(map(asdict, quoted_in(leave)))
    asker = query.owner.username
    return {"id": leave.pk, "user": asker, "question": query.question, "quotes": quotes, "granted": leave.granted}
