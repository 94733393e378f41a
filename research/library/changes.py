"""How a query's files have changed since it was asked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from research.flow.options import Options
from research.library.collections import collections_of, files_open_to
from research.library.scopes import IN_USE, Scope, files_in
from research.messages import msg, series
from research.models import Document, Query

MOST_NAMED = 10
NOT_LENT = msg("Files that are no longer shared with you were not used.")


@dataclass(frozen=True)
class FilesNow:
    # Those that the scope does not bring.
    files: list[Document] = field(default_factory=list)
    scope: Scope = field(default_factory=Scope)
    # How they differ from those of the earlier query, for the user.
    changes: list[str] = field(default_factory=list)


def outdated_since(query: Query) -> QuerySet[Document]:
    """Files that were replaced or removed after it was asked, in its owner's library and in the collections it used."""
    shared = Q(collection__in=query.documents.values("collection")) | Q(collection__in=query.loans.values("collection"))
    return Document.objects.filter(Q(owner=query.owner_id) | shared, retired__gt=query.created).defer("data")


def scope_now(query: Query) -> Scope:
    """Without the collections that its owner is no longer in."""
    scope = Scope.model_validate(query.scope)
    still = collections_of(query.owner).filter(pk__in=scope.collections).order_by("pk").values_list("pk", flat=True)
    scope = scope.model_copy(update={"collections": tuple(still)})
    return scope or Scope()


def files_now(query: Query, only: Collection[str] | None = None) -> FilesNow:
    """A query's files as the libraries have them today. `only` chooses among them by the start of their digests."""
    open_files, scope = files_open_to(query.owner), scope_now(query) if only is None else Scope()
    used = [file for file in open_files.filter(queries=query) if only is None or file.digest in only]
    outdated = set(outdated_since(query).filter(queries=query))
    kept, stale = [file for file in used if file not in outdated], [file for file in used if file in outdated]
    current = {place(file): file for file in open_files.filter(IN_USE, name__in=[file.name for file in stale])}
    newer = [current[place(file)] for file in stale if place(file) in current and current[place(file)] not in kept]
    removed = [file for file in stale if place(file) not in current]
    most = Options.model_validate(query.options).most_files
    in_scope, known = files_in(query.owner, scope), [file.pk for file in (*kept, *newer)]
    added = [] if query.uses_index or in_scope.count() > most else list(in_scope.exclude(pk__in=known))
    lost = query.documents.exclude(pk__in=open_files.values("pk")).exists() or (
        only is None and len(scope.collections) < len(query.scope.get("collections", ()))
    )
    changes = [
        newer and msg("Your library now has another version, which was used: %(names)s.", names=named(newer)),
        removed and msg("No longer in your library, and so not used: %(names)s.", names=named(removed)),
        added and msg("New in your library, and used too: %(names)s.", names=named(added)),
        lost and NOT_LENT,
    ]
    brought = set(in_scope.filter(pk__in=known).values_list("pk", flat=True))
    files = [file for file in dict.fromkeys([*kept, *newer]) if file.pk not in brought]
    return FilesNow(files, scope, [str(change) for change in changes if change])


def place(file: Document) -> tuple[int | None, str]:
    return file.collection_id, file.name


def named(files: Sequence[Document]) -> str:
    more = len(files) - MOST_NAMED
    names = [file.name for file in files[:MOST_NAMED]]
    return series([*names, msg("and %(count)s more", count=more) if more > 0 else ""], ", ")
