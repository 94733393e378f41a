"""The page on which someone else's report is handed in for checking."""

from dataclasses import replace

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from research.citing.manuscript.parsing import MAX_LINKS, MAX_WORDS
from research.errors import ResearchError
from research.refusals import Refused
from research.runs.factchecks import checking
from research.runs.submit import submit
from research.web import access
from research.web.forms import Files, OnceForm, Text
from research.web.views.services import services_in_use
from research.web.views.starting import show_submitted


class FactcheckForm(OnceForm):
    text = Text(required=False)
    report = Files(required=False)
    files = Files(required=False)  # type: ignore[assignment]


@login_required
@never_cache
def factcheck(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request.user)
    form = FactcheckForm(*(request.POST, request.FILES) if request.method == "POST" else ())
    if form.is_valid():
        text, reports, sources = (form.cleaned_data[name] for name in ("text", "report", "files"))
        try:
            if len(reports) + bool(text) > 1:
                raise Refused(str(_("Paste the report or upload it, but not both.")), "text")
            submission = checking(user, reports[0] if reports else text, sources)
            return show_submitted(submit(replace(submission, idempotency_key=form.idempotency_key())))
        except ResearchError as error:
            form.refuse(error)
    context = {"form": form, "links": MAX_LINKS, "words": f"{MAX_WORDS:,}", **services_in_use(user.pk)}
    return render(request, "ask/factcheck.html", context, status=400 if form.errors else 200)
