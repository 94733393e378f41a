"""A question asked under a report."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from research.errors import ResearchError
from research.flow.options import Options
from research.models import Query
from research.runs.follow_ups import inheriting
from research.runs.submit import Submission, submit
from research.web import access
from research.web.follow_up_form import FollowUpForm
from research.web.views.report import report_page
from research.web.views.starting import show_submitted


@login_required
@require_POST
def follow_up(request: HttpRequest, query_id: UUID) -> HttpResponse:
    parent = access.editable_query(request.user, query_id)
    if not parent.report_id:
        raise Http404
    form = FollowUpForm(request.POST)
    if form.is_valid():
        try:
            return show_submitted(submit(inheriting(submission_from(request, form, parent))))
        except ResearchError as error:
            form.refuse(error)
    return report_page(request, parent, form)


def submission_from(request: HttpRequest, form: FollowUpForm, parent: Query) -> Submission:
    return Submission(
        owner=access.signed_in(request.user),
        question=form.cleaned_data["question"],
        options=Options(depth=form.cleaned_data["depth"], **form.reach()),
        parent=parent,
        idempotency_key=form.idempotency_key(),
        attended=True,
    )
