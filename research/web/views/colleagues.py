"""Inviting colleagues to a query, their comments, and what is shared with a user."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, F, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from research.handover import colleagues
from research.handover.visits import with_comment_counts
from research.models import Member, Query
from research.runs.loans import withheld_from
from research.web import access
from research.web.forms import CommentForm, InvitationForm, RoleForm
from research.web.views.history import PAGE_SIZE
from research.web.views.in_place import in_place, sent


@login_required
@never_cache
def shared_with_me(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request.user)
    title = Case(When(~withheld_from(user), then=F("report__title")))
    shared = with_comment_counts(colleagues.shared_with(user), user).annotate(report_title=title)
    page = Paginator(shared, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "history/shared.html", {"page": page})


@in_place
def invite(request: HttpRequest, query_id: UUID) -> str:
    colleagues.invite(access.owned_query(request.user, query_id), **sent(request, InvitationForm))
    return reverse("query", args=[query_id])


@in_place
def switch_role(request: HttpRequest, query_id: UUID, member_id: int) -> str:
    member = get_object_or_404(access.owned_query(request.user, query_id).members, pk=member_id)
    Member.objects.filter(pk=member.pk).update(**sent(request, RoleForm))
    return reverse("query", args=[query_id])


@in_place
def remove_member(request: HttpRequest, query_id: UUID, member_id: int) -> str:
    query = access.readable_query(request.user, query_id)
    member = get_object_or_404(access.removable_members(request.user, query), pk=member_id)
    colleagues.remove_member(query, member.user)
    if member.user != request.user:
        return reverse("query", args=[query_id])
    messages.success(request, _("You have left that query."))
    return reverse("shared_with_me")


@never_cache
def comment_ids(request: HttpRequest, query_id: UUID) -> HttpResponse:
    """An open page asks for these, and takes the comments anew when they are not its own."""
    comments = access.readable_query(request.user, query_id).comments
    return JsonResponse({"ids": list(comments.values_list("pk", flat=True))})


@in_place
def add_comment(request: HttpRequest, query_id: UUID) -> str:
    query = access.readable_query(request.user, query_id)
    comment = colleagues.add_comment(query, access.signed_in(request.user), **sent(request, CommentForm))
    return reverse("query", args=[query_id], fragment=f"comment-{comment.pk}")


@in_place
def delete_comment(request: HttpRequest, query_id: UUID, comment_id: int) -> str:
    query = access.readable_query(request.user, query_id)
    get_object_or_404(colleagues.deletable_comments(query, access.signed_in(request.user)), pk=comment_id).delete()
    return reverse("query", args=[query_id])


def people(request: HttpRequest, query: Query) -> dict[str, Any]:
    """Who is in a query, and what this visitor may do there."""
    return {
        "owns": access.owns(request.user, query),
        "may_edit": access.may_edit(request.user, query),
        "members": list(colleagues.members_of(query)),
        "roles": Member.Role.choices,
    }
