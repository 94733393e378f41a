"""Files that are uploaded once and then named by id."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Annotated, Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from pydantic import Field

from research.library import own_files
from research.library.collections import files_open_to, keeper_named
from research.library.documents import Upload
from research.library.index.search import Hit, Search
from research.library.index.words import failed, state_of
from research.library.scopes import IN_USE, Narrowing, files_in, scope_of
from research.library.storage import storage_of
from research.models import Document
from research.reading.files import refuse_file
from research.reading.text import one_line
from research.reading.types import MAX_FILE_BYTES, MAX_FILES
from research.refusals import Refused
from research.web.access import kept_file
from research.web.api.auth import Request
from research.web.api.errors import TooLarge, too_many_files
from research.web.api.inputs import RowId
from research.web.api.outputs import Output, StoredFile, StoredFiles
from research.web.api.paging import Paging
from research.web.forms import as_upload

router = Router(tags=["Files"])

FILES_SCHEMA = {
    "type": "array",
    "items": {"type": "string", "format": "binary"},
    "description": f"Up to {MAX_FILES} files of {MAX_FILE_BYTES // 2**20} MB each.",
}
FORM = {"type": "object", "properties": {"files": FILES_SCHEMA}, "required": ["files"]}
KeepBoth = Annotated[bool, Query(description="Use both files of one name, and put a number in this one's.")]
COLLECTION = "A shared collection's name or id. Empty: your own library."
InCollection = Annotated[str, Query(max_length=200, description=COLLECTION)]


class Listing(Paging, Narrowing):
    collection: str = Field("", max_length=200, description=COLLECTION)
    search: str = Field("", max_length=200, description="Words in a file's text or name. The last may be unfinished.")
    failed: bool = Field(False, description="Only the files that could not be indexed.")


class Library(Output):
    files: int
    waiting: int = Field(description="Files that are still to be indexed.")
    failed: int
    bytes: int
    quota_bytes: int


@router.post(
    "/files",
    response={201: StoredFiles},
    summary="Upload files",
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": FORM}}}},
)
def upload_files(request: Request, keep_both: KeepBoth = False, collection: InCollection = "") -> Status[Any]:
    """They stay in your library until you remove them. Uploading a file twice gives the same id.

    A file takes the place of the one with its name, whose id is then in `replaced`.
    """
    keeper, uploads = keeper_named(request.user, collection, managed=True), uploads_of(request)
    if not uploads:
        raise Refused(_("No file came. Send a multipart form with one or more fields named files."), "files")
    added, refusals = own_files.add_all(keeper, uploads, keep_both=keep_both)
    if refusals:
        raise refusals[0]
    return Status(201, {"items": list(map(describe_added, added)), "count": len(added)})


@router.get("/files", response=StoredFiles, summary="List or search files")
def list_files(request: Request, listing: Query[Listing]) -> dict[str, Any]:
    """By name, or with `search` the best match first."""
    files = files_in(request.user, scope_of(keeper_named(request.user, listing.collection), listing))
    files = failed(files) if listing.failed else files
    if not listing.search.strip():
        return listing.page(files.annotate(problem=F("entry__problem")), describe)
    found = Search(files, listing.search)
    hits = found[listing.offset : listing.offset + listing.limit]
    return {"items": list(map(describe_hit, hits)), "count": found.count()}


@router.get("/library", response=Library, summary="See how far indexing has come")
def read_library(request: Request, collection: InCollection = "") -> dict[str, Any]:
    keeper = keeper_named(request.user, collection)
    storage = storage_of(keeper)
    return {**asdict(state_of(own_files.library_of(keeper))), "bytes": storage.used, "quota_bytes": storage.limit}


@router.delete("/files/{id}", response={204: None}, summary="Remove a file")
def remove_file(request: Request, id: RowId) -> None:
    """With its earlier versions; or one of those alone. Reports keep their passages, and new runs go without it."""
    keeper, file = kept_file(request.user, id, managed=True)
    own_files.remove_files(keeper, [file.pk])


@router.get("/files/{id}/versions", response=StoredFiles, summary="List a file's earlier versions")
def list_file_versions(request: Request, id: RowId, paging: Query[Paging]) -> dict[str, Any]:
    keeper, file = kept_file(request.user, id, managed=True)
    return paging.page(own_files.earlier_versions(keeper).filter(name=file.name), describe)


@router.post("/files/{id}/restore", response=StoredFile, summary="Use an earlier version again")
def restore_file(request: Request, id: RowId, keep_both: KeepBoth = False) -> dict[str, Any]:
    """The version that was in use becomes an earlier one."""
    keeper, _file = kept_file(request.user, id, managed=True)
    return describe_added((own_files.keep_both if keep_both else own_files.restore_version)(keeper, id))


def describe(file: Document) -> dict[str, Any]:
    error = getattr(file, "problem", "") or file.error or None
    return {"id": file.pk, "name": file.name, "size": file.size, "error": error, "date": file.day.isoformat()}


def describe_hit(hit: Hit) -> dict[str, Any]:
    return describe(hit.file) | {"excerpt": "".join(text for text, _found in hit.excerpt), "page": hit.page}


def describe_added(added: own_files.Added) -> dict[str, Any]:
    return describe(added.file) | {"replaced": added.replaced and added.replaced.pk}


def files_of(user: User) -> QuerySet[Document]:
    """Without those that were removed from the library, and that only old reports still hold."""
    return files_open_to(user).filter(Q(owner=user) | IN_USE).exclude(in_library=False, retired__isnull=False)


def stored_files(user: User, ids: Collection[int], most: int = MAX_FILES) -> list[Document]:
    if len(ids) > most:
        raise too_many_files(most)
    found = files_of(user).in_bulk(set(ids))
    if missing := set(ids) - set(found):
        raise Refused(_("You have no file with the id %(id)d. Upload it first.") % {"id": min(missing)}, "files")
    return list(found.values())


def uploads_of(request: Request, most: int = MAX_FILES, *, takes_any: bool = False) -> list[Upload]:
    if len(request.FILES.getlist("files")) > most:
        raise too_many_files(most)
    if strangers := set(request.FILES) - {"files"}:
        name = min(strangers)
        raise Refused(_("There is no field “%(field)s”. Send each file as “files”.") % {"field": name}, name)
    return list(map(as_upload if takes_any else checked_upload, request.FILES.getlist("files")))


def checked_upload(file: UploadedFile) -> Upload:
    name, size = one_line(file.name or ""), file.size or 0
    if cause := refuse_file(name, size, file.read(1024)):
        raise (TooLarge if size > MAX_FILE_BYTES else Refused)(f"{name}: {cause}", "files")
    file.seek(0)
    return Upload(name, size, file.read)
