"""A user's own files, kept for any question. One version of each name is in use, and the earlier ones stay."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from research.db.database import empty_write_ahead_log
from research.db.storable import storable
from research.library.documents import Upload, drop_unused, store_upload
from research.library.file_names import free_name, longer_names, stored_name
from research.messages import msg, series
from research.models import Document, Query
from research.reading.text import one_line
from research.reading.types import MAX_FILES
from research.refusals import NotFound, Refused
from research.usage import quotas

MOST_NAMED = 10


@dataclass(frozen=True)
class Added:
    file: Document
    # The version that was in use until now.
    replaced: Document | None = None


@dataclass(frozen=True)
class FilesNow:
    files: list[Document] = field(default_factory=list)
    # How they differ from those of the earlier query, for the user.
    changes: list[str] = field(default_factory=list)


def library_of(user: User) -> QuerySet[Document]:
    return user.documents.filter(in_library=True, retired=None).defer("data")


def earlier_versions(user: User) -> QuerySet[Document]:
    return user.documents.filter(in_library=True, retired__isnull=False).defer("data").order_by("-retired")


def add_all(user: User, uploads: Iterable[Upload], *, keep_both: bool = False) -> tuple[list[Added], list[Refused]]:
    """A file that is refused does not hold up the others. Of files that come together, none is the newer."""
    added: list[Added] = []
    refusals, names = [], set()
    for upload in uploads:
        try:
            added.append(add_file(user, upload, keep_both=keep_both or upload.name in names))
            names.add(upload.name)
        except Refused as refusal:
            refusals.append(refusal)
    return added, refusals


@transaction.atomic
def add_file(user: User, upload: Upload, *, keep_both: bool = False) -> Added:
    """It replaces the file with its name, or with `keep_both` is numbered. Adding it twice changes nothing."""
    quotas.lock_user(user.pk)
    upload = replace(upload, name=name_in_library(user, upload))
    namesakes = library_of(user).filter(name__startswith=upload.name.rpartition(".")[0]) if keep_both else []
    document = store_upload(user, upload, beside=namesakes)
    if Document.objects.filter(pk=document.pk, data=b"").exists():
        cause = document.error or msg("The file is empty.")
        raise Refused(msg("%(name)s: %(cause)s", name=document.name, cause=cause), "files")
    if upload.path:
        Document.objects.filter(pk=document.pk).update(folder=storable(str(upload.path.parent)))
    return put_in_use(user, document)


def name_in_library(user: User, upload: Upload) -> str:
    """A file that is added again keeps its name. A folder's file does not replace a namesake from another folder."""
    name, path = stored_name(upload.name), upload.path
    if path is None:
        return name
    neighbours = library_of(user).filter(folder=storable(str(path.parent))).values_list("name", flat=True)
    if known := next((one for one in neighbours if one.rpartition("/")[2] == stored_name(path.name)), None):
        return known
    if not upload.in_folder:
        return name
    names = longer_names(name, Path(*path.parts[: -1 - name.count("/")]))
    taken = set(library_of(user).filter(name__in=names).exclude(folder="").values_list("name", flat=True))
    return next((one for one in names if one not in taken), free_name(name, taken))


def put_in_use(user: User, document: Document) -> Added:
    replaced = library_of(user).filter(name=document.name).exclude(pk=document.pk).first()
    if replaced:
        Document.objects.filter(pk=replaced.pk).update(retired=timezone.now())
    Document.objects.filter(pk=document.pk).update(in_library=True, retired=None)
    return Added(document, replaced)


@transaction.atomic
def restore_version(user: User, version_id: int) -> Added:
    """The version that was in use becomes an earlier one in its turn."""
    return put_in_use(user, locked_version(user, version_id))


@transaction.atomic
def keep_both(user: User, version_id: int) -> Added:
    """An earlier version becomes a file of its own, with a number in its name."""
    version = locked_version(user, version_id)
    version.name = free_name(version.name, set(user.documents.values_list("name", flat=True)), first=1)
    version.save(update_fields=["name"])
    return put_in_use(user, version)


def locked_version(user: User, version_id: int) -> Document:
    quotas.lock_user(user.pk)
    if version := earlier_versions(user).filter(pk=version_id).first():
        return version
    raise NotFound(_("Your library has no earlier version with the id %(id)d.") % {"id": version_id}, "library")


@transaction.atomic
def remove_files(user: User, ids: Collection[int]) -> None:
    """A file goes with its earlier versions, and an earlier version alone. A report that used one keeps it."""
    quotas.lock_user(user.pk)
    in_use, versions = library_of(user).filter(pk__in=ids), earlier_versions(user)
    earlier = versions.filter(pk__in=ids) | versions.filter(name__in=in_use.values("name"))
    gone = [*in_use.values_list("pk", flat=True), *earlier.values_list("pk", flat=True)]
    Document.objects.filter(pk__in=gone).update(in_library=False, retired=timezone.now())
    drop_unused(gone)
    transaction.on_commit(empty_write_ahead_log)


def whole_library(user: User) -> list[Document]:
    """For a question that uses all of it."""
    count = library_of(user).count()
    if not count:
        raise Refused(_("Your library is empty. Add files to it first."), "library")
    if count > MAX_FILES:
        message = _("Your library has %(count)d files, and a run takes at most %(limit)d. Choose some of them.")
        raise Refused(message % {"count": count, "limit": MAX_FILES}, "library")
    return list(library_of(user))


def files_named(user: User, names: Sequence[str]) -> list[Document]:
    """Each is a file's id, its name in any letter case, or the end of its path."""
    files, chosen = list(library_of(user)), []
    versions = {str(version.pk): [version] for version in earlier_versions(user)}
    for name in map(one_line, names):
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


def outdated_since(query: Query) -> QuerySet[Document]:
    """Its owner's files that were replaced in the library, or removed from it, after it was asked."""
    return Document.objects.filter(owner=query.owner_id, retired__gt=query.created).defer("data")


def files_now(query: Query, only: Collection[str] | None = None) -> FilesNow:
    """A query's files as the library has them today. `only` chooses among them by the start of their digests."""
    used = [file for file in query.documents.defer("data") if only is None or file.digest in only]
    outdated = set(outdated_since(query).filter(queries=query))
    current = library_of(query.owner)
    whole = query.whole_library and only is None
    by_name = {file.name: file for file in (current if whole else current.filter(name__in=[f.name for f in outdated]))}
    kept = [file for file in used if file not in outdated]
    stale = [file for file in used if file in outdated]
    newer = [by_name[file.name] for file in stale if file.name in by_name and by_name[file.name] not in kept]
    removed = [file for file in stale if file.name not in by_name]
    added = [file for file in by_name.values() if whole and file not in kept and file not in newer]
    changes = [
        newer and msg("Your library now has another version, which was used: %(names)s.", names=named(newer)),
        removed and msg("No longer in your library, and so not used: %(names)s.", names=named(removed)),
        added and msg("New in your library, and used too: %(names)s.", names=named(added)),
    ]
    return FilesNow(list(dict.fromkeys([*kept, *newer, *added])), [str(change) for change in changes if change])


def named(files: Sequence[Document]) -> str:
    more = len(files) - MOST_NAMED
    names = [file.name for file in files[:MOST_NAMED]]
    return series([*names, msg("and %(count)s more", count=more) if more > 0 else ""], ", ")
