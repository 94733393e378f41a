"""The files that a user or a collection keeps. One version of each name is in use, and the earlier ones stay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from research import chores
from research.db.database import empty_write_ahead_log, let_others_write
from research.db.storable import storable
from research.library.collections import Keeper, lock
from research.library.documents import Upload, drop_unused, store_upload
from research.library.file_names import free_name, longer_names, stored_name
from research.library.index.full_text import erase_removed
from research.library.index.words import drop_from_index
from research.library.scopes import IN_USE
from research.library.storage import Storage, storage_of
from research.messages import msg
from research.models import Document, Job
from research.reading.text import one_line
from research.refusals import NotFound, Refused

# In one transaction.
BATCH_FILES, BATCH_BYTES = 100, 16 * 2**20


@dataclass(frozen=True)
class Added:
    file: Document
    # The version that was in use until now.
    replaced: Document | None = None


def library_of(keeper: Keeper) -> QuerySet[Document]:
    return keeper.documents.filter(IN_USE).defer("data")


def earlier_versions(keeper: Keeper) -> QuerySet[Document]:
    return keeper.documents.filter(in_library=True, retired__isnull=False).defer("data").order_by("-retired")


def add_all(keeper: Keeper, uploads: Sequence[Upload], *, keep_both: bool = False) -> tuple[list[Added], list[Refused]]:
    """A file that is refused does not hold up the others. Of files that come together, none is the newer."""
    added: list[Added] = []
    refusals, names = [], set()
    for number, batch in enumerate(batches(uploads)):
        if number:
            let_others_write()
        with transaction.atomic():
            lock(keeper)
            storage = storage_of(keeper)
            for upload in batch:
                try:
                    added.append(add_file(keeper, upload, storage, keep_both=keep_both or upload.name in names))
                    names.add(upload.name)
                except Refused as refusal:
                    refusals.append(refusal)
            chores.ask_for(Job.INDEX)
    return added, refusals


def batches(uploads: Sequence[Upload]) -> Iterator[Sequence[Upload]]:
    start = size = 0
    for end, upload in enumerate(uploads, 1):
        size += upload.size
        if size >= BATCH_BYTES or end in (start + BATCH_FILES, len(uploads)):
            yield uploads[start:end]
            start, size = end, 0


@transaction.atomic
def add_file(keeper: Keeper, upload: Upload, storage: Storage, *, keep_both: bool) -> Added:
    """It replaces the file with its name, or with `keep_both` is numbered. Adding it twice changes nothing."""
    upload = replace(upload, name=name_in_library(keeper, upload))
    namesakes = library_of(keeper).filter(name__startswith=upload.name.rpartition(".")[0]) if keep_both else []
    document = store_upload(keeper, upload, beside=namesakes)
    if document.error and Document.objects.filter(pk=document.pk, data=b"").exists():
        raise Refused(msg("%(name)s: %(cause)s", name=document.name, cause=document.error), "files")
    if not document.in_library:
        storage.take(document.name, document.size)
    if upload.path and document.folder != (folder := storable(str(upload.path.parent))):
        Document.objects.filter(pk=document.pk).update(folder=folder)
    return put_in_use(keeper, document)


def name_in_library(keeper: Keeper, upload: Upload) -> str:
    """A file that is added again keeps its name. A folder's file does not replace a namesake from another folder."""
    name, path = stored_name(upload.name), upload.path
    if path is None:
        return name
    same = library_of(keeper).filter(name__in=longer_names(path.name, path.parent), folder=storable(str(path.parent)))
    if known := same.values_list("name", flat=True).first():
        return known
    if not upload.in_folder:
        return name
    names = longer_names(name, Path(*path.parts[: -1 - name.count("/")]))
    taken = set(library_of(keeper).filter(name__in=names).exclude(folder="").values_list("name", flat=True))
    return next((one for one in names if one not in taken), free_name(name, taken))


def put_in_use(keeper: Keeper, document: Document) -> Added:
    replaced = library_of(keeper).filter(name=document.name).exclude(pk=document.pk).first()
    if replaced:
        Document.objects.filter(pk=replaced.pk).update(retired=timezone.now())
        drop_from_index([replaced.pk])
    if document.retired or not document.in_library:
        Document.objects.filter(pk=document.pk).update(in_library=True, retired=None)
    return Added(document, replaced)


@transaction.atomic
def restore_version(keeper: Keeper, version_id: int) -> Added:
    """The version that was in use becomes an earlier one in its turn."""
    return put_in_use(keeper, locked_version(keeper, version_id))


@transaction.atomic
def keep_both(keeper: Keeper, version_id: int) -> Added:
    """An earlier version becomes a file of its own, with a number in its name."""
    version = locked_version(keeper, version_id)
    version.name = free_name(version.name, set(keeper.documents.values_list("name", flat=True)), first=1)
    version.save(update_fields=["name"])
    return put_in_use(keeper, version)


def locked_version(keeper: Keeper, version_id: int) -> Document:
    """For putting it back in use."""
    lock(keeper)
    if version := earlier_versions(keeper).filter(pk=version_id).first():
        chores.ask_for(Job.INDEX)
        return version
    raise NotFound(_("Your library has no earlier version with the id %(id)d.") % {"id": version_id}, "library")


def remove_files(keeper: Keeper, ids: Sequence[int]) -> None:
    """A file goes with its earlier versions, and an earlier version alone. A report that used one keeps it."""
    for start in range(0, len(ids), BATCH_FILES):
        if start:
            let_others_write()
        remove_some(keeper, ids[start : start + BATCH_FILES])
    if ids:
        erase_removed()
        transaction.on_commit(empty_write_ahead_log)


def empty_library(keeper: Keeper) -> None:
    remove_files(keeper, list(library_of(keeper).values_list("pk", flat=True)))


@transaction.atomic
def remove_some(keeper: Keeper, ids: Sequence[int]) -> None:
    lock(keeper)
    in_use, versions = library_of(keeper).filter(pk__in=ids), earlier_versions(keeper)
    earlier = versions.filter(pk__in=ids) | versions.filter(name__in=in_use.values("name"))
    gone = [*in_use.values_list("pk", flat=True), *earlier.values_list("pk", flat=True)]
    Document.objects.filter(pk__in=gone).update(in_library=False, retired=timezone.now())
    drop_from_index(gone)
    drop_unused(gone)


def files_named(keeper: Keeper, names: Sequence[str]) -> list[Document]:
    """Each is a file's id, its name in any letter case, or the end of its path. With a slash at its end, a folder."""
    if not names:
        return []
    files, chosen = list(library_of(keeper)), []
    versions = {str(version.pk): [version] for version in earlier_versions(keeper)}
    for name in map(one_line, names):
        if name.endswith("/") and (inside := [file for file in files if file.name.startswith(name)]):
            chosen += inside
            continue
        found = (
            [file for file in files if name in (file.name, str(file.pk))]
            or [file for file in files if name.casefold() == file.name.casefold()]
            or [file for file in files if file.name.casefold().endswith(f"/{name.casefold()}")]
            or versions.get(name)
        )
        if not found:
            raise Refused(_("Your library has no file “%(name)s”.") % {"name": name}, "library")
        if len(found) > 1:
            message = _("Several files are named “%(name)s”. Give one of their ids: %(ids)s.")
            raise Refused(message % {"name": name, "ids": ", ".join(str(file.pk) for file in found)}, "library")
        chosen += found
    return list(dict.fromkeys(chosen))
