"""Making and managing a shared collection. Its files are on the library's page."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from research.handover.colleagues import find_account
from research.handover.sharing import leaves_of, quoted_in
from research.library import collections
from research.models import Seat
from research.runs import control
from research.web import access
from research.web.forms import SeatForm
from research.web.views.in_place import in_place, sent

LEAVES_A_PAGE = 10


@in_place
def create(request: HttpRequest) -> str:
    collection = collections.create_collection(access.signed_in(request.user), request.POST.get("name", ""))
    return reverse("library", args=[collection.pk])


@login_required
@never_cache
def members(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = access.open_collection(request.user, collection_id)
    may_change = collections.manages(access.signed_in(request.user), collection)
    leaves = leaves_of(collection) if may_change else collection.leaves.none()
    page = Paginator(leaves, LEAVES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "collection": collection,
        "may_change": may_change,
        "seats": collection.seats.select_related("user"),
        "roles": Seat.Role.choices,
        "page": page,
        "leaves": [(leave, quoted_in(leave)) for leave in page],
    }
    return render(request, "library/members.html", context)


@in_place
def set_role(request: HttpRequest, collection_id: int, seat_id: int | None = None) -> str:
    """Of a member, or else of the account that the form names."""
    collection, given = access.open_collection(request.user, collection_id, managed=True), sent(request, SeatForm)
    user = find_account(given["name"]) if seat_id is None else get_object_or_404(collection.seats, pk=seat_id).user
    collections.set_role(collection, user, given["role"])
    return reverse("collection_members", args=[collection_id])


@in_place
def remove_member(request: HttpRequest, collection_id: int, seat_id: int) -> str:
    collection = access.open_collection(request.user, collection_id)
    seat = get_object_or_404(access.removable_seats(request.user, collection), pk=seat_id)
    collections.remove_member(collection, seat.user)
    return reverse("library") if seat.user == request.user else reverse("collection_members", args=[collection_id])


@in_place
def answer_leave(request: HttpRequest, collection_id: int, leave_id: int) -> str:
    leave = get_object_or_404(leaves_of(access.open_collection(request.user, collection_id, managed=True)), pk=leave_id)
    leave.granted = "granted" in request.POST
    leave.save(update_fields=["granted"])
    return reverse("collection_members", args=[collection_id])


@in_place
def rename(request: HttpRequest, collection_id: int) -> str:
    collections.rename(access.open_collection(request.user, collection_id, managed=True), request.POST.get("name", ""))
    return reverse("collection_members", args=[collection_id])


@in_place
def delete(request: HttpRequest, collection_id: int) -> str:
    collection = access.open_collection(request.user, collection_id, managed=True)
    control.delete_collection(collection)
    messages.success(request, _("“%(name)s” was removed.") % {"name": collection.name})
    return reverse("library")
