"""A user's own files, kept for any question. Each is read by the first run that uses it, and never again."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from research.models import Document
from research.reading.text import one_line
from research.reading.types import MAX_FILES
from research.runs.documents import Upload, drop_unused, store_upload
from research.runs.refusals import Refused


def library_of(user: User) -> QuerySet[Document]:
    return user.documents.filter(in_library=True).defer("data", "content")


@transaction.atomic
def add_file(user: User, upload: Upload) -> Document:
    """Adding a file twice gives the first copy."""
    document = store_upload(user, upload)
    if Document.objects.filter(pk=document.pk, data=b"").exists():
        raise Refused(f"{document.name}: {document.error or _('The file is empty.')}", "files")
    Document.objects.filter(pk=document.pk).update(in_library=True)
    return document


@transaction.atomic
def remove_files(user: User, ids: Collection[int]) -> None:
    """A query that used one keeps it until that query is deleted."""
    own = list(library_of(user).filter(pk__in=ids).values_list("pk", flat=True))
    Document.objects.filter(pk__in=own).update(in_library=False)
    drop_unused(own)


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
    """Each is a file's name in any letter case, or its id."""
    files, chosen = list(library_of(user)), []
    for name in map(one_line, names):
        found = [file for file in files if name.casefold() in (file.name.casefold(), str(file.pk))]
        if not found:
            raise Refused(_("Your library has no file “%(name)s”.") % {"name": name}, "library")
        if len(found) > 1:
            message = _("Several files are named “%(name)s”. Give one of their ids: %(ids)s.")
            raise Refused(message % {"name": name, "ids": ", ".join(str(file.pk) for file in found)}, "library")
        chosen += found
    return list(dict.fromkeys(chosen))
