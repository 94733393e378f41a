"""A user's library of files."""

from collections import defaultdict
from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from research.library.own_files import (
    Added,
    add_all,
    earlier_versions,
    keep_both,
    library_of,
    remove_files,
    restore_version,
)
from research.models import Reading
from research.reading.types import MAX_FILE_BYTES
from research.refusals import NotFound
from research.templatetags.wording import worded
from research.web import access
from research.web.forms import as_upload
from research.web.views.ask import LIMITS

PAGE_SIZE = 50
JUST_REPLACED = "replaced_files"


@login_required
@never_cache
def library(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request.user)
    read = Reading.objects.filter(document=OuterRef("pk"))
    page = Paginator(library_of(user).annotate(unread=~Exists(read)), PAGE_SIZE).get_page(request.GET.get("page"))
    versions = defaultdict(list)
    for version in earlier_versions(user).filter(name__in=[file.name for file in page]):
        versions[version.name].append(version)
    replaced = earlier_versions(user).filter(pk__in=request.session.pop(JUST_REPLACED, []))
    context = {
        "page": page,
        "files": [(file, versions[file.name]) for file in page],
        "replaced": replaced.order_by("name"),
        "limits": LIMITS,
        "megabytes": MAX_FILE_BYTES // 2**20,
    }
    return render(request, "library/page.html", context)


@login_required
@require_POST
def add_files(request: HttpRequest) -> HttpResponse:
    added, refusals = add_all(access.signed_in(request.user), map(as_upload, request.FILES.getlist("files")))
    for refusal in refusals:
        messages.error(request, worded(refusal))
    if added:
        words = ngettext("%(count)d file was added.", "%(count)d files were added.", len(added))
        messages.success(request, words % {"count": len(added)})
    request.session[JUST_REPLACED] = [one.replaced.pk for one in added if one.replaced]
    return redirect("library")


@login_required
@require_POST
def restore_file(request: HttpRequest, file_id: int) -> HttpResponse:
    return put_back(request, file_id, restore_version, _("The earlier version of “%(name)s” is in use again."))


@login_required
@require_POST
def keep_both_files(request: HttpRequest, file_id: int) -> HttpResponse:
    return put_back(request, file_id, keep_both, _("Both are in use. The earlier one is now called “%(name)s”."))


def put_back(request: HttpRequest, file_id: int, action: Callable[[User, int], Added], words: str) -> HttpResponse:
    try:
        file = action(access.signed_in(request.user), file_id).file
    except NotFound:
        raise Http404 from None
    messages.success(request, words % {"name": file.name})
    return redirect("library")


@login_required
@require_POST
def remove_file(request: HttpRequest, file_id: int) -> HttpResponse:
    user = access.signed_in(request.user)
    file = get_object_or_404(library_of(user) | earlier_versions(user), pk=file_id)
    remove_files(user, [file.pk])
    words = _("That version of “%(name)s” was removed.") if file.retired else _("“%(name)s” was removed.")
    messages.success(request, words % {"name": file.name})
    return redirect("library")
