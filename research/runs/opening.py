"""The files that a run opens: those that it was given and, of a large library, those that the index chooses."""

import time
from collections.abc import Callable
from itertools import chain, zip_longest

from django.db import transaction
from django.db.models import Sum

from research.db.database import in_database
from research.errors import ResearchError
from research.flow.services import FileReader, Shortlist, Wanted
from research.library.changes import named
from research.library.documents import files_by_key, readers_of
from research.library.index.search import files_about
from research.library.index.words import failed, index_some
from research.library.scopes import Scope, files_in
from research.messages import counted, msg
from research.models import Collection, Entry, Query
from research.runs.loans import WITHHELD, borrow, is_withheld
from research.text.languages import detect

# How long a run helps to index the files that are still waiting.
PATIENCE_SECONDS = 180
# However long they are.
FEWEST_FILES = 3


def open_files(query: Query) -> list[FileReader]:
    """Every run gets its files here. Those of a collection are borrowed, and its owner must still be a member."""
    files = files_by_key(query)
    lenders = {key: file.collection_id for key, file in files.items() if file.collection_id}
    # Even the number of its files is a collection's own.
    lenders |= {f"collection-{pk}": pk for pk in query.scope.get("collections", ())}
    collections = Collection.objects.in_bulk(set(lenders.values()))
    borrow(query, {key: collections[pk] for key, pk in lenders.items() if pk in collections})
    if is_withheld(query, query.owner) or len(collections) < len(set(lenders.values())):
        raise ResearchError(WITHHELD)
    return readers_of(query, files)


class IndexedLibrary:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.files = files_in(query.owner, Scope.model_validate(query.scope))

    async def readers(self) -> list[FileReader]:
        return await in_database(open_files, self.query)

    async def choose(self, wanted: Wanted, tell: Callable[[str], None]) -> Shortlist:
        # From the other end than the workers, so that the two meet in the middle.
        new, until = self.files.filter(entry=None).reverse(), time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < until and (count := await in_database(new.count)):
            tell(counted("%(count)s file is still to be indexed", "%(count)s files are still to be indexed", count))
            await index_some(new)
        rankings = [await in_database(files_about, self.files, wanted.question, detect(wanted.question))]
        if wanted.vector:
            from research.library.index.meaning import closest_files

            rankings.append(await closest_files(self.files, wanted.model, wanted.vector))
        best = dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rankings))))
        await in_database(self.take, list(best)[: wanted.files], wanted.characters)
        return await in_database(self.shortlist)

    @transaction.atomic
    def take(self, best: list[int], room: int) -> None:
        entries = Entry.objects.filter(pk__in=best, document__in=self.files)
        sizes, chosen = dict(entries.values_list("pk", "characters")), list[int]()
        for pk in best:
            if pk in sizes and (sizes[pk] <= room or len(chosen) < FEWEST_FILES):
                chosen.append(pk)
                room -= sizes[pk]
        self.query.documents.add(*chosen)

    def shortlist(self) -> Shortlist:
        rest = self.files.exclude(queries=self.query)
        notices = []
        if new := list(rest.filter(entry=None).only("name")):
            notices.append(msg("Not indexed yet, and so not searched: %(names)s.", names=named(new)))
        if bad := list(failed(rest).only("name")):
            notices.append(msg("Not in the index, or only in part: %(names)s.", names=named(bad)))
        return Shortlist(
            unopened=rest.count(),
            unopened_characters=rest.aggregate(size=Sum("entry__characters"))["size"] or 0,
            notices=notices,
        )
