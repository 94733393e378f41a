"""A user's own report templates, and those that are offered to them."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from research.flow.options import Options
from research.library.own_templates import save_template
from research.library.templates import as_template, find_template, templates_for
from research.refusals import Refused
from research.templatetags.names import template_sections, template_tone
from research.web import access
from research.web.forms import TemplateForm


@login_required
@never_cache
def templates(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request.user)
    own = {row.name: (row, as_template(row)) for row in user.templates.all()}
    offered = [template for template in templates_for(user) if template.name not in own]
    return render(request, "outlines/page.html", {"own": own.values(), "offered": offered})


@login_required
@never_cache
def edit_template(request: HttpRequest, template_id: int | None = None) -> HttpResponse:
    user = access.signed_in(request.user)
    row = None if template_id is None else get_object_or_404(user.templates, pk=template_id)
    initial = model_to_dict(row) if row else copied(request)
    form = TemplateForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            save_template(user, **form.cleaned_data, row=row)
        except Refused as error:
            form.refuse(error)
        else:
            messages.success(request, _("The template was saved."))
            return redirect("templates")
    return render(request, "outlines/form.html", {"form": form, "row": row}, status=400 if form.errors else 200)


def copied(request: HttpRequest) -> dict[str, Any]:
    """With `?from=NAME`, a new template starts from that one, and with `?grid=ID` from that query's columns."""
    if "grid" in request.GET:
        query = access.owned_query(request.user, request.GET["grid"])
        return {"name": str(query)[:80], "columns": "\n".join(map(str, Options.model_validate(query.options).columns))}
    if "from" not in request.GET:
        return {}
    try:
        template = find_template(access.signed_in(request.user), request.GET["from"])
    except Refused:
        raise Http404 from None
    outline, columns = "\n".join(template_sections(template)), "\n".join(template.columns)
    return {"outline": outline, "tone": template_tone(template), "words": template.words, "columns": columns}


@login_required
@require_POST
def delete_template(request: HttpRequest, template_id: int) -> HttpResponse:
    get_object_or_404(access.signed_in(request.user).templates, pk=template_id).delete()
    messages.success(request, _("The template was deleted."))
    return redirect("templates")
