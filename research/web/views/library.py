"""A library of files: a user's own, or with `collection_id` a shared one."""

from collections import defaultdict
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from research.handover.sharing import waiting_for
from research.library import own_files
from research.library.collections import Keeper, collections_of, manages
from research.library.index.search import Hit, Search
from research.library.index.words import failed, state_of, try_again
from research.library.scopes import files_in, scope_of
from research.library.storage import storage_of
from research.models import Collection
from research.reading.types import MAX_FILE_BYTES
from research.refusals import NotFound
from research.templatetags.wording import worded
from research.web import access
from research.web.forms import SearchForm, as_upload
from research.web.views.ask import LIMITS
from research.workers.health import workers_alive

PAGE_SIZE, HITS_A_PAGE = 50, 20
JUST_REPLACED, MOST_REPLACED = "replaced_files", 5


def address_of(keeper: Keeper, name: str = "library") -> str:
    return reverse(name, kwargs={"collection_id": keeper.pk} if isinstance(keeper, Collection) else {})


@login_required
@never_cache
def library(request: HttpRequest, collection_id: int | None = None) -> HttpResponse:
    user, keeper = access.signed_in(request.user), access.open_library(request.user, collection_id)
    form, state = SearchForm(request.GET), state_of(own_files.library_of(keeper))
    form.is_valid()
    replaced = own_files.earlier_versions(keeper).filter(pk__in=request.session.pop(JUST_REPLACED, []))
    may_change, collection = manages(user, keeper), keeper if isinstance(keeper, Collection) else None
    asked = {"collection": collection.pk} if collection else {"library": 1}
    context = {
        **listing(request, user, keeper, form),
        "form": form,
        "state": state,
        "indexed": state.files - state.waiting,
        "no_worker": state.waiting and not workers_alive(),
        "storage": storage_of(keeper),
        "collection": collection,
        "collections": collections_of(user),
        "may_change": may_change,
        "waiting": waiting_for(user),
        "addresses": {
            name: address_of(keeper, name) for name in ("library", "add_files", "index_again", "remove_folder")
        },
        "ask": reverse("ask", query=asked | form.narrowing().model_dump(exclude_defaults=True)),
        "replaced": replaced.order_by("name"),
        "limits": LIMITS,
        "megabytes": MAX_FILE_BYTES // 2**20,
    }
    return render(request, "library/page.html", context)


def listing(request: HttpRequest, user: User, keeper: Keeper, form: SearchForm) -> dict[str, Any]:
    files = files_in(user, scope_of(keeper, form.narrowing()))
    files, number = failed(files) if form.cleaned_data["failed"] else files, request.GET.get("page")
    page: Any
    if typed := form.cleaned_data.get("q"):
        page = Paginator(Search(files, typed), HITS_A_PAGE).get_page(number)  # type: ignore[arg-type]
        hits = list(page)
    else:
        page = Paginator(files, PAGE_SIZE).get_page(number)
        hits = [Hit(file, None, []) for file in page]
    prefetch_related_objects([hit.file for hit in hits], "entry")
    versions = defaultdict(list)
    for version in own_files.earlier_versions(keeper).filter(name__in=[hit.file.name for hit in hits]):
        versions[version.name].append(version)
    return {"page": page, "hits": [(hit, versions[hit.file.name]) for hit in hits]}


@login_required
@require_POST
def add_files(request: HttpRequest, collection_id: int | None = None) -> HttpResponse:
    """One batch of an upload, which static/js/library/upload.js sends with when each file was last changed."""
    keeper, files = access.open_library(request.user, collection_id, managed=True), request.FILES.getlist("files")
    changed = [int(one) if one.isdecimal() and len(one) < 11 else None for one in request.POST.getlist("changed")]
    uploads = [as_upload(file, when) for file, when in zip_longest(files, changed[: len(files)])]
    added, refusals = own_files.add_all(keeper, uploads)
    replaced = [one.replaced.pk for one in added if one.replaced]
    request.session[JUST_REPLACED] = [*request.session.get(JUST_REPLACED, []), *replaced][:MOST_REPLACED]
    return JsonResponse({"added": len(added), "replaced": len(replaced), "refused": list(map(worded, refusals))})


@login_required
@require_POST
def index_again(request: HttpRequest, collection_id: int | None = None) -> HttpResponse:
    keeper = access.open_library(request.user, collection_id, managed=True)
    try_again(own_files.library_of(keeper))
    return redirect(address_of(keeper))


@login_required
@require_POST
def restore_file(request: HttpRequest, file_id: int) -> HttpResponse:
    words = _("The earlier version of “%(name)s” is in use again.")
    return put_back(request, file_id, own_files.restore_version, words)


@login_required
@require_POST
def keep_both_files(request: HttpRequest, file_id: int) -> HttpResponse:
    words = _("Both are in use. The earlier one is now called “%(name)s”.")
    return put_back(request, file_id, own_files.keep_both, words)


def put_back(
    request: HttpRequest, file_id: int, action: Callable[[Keeper, int], own_files.Added], words: str
) -> HttpResponse:
    keeper, file = access.kept_file(request.user, file_id, managed=True)
    try:
        file = action(keeper, file_id).file
    except NotFound:
        raise Http404 from None
    messages.success(request, words % {"name": file.name})
    return redirect(address_of(keeper))


@login_required
@require_POST
def remove_file(request: HttpRequest, file_id: int) -> HttpResponse:
    keeper, file = access.kept_file(request.user, file_id, managed=True)
    own_files.remove_files(keeper, [file.pk])
    words = _("That version of “%(name)s” was removed.") if file.retired else _("“%(name)s” was removed.")
    messages.success(request, words % {"name": file.name})
    return redirect(address_of(keeper))


@login_required
@require_POST
def remove_folder(request: HttpRequest, collection_id: int | None = None) -> HttpResponse:
    """The files that the page listed for that folder."""
    keeper, form = access.open_library(request.user, collection_id, managed=True), SearchForm(request.GET)
    if form.is_valid() and (folder := form.narrowing().folder):
        files = files_in(access.signed_in(request.user), scope_of(keeper, form.narrowing()))
        own_files.remove_files(keeper, list(files.values_list("pk", flat=True)))
        messages.success(request, _("“%(name)s” was removed.") % {"name": folder})
    return redirect(address_of(keeper))
