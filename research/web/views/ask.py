"""The front page, where a question is asked."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from research.errors import ResearchError
from research.flow.options import MAX_QUESTION_CHARACTERS, Options
from research.handover.colleagues import shared_with
from research.handover.sharing import waiting_for
from research.handover.visits import with_comment_counts
from research.library.scopes import Narrowing
from research.models import Query
from research.reading.types import MAX_FILE_BYTES, MAX_FILES
from research.report.columns import MAX_ROWS
from research.runs.follow_ups import parent_of
from research.runs.submit import Submission, submit
from research.web import access
from research.web.ask_form import AskForm, argument_field
from research.web.views.examples import question_of
from research.web.views.services import services_in_use
from research.web.views.starting import show_submitted

LIMITS = {
    "characters": MAX_QUESTION_CHARACTERS,
    "files": MAX_FILES,
    "rows": MAX_ROWS,
    "fileBytes": MAX_FILE_BYTES,
    "requestBytes": settings.MAX_REQUEST_BYTES,
}


@login_required
@never_cache
def ask(request: HttpRequest) -> HttpResponse:
    data = (request.POST, request.FILES) if request.method == "POST" else ()
    before = access.asked_query(request.user, request.GET["from"]) if "from" in request.GET else None
    initial = choices_of(before) if before else linked(request)
    job = "documents" if request.GET.keys() & {"documents", "library", "collection", "file"} else "research"
    form = AskForm(
        access.signed_in(request.user), *data, before=before, of_documents=job == "documents", initial=initial
    )
    if form.is_valid():
        try:
            return show_submitted(submit(submission_from(request, form)))
        except ResearchError as error:
            form.refuse(error)
    context = {
        "form": form,
        "limits": LIMITS,
        "job": job,
        "example": question_of(job),
        "recent": with_comment_counts(access.history_of(request.user), form.user)[:4],
        "shared": with_comment_counts(shared_with(form.user), form.user)[:3],
        "waiting": waiting_for(form.user),
        **services_in_use(form.user.pk, of_documents=form.of_documents),
    }
    return render(request, "ask/page.html", context, status=400 if form.errors else 200)


def choices_of(query: Query) -> dict[str, Any]:
    """With `?from=ID`, the form starts with that query's question and choices."""
    options = Options.model_validate(query.options)
    arguments = {argument_field(options.workflow, name): value for name, value in options.arguments.items()}
    choices = {**dict(options), **dict(options.filters), **arguments}
    # Leave to search the web that came of having no files is none for files that are attached now.
    web = options.web and (bool(query.follows or query.scope) or query.documents.exists())
    return {**choices, "question": query.question, "template": options.template and options.template.name, "web": web}


def linked(request: HttpRequest) -> dict[str, Any]:
    """What a link from the library or the templates has chosen."""
    given = request.GET
    named = {name: given.get(name) for name in ("template", *Narrowing.model_fields)}
    files = {"from_library": given.getlist("file"), "collections": given.getlist("collection")}
    return {**named, **files, "library": "library" in given}


def submission_from(request: HttpRequest, form: AskForm) -> Submission:
    return Submission(
        owner=access.signed_in(request.user),
        question=form.asked(),
        options=form.options(),
        uploads=form.cleaned_data["files"],
        documents=form.documents(),
        scope=form.scope(),
        parent=form.before and parent_of(form.before),
        repeats=form.before,
        changes=form.files_now.changes,
        fresh=form.cleaned_data["fresh"],
        idempotency_key=form.idempotency_key(),
        attended=True,
    )
