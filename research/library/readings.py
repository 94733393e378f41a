"""A file's text, parsed once by each version of the parsers."""

import asyncio
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from research.db.database import in_database, release_copy
from research.messages import edited
from research.models import Document, Query, Reading, Status
from research.reading.batches import SHORT_BYTES, needs_process, read_batch
from research.reading.files import read_file
from research.reading.turns import parsers
from research.reading.types import Content, Unreadable
from research.reading.version import parser_version

# Of a query whose run may be taken further, to read the rest of its files.
HAS_REST = Q(report__data__coverage__rest_tokens__gt=0)
# Of a run's files, so many that follow one another are shared out among so many processes.
STRETCH, PROCESSES = 32, 2


def version_for(query: Query) -> str:
    """A run that is resumed goes on with the text that it began with, since its steps name places in that."""
    if query.parser_version != parser_version() and not query.steps.exists():
        query.parser_version = parser_version()
        Query.objects.filter(pk=query.pk).update(parser_version=query.parser_version)
    return query.parser_version


async def content_of(document_id: int, version: str = "") -> Content:
    """As `version` read it, if that is kept, or else as the present parsers do.

    Raises `Unreadable`. A failure is tried again next time: the parser may only have been short of time.
    """
    for wanted in dict.fromkeys(filter(None, [version, parser_version()])):
        if stored := await in_database(stored_text, document_id, wanted):
            return Content.model_validate_json(stored)
    try:
        content = await in_database(from_twin, document_id) or await parsed(document_id)
    except Unreadable as failure:
        await in_database(Document.objects.filter(pk=document_id).update, error=str(failure))
        raise
    await in_database(keep, document_id, content.model_dump_json(round_trip=True))
    return content


async def read_together(document_ids: list[int]) -> None:
    """Hastens `content_of` for those that are short. They must be of one library, since they share a process."""
    short = Document.objects.filter(pk__in=document_ids, size__lte=SHORT_BYTES)
    unread = short.exclude(readings__version=parser_version()).values_list("pk", "name", "data")
    files = [(pk, name, bytes(data)) for pk, name, data in await in_database(lambda: list(unread))]
    files = [(pk, name, data) for pk, name, data in files if needs_process(name, data)]
    while len(files) > 1:
        async with parsers().take():
            texts = await read_batch([(name, data) for _, name, data in files])
        if not texts:
            return
        await in_database(keep_all, {pk: text for (pk, _, _), text in zip(files, texts, strict=False) if text})
        files = files[len(texts) :]


class Batch:
    """Files that are read together when the first of them is wanted."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self.lock = asyncio.Lock()

    async def read(self) -> None:
        async with self.lock:
            if len(self.ids) > 1:
                await read_together(self.ids)
            self.ids = []


def batches_of(documents: Iterable[Document], version: str) -> list[Batch]:
    """One for each. They stay empty for a run that goes on with the text of earlier parsers."""
    batches: dict[object, Batch] = {}
    each = []
    for place, file in enumerate(documents):
        key = file.owner_id, file.collection_id, place // STRETCH, place % PROCESSES
        each.append(batches.setdefault(key, Batch()))
        if version == parser_version():
            each[-1].ids.append(file.pk)
    return each


def stored_text(document_id: int, version: str) -> str | None:
    return Reading.objects.filter(document=document_id, version=version).values_list("content", flat=True).first()


async def parsed(document_id: int) -> Content:
    name, data, error = await in_database(Document.objects.values_list("name", "data", "error").get, pk=document_id)
    if error and not data:
        raise Unreadable(error)
    return await read_file(name, bytes(data))


def from_twin(document_id: int) -> Content | None:
    """Its library's same bytes under another name. Its ending must agree, since that can decide how text is read."""
    document = Document.objects.defer("data").get(pk=document_id)
    twins = Document.objects.filter(
        owner=document.owner_id, collection=document.collection_id, sha256=document.sha256
    ).filter(name__iendswith=f".{document.name.rpartition('.')[2]}")
    readings = Reading.objects.filter(document__in=twins, version=parser_version())
    twin = readings.values_list("content", "document__name").first()
    return renamed(Content.model_validate_json(twin[0]), twin[1], document.name) if twin else None


def renamed(content: Content, old: str, new: str) -> Content:
    def rename(text: str) -> str:
        return edited(text, lambda part: new + part.removeprefix(old) if part.startswith(old) else part)

    content.title, content.warnings = rename(content.title), list(map(rename, content.warnings))
    for table in content.tables:
        table.name, table.warnings = rename(table.name), list(map(rename, table.warnings))
    return content


@transaction.atomic
def keep_all(contents: dict[int, str]) -> None:
    for document_id, content in contents.items():
        keep(document_id, content)


@transaction.atomic
def keep(document_id: int, content: str) -> None:
    """It replaces earlier readings, except one that a run may yet resume with. Reports hold their own copies."""
    if not Document.objects.filter(pk=document_id).update(error=""):
        return
    Reading.objects.bulk_create(
        [Reading(document_id=document_id, version=parser_version(), content=content)], ignore_conflicts=True
    )
    release_copy(len(content))
    queries = Query.objects.filter(documents=document_id)
    unfinished = queries.filter(~Q(status=Status.DONE) | HAS_REST).values("parser_version")
    earlier = Reading.objects.filter(document=document_id).exclude(version=parser_version())
    earlier.exclude(version__in=unfinished).delete()
