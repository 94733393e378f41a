"""Starting a run from a button, and where the browser goes next."""

import hashlib
from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from research.errors import ResearchError
from research.runs.submit import Submission, Submitted, submit
from research.templatetags.wording import worded


def start(request: HttpRequest, submission: Submission, back: str) -> HttpResponse:
    """A refusal is shown on the page `back`."""
    once = request.POST.get("once")
    key = hashlib.sha256(ascii([request.path, once]).encode()).hexdigest() if once else ""
    try:
        return show_submitted(submit(replace(submission, idempotency_key=key, attended=True)))
    except ResearchError as error:
        messages.error(request, worded(error))
        return redirect(back)


def show_submitted(submitted: Submitted) -> HttpResponse:
    return redirect(reverse("query", args=[submitted.query.pk], query={"cached": 1} if submitted.cached else None))
