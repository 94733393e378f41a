"""A user's own queries: finding, renaming and deleting them."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, F, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from research.handover.visits import with_comment_counts
from research.reading.text import one_line
from research.runs import control
from research.runs.history import excerpts, matching
from research.runs.loans import withheld_from
from research.web import access
from research.web.forms import RenameForm

PAGE_SIZE = 20
MAX_MATCHES = 1000


@login_required
@never_cache
def history(request: HttpRequest) -> HttpResponse:
    search = one_line(request.GET.get("q", "")[:200])
    user = access.signed_in(request.user)
    found = matching(access.history_of(user), search, user)
    # Paged by id alone, so that a late page does not read every row and report before it.
    ids = found.values_list("pk", flat=True)
    # A search may read every row, so it is done once, not once to count and once to page.
    page = Paginator(list(ids[:MAX_MATCHES]) if search else ids, PAGE_SIZE).get_page(request.GET.get("page"))
    title = Case(When(~withheld_from(user), then=F("report__title")))
    queries = with_comment_counts(access.history_of(user).filter(pk__in=list(page)).annotate(report_title=title), user)
    matches = excerpts(list(page), search, user)
    capped = bool(search) and page.paginator.count == MAX_MATCHES
    rows = [(query, matches.get(query.pk)) for query in queries]
    return render(request, "history/page.html", {"page": page, "queries": rows, "search": search, "capped": capped})


@login_required
def rename(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.asked_query(request.user, query_id)
    form = RenameForm(request.POST) if request.method == "POST" else RenameForm(initial={"title": str(query)})
    if form.is_valid():
        query.title = one_line(form.cleaned_data["title"])
        query.save(update_fields=["title"])
        return redirect(way_back(request))
    context = {"query": query, "form": form, "back": way_back(request)}
    return render(request, "history/rename.html", context, status=400 if form.errors else 200)


@login_required
def delete(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = access.asked_query(request.user, query_id)
    if request.method != "POST":
        return render(request, "history/delete.html", {"query": query, "back": way_back(request)})
    control.delete(query)
    messages.success(request, _("The query was deleted."))
    back = way_back(request)
    return redirect(back if back.startswith(reverse("history")) else "history")


def way_back(request: HttpRequest) -> str:
    path = request.GET.get("next", "")
    usable = path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, None)
    return path if usable else reverse("history")
