"""The vectors of a query's files. They are kept with the file, and go when it goes."""

from contextlib import suppress

from django.db import IntegrityError

from research.db.database import in_database
from research.evidence.sources import digest_in
from research.models import Query, Vectors


class StoredVectors:
    def __init__(self, query: Query) -> None:
        self.documents = query.documents

    async def load(self, source: str, tag: str) -> bytes | None:
        files = self.documents.filter(sha256__startswith=digest_in(source))
        found = Vectors.objects.filter(document__in=files, tag=tag).values_list("data", flat=True)
        data = await in_database(found.first)
        return bytes(data) if data else None

    async def save(self, source: str, tag: str, data: bytes) -> None:
        """A borrowed file is not the query's own, and its vectors are not kept."""

        def write() -> None:
            if file := self.documents.filter(sha256__startswith=digest_in(source)).only("pk").first():
                Vectors.objects.update_or_create(document=file, defaults={"tag": tag, "data": data})

        # The file may have been deleted meanwhile.
        with suppress(IntegrityError):
            await in_database(write)
