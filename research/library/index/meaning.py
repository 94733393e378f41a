"""The index's vectors. They are the ones that runs keep with each file, so neither embeds what the other has."""

import asyncio
from contextlib import suppress

import numpy
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet

from research.db.database import in_database
from research.flow.meaning import MOST_CHARACTERS, digest, embeddable, wording
from research.library.index.words import index_version, passages_of
from research.library.readings import content_of
from research.llm.embedding.embedder import Embedder
from research.models import Document, Entry, Vectors
from research.reading.types import Unreadable

BATCH_FILES, BATCH_CHARACTERS = 20, 100_000
COMPARED_AT_ONCE = 500


async def embed_some(files: QuerySet[Document], embedder: Embedder) -> int:
    """Returns how many it took on: none when none is waiting. Raises `EmbeddingError`."""
    identity = await embedder.identity()
    batch = await in_database(next_batch, files, digest(identity))
    for entry in batch:
        texts = await texts_of(entry, embedder)
        tag, data = digest(identity, *texts) if texts else "", b""
        if tag and not await in_database(Vectors.objects.filter(document=entry.pk, tag=tag).exists):
            data = (await embedder.embed(texts)).astype("<f2").tobytes()
        # The file may have been deleted meanwhile.
        with suppress(IntegrityError):
            await in_database(store, entry, digest(identity), tag, data)
    return len(batch)


def next_batch(files: QuerySet[Document], model: str) -> list[Entry]:
    """The shortest first. A run with other settings may have replaced a file's vectors."""
    current = Q(model=model) & (Q(tag="") | Q(tag=F("document__vectors__tag")))
    entries = Entry.objects.filter(document__in=files, version=index_version())
    waiting = entries.exclude(pk__in=entries.filter(current).values("pk")).order_by("characters", "pk")
    batch = list(waiting[:BATCH_FILES])
    return batch[: max(1, BATCH_CHARACTERS // max(1, batch[-1].characters))] if batch else []


async def texts_of(entry: Entry, embedder: Embedder) -> list[str]:
    if not 0 < entry.characters <= MOST_CHARACTERS:
        return []
    try:
        file = await in_database(Document.objects.only("name").get, pk=entry.pk)
        passages = await asyncio.to_thread(passages_of, file, await content_of(entry.pk), entry.language)
    except (Unreadable, Document.DoesNotExist):
        return []
    return list(map(wording, embeddable(passages, embedder)))


@transaction.atomic
def store(entry: Entry, model: str, tag: str, data: bytes) -> None:
    if Entry.objects.filter(pk=entry.pk).update(model=model, tag=tag) and data:
        Vectors.objects.update_or_create(document_id=entry.pk, defaults={"tag": tag, "data": data})


async def closest_files(files: QuerySet[Document], identity: str, vector: bytes) -> list[int]:
    """Those that have vectors, by their closest passage. Few are in memory at a time, and others can write between."""
    wanted = numpy.frombuffer(vector, "<f2").astype(numpy.float32)

    def likeness_of(ids: list[int]) -> dict[int, float]:
        rows = Vectors.objects.filter(pk__in=ids, tag=F("document__entry__tag")).values_list("pk", "data").iterator(20)
        return {pk: float((numpy.frombuffer(data, "<f2").reshape(-1, len(wanted)) @ wanted).max()) for pk, data in rows}

    entries = Entry.objects.filter(document__in=files, model=digest(identity)).values_list("pk", flat=True)
    ids, likeness = await in_database(lambda: list(entries)), dict[int, float]()
    for start in range(0, len(ids), COMPARED_AT_ONCE):
        likeness |= await in_database(likeness_of, ids[start : start + COMPARED_AT_ONCE])
    return sorted(likeness, key=lambda pk: (-likeness[pk], pk))
