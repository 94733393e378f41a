"""Files that are uploaded once and then named by id."""

from collections.abc import Collection
from typing import Annotated, Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Query, Router, Status

from research.library import own_files
from research.library.documents import Upload
from research.models import Document
from research.reading.files import refuse_file
from research.reading.text import one_line
from research.reading.types import MAX_FILE_BYTES, MAX_FILES
from research.refusals import Refused
from research.web.api.auth import Request
from research.web.api.errors import TooLarge, too_many_files
from research.web.api.inputs import RowId
from research.web.api.outputs import StoredFile, StoredFiles
from research.web.api.paging import Paging

router = Router(tags=["Files"])

FILES_SCHEMA = {
    "type": "array",
    "items": {"type": "string", "format": "binary"},
    "description": f"Up to {MAX_FILES} files of {MAX_FILE_BYTES // 2**20} MB each.",
}
FORM = {"type": "object", "properties": {"files": FILES_SCHEMA}, "required": ["files"]}
KeepBoth = Annotated[bool, Query(description="Use both files of one name, and put a number in this one's.")]


@router.post(
    "/files",
    response={201: StoredFiles},
    summary="Upload files",
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": FORM}}}},
)
def upload_files(request: Request, keep_both: KeepBoth = False) -> Status[Any]:
    """They stay in your library until you remove them. Uploading a file twice gives the same id.

    A file takes the place of the one with its name, whose id is then in `replaced`.
    """
    uploads = uploads_of(request)
    if not uploads:
        raise Refused(_("No file came. Send a multipart form with one or more fields named files."), "files")
    added, refusals = own_files.add_all(request.user, uploads, keep_both=keep_both)
    if refusals:
        raise refusals[0]
    return Status(201, {"items": list(map(describe_added, added)), "count": len(added)})


@router.get("/files", response=StoredFiles, summary="List your files")
def list_files(request: Request, paging: Query[Paging]) -> dict[str, Any]:
    return paging.page(own_files.library_of(request.user), describe)


@router.delete("/files/{id}", response={204: None}, summary="Remove a file")
def remove_file(request: Request, id: RowId) -> None:
    """With its earlier versions; or one of those alone. Reports keep their passages, and new runs go without it."""
    own_files.remove_files(request.user, [kept_file(request.user, id).pk])


@router.get("/files/{id}/versions", response=StoredFiles, summary="List a file's earlier versions")
def list_versions(request: Request, id: RowId, paging: Query[Paging]) -> dict[str, Any]:
    return paging.page(own_files.earlier_versions(request.user).filter(name=kept_file(request.user, id).name), describe)


@router.post("/files/{id}/restore", response=StoredFile, summary="Use an earlier version again")
def restore_version(request: Request, id: RowId, keep_both: KeepBoth = False) -> dict[str, Any]:
    """The version that was in use becomes an earlier one."""
    return describe_added((own_files.keep_both if keep_both else own_files.restore_version)(request.user, id))


def kept_file(user: User, id: int) -> Document:
    return get_object_or_404(own_files.library_of(user) | own_files.earlier_versions(user), pk=id)


def describe(document: Document) -> dict[str, Any]:
    return {"id": document.pk, "name": document.name, "size": document.size, "error": document.error or None}


def describe_added(added: own_files.Added) -> dict[str, Any]:
    return describe(added.file) | {"replaced": added.replaced and added.replaced.pk}


def files_of(user: User) -> QuerySet[Document]:
    """Without those that were removed from the library, and that only old reports still hold."""
    return user.documents.exclude(in_library=False, retired__isnull=False).defer("data")


def stored_files(user: User, ids: Collection[int], most: int = MAX_FILES) -> list[Document]:
    if len(ids) > most:
        raise too_many_files(most)
    found = files_of(user).in_bulk(set(ids))
    if missing := set(ids) - set(found):
        raise Refused(_("You have no file with the id %(id)d. Upload it first.") % {"id": min(missing)}, "files")
    return list(found.values())


def uploads_of(request: Request, most: int = MAX_FILES) -> list[Upload]:
    if len(request.FILES.getlist("files")) > most:
        raise too_many_files(most)
    if strangers := set(request.FILES) - {"files"}:
        name = min(strangers)
        raise Refused(_("There is no field “%(field)s”. Send each file as “files”.") % {"field": name}, name)
    return [checked_upload(file) for file in request.FILES.getlist("files")]


def checked_upload(file: UploadedFile) -> Upload:
    name, size = one_line(file.name or ""), file.size or 0
    if cause := refuse_file(name, size, file.read(1024)):
        raise (TooLarge if size > MAX_FILE_BYTES else Refused)(f"{name}: {cause}", "files")
    file.seek(0)
    return Upload(name, size, file.read)
