"""A user's library of files."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from research.reading.types import MAX_FILE_BYTES
from research.runs.library import add_file, library_of, remove_files
from research.runs.refusals import Refused
from research.web import access
from research.web.forms import as_upload
from research.web.views.ask import LIMITS

PAGE_SIZE = 50


@login_required
@never_cache
def library(request: HttpRequest) -> HttpResponse:
    files = library_of(access.signed_in(request.user)).annotate(unread=Q(content=""))
    page = Paginator(files, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "library/page.html", {"page": page, "limits": LIMITS, "megabytes": MAX_FILE_BYTES // 2**20})


@login_required
@require_POST
def add_files(request: HttpRequest) -> HttpResponse:
    """A file that is refused does not hold up the others."""
    added = 0
    for file in request.FILES.getlist("files"):
        try:
            add_file(access.signed_in(request.user), as_upload(file))
            added += 1
        except Refused as error:
            messages.error(request, str(error))
    if added:
        words = ngettext("%(count)d file was added.", "%(count)d files were added.", added)
        messages.success(request, words % {"count": added})
    return redirect("library")


@login_required
@require_POST
def remove_file(request: HttpRequest, file_id: int) -> HttpResponse:
    user = access.signed_in(request.user)
    file = get_object_or_404(library_of(user), pk=file_id)
    remove_files(user, [file.pk])
    messages.success(request, _("“%(name)s” was removed.") % {"name": file.name})
    return redirect("library")
