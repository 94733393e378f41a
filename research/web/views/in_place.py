"""Forms that static/js/forms.js sends without leaving the page, so that a refusal loses nothing that was typed."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from research.errors import ResearchError
from research.refusals import Refused
from research.templatetags.wording import worded


def in_place(act: Callable[..., str]) -> Callable[..., HttpResponse]:
    """`act` returns the address to show next, or raises the cause to show in the form."""

    @wraps(act)
    def view(request: HttpRequest, **parameters: Any) -> HttpResponse:
        try:
            return JsonResponse({"next": act(request, **parameters)})
        except ResearchError as error:
            return JsonResponse({"error": worded(error)}, status=400)

    return login_required(require_POST(view))


def sent(request: HttpRequest, form_class: type[forms.Form]) -> dict[str, Any]:
    form = form_class(request.POST)
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {causes[0]}" for name, causes in form.errors.items()))
    return form.cleaned_data
