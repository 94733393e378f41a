"""Which of the files that a user may use a search or a question is about."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from pydantic import AfterValidator, BaseModel

from research.library.collections import Keeper, collections_of, find_collection
from research.models import Collection, Document
from research.reading.text import one_line

Kind = Literal["pdf", "document", "slides", "sheet", "mail", "page", "text", "picture"]
ENDINGS: dict[Kind, str] = {
    "pdf": "pdf",
    "document": "docx docm dotx doc odt rtf epub",
    "slides": "pptx pptm ppsx ppt pps odp",
    "sheet": "xlsx xlsm xlsb xls ods csv tsv",
    "mail": "eml",
    "page": "html htm xhtml mht mhtml",
    "text": "txt text rst md markdown",
    "picture": "png jpg jpeg tif tiff webp bmp gif",
}
# Not `in_library=True`, which Django writes in a way that SQLite cannot look up in an index.
IN_USE = Q(in_library__in=[True], retired=None)


class Narrowing(BaseModel, frozen=True):
    # Any folder on a file's path, or several in a row.
    folder: Annotated[str, AfterValidator(lambda path: one_line(path).replace("\\", "/").strip("/"))] = ""
    kind: Kind | None = None
    since: date | None = None
    until: date | None = None


class Scope(Narrowing, frozen=True):
    # The user's own.
    library: bool = False
    collections: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return self.library or bool(self.collections)

    @property
    def is_narrowed(self) -> bool:
        return any(getattr(self, name) for name in Narrowing.model_fields)


def scope_of(keeper: Keeper, narrowing: Narrowing) -> Scope:
    shared = (keeper.pk,) if isinstance(keeper, Collection) else ()
    return Scope(library=not shared, collections=shared, **narrowing.model_dump(include=set(Narrowing.model_fields)))


def scope_named(user: User, library: bool, names: Sequence[str | int], narrowing: Narrowing) -> Scope:
    shared = sorted({find_collection(user, str(name)).pk for name in names})
    return Scope(library=library, collections=tuple(shared), **dict(narrowing))


def in_use() -> QuerySet[Document]:
    """Everyone's."""
    return Document.objects.filter(IN_USE).defer("data")


def files_in(user: User, scope: Scope) -> QuerySet[Document]:
    """Membership is part of the query, so nothing that is built on this can see further than the user may."""
    keepers = Q(owner=user) if scope.library else Q(pk__in=[])
    if scope.collections:
        keepers |= Q(collection__in=collections_of(user).filter(pk__in=scope.collections))
    files = in_use().filter(keepers)
    if scope.folder:
        files = files.filter(Q(name__istartswith=f"{scope.folder}/") | Q(name__icontains=f"/{scope.folder}/"))
    if scope.kind:
        files = files.filter(
            Q(*(("name__iendswith", f".{one}") for one in ENDINGS[scope.kind].split()), _connector="OR")
        )
    return files.filter(day__range=(scope.since or date.min, scope.until or date.max))


def all_files(user: User, scope: Scope, others: Sequence[Document], most: int) -> list[Document] | None:
    """The scope's and the others, or None if they are more than `most`."""
    files = list(dict.fromkeys([*files_in(user, scope)[: max(0, most) + 1], *others]))
    return files if len(files) <= most else None
