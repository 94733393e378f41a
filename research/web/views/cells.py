"""Correcting a grid's cell, and marking it as reviewed. Both are for the owner alone."""

from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from research.errors import ResearchError
from research.handover import cells
from research.templatetags.wording import worded
from research.web import access
from research.web.forms import Text, VersionForm
from research.web.views.in_place import in_place, sent


class CellForm(VersionForm):
    row = forms.IntegerField()
    column = forms.IntegerField()


class CorrectionForm(CellForm):
    text = Text(required=False)


class MarkForm(CellForm):
    reviewed = forms.BooleanField(required=False)


@in_place
def correct_cell(request: HttpRequest, query_id: UUID) -> str:
    number = cells.correct_cell(access.owned_query(request.user, query_id), **sent(request, CorrectionForm))
    return reverse("query", args=[query_id], fragment=f"s-{number}")


@login_required
@require_POST
def review_cell(request: HttpRequest, query_id: UUID) -> HttpResponse:
    """The page stays as it is, and needs only the version that its next change must name."""
    query = access.owned_query(request.user, query_id)
    try:
        return JsonResponse({"version": cells.mark_reviewed(query, **sent(request, MarkForm))})
    except ResearchError as error:
        return JsonResponse({"error": worded(error)}, status=400)
