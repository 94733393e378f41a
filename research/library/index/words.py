"""Putting files' words into the index, a few files a transaction. Whatever is cut off is simply still waiting."""

import asyncio
import hashlib
import logging
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import groupby
from pathlib import Path

from django.db import DatabaseError, transaction
from django.db.models import Count, Q, QuerySet

from research import chores, text
from research.db.database import in_database
from research.errors import ResearchError
from research.evidence.passages import cut
from research.evidence.sources import Passage, Source
from research.library.index.full_text import token
from research.library.readings import content_of, read_together
from research.library.scopes import in_use
from research.messages import msg, series
from research.models import Document, Entry, Job, Part
from research.reading.turns import reading_for
from research.reading.types import Content, Unreadable
from research.reading.version import parser_version
from research.text.languages import prose_language
from research.text.words import terms

logger = logging.getLogger(__name__)

BATCH_FILES, BATCH_BYTES = 100, 4 * 2**20
PART_CHARACTERS = 3000
# More in one transaction would keep every run from writing for too long.
MOST_CHARACTERS = 10_000_000
TOO_LONG = msg("Only its first %(limit)s characters are in the index.", limit=f"{MOST_CHARACTERS:,}")


@dataclass(frozen=True)
class Indexed:
    entry: Entry
    parts: list[Part] = field(default_factory=list)
    published: date | None = None


@dataclass(frozen=True)
class State:
    files: int
    waiting: int
    failed: int


@cache
def index_version() -> str:
    code = [path.read_bytes() for path in sorted(Path(text.__file__).parent.rglob("*.py"))]
    return hashlib.sha256(b"".join([parser_version().encode(), *code])).hexdigest()[:16]


def waiting(files: QuerySet[Document]) -> QuerySet[Document]:
    """Those that an earlier version indexed are found as before until their turn comes."""
    return files.exclude(entry__version=index_version())


def failed(files: QuerySet[Document]) -> QuerySet[Document]:
    return files.filter(entry__problem__gt="")


def state_of(files: QuerySet[Document]) -> State:
    done, problem = Q(entry__version=index_version()), Q(entry__problem__gt="")
    counts = files.aggregate(files=Count("pk"), done=Count("pk", filter=done), failed=Count("pk", filter=problem))
    return State(counts["files"], counts["files"] - counts["done"], counts["failed"])


def try_again(files: QuerySet[Document]) -> None:
    Entry.objects.filter(document__in=failed(files)).delete()
    chores.ask_for(Job.INDEX)


def drop_from_index(ids: list[int]) -> None:
    Entry.objects.filter(document__in=ids).delete()
    Part.objects.filter(document__in=ids).delete()


async def index_some(files: QuerySet[Document]) -> int:
    """Returns how many it took on: none when none is waiting."""
    batch = await in_database(next_batch, files)
    if batch:
        reading_for.set(batch[0].owner_id or Job.INDEX)
        await read_together([file.pk for file in batch])
        await in_database(store, [await indexed(file) for file in batch])
    return len(batch)


def next_batch(files: QuerySet[Document]) -> list[Document]:
    """Of the library with the fewest waiting, so that one's ten thousand files do not hold up another's two."""
    queues = waiting(files).order_by().values("owner", "collection").annotate(length=Count("pk"))
    shortest = min(queues, key=lambda queue: queue["length"], default=None)
    if shortest is None:
        return []
    batch, room = [], BATCH_BYTES
    for file in waiting(files).filter(owner=shortest["owner"], collection=shortest["collection"])[:BATCH_FILES]:
        if room > 0:
            batch.append(file)
            room -= file.size
    return batch


async def indexed(file: Document) -> Indexed:
    try:
        return await asyncio.to_thread(take_apart, file, await content_of(file.pk))
    except (Unreadable, Document.DoesNotExist) as failure:
        problem = str(failure)
    except (DatabaseError, ResearchError):
        raise
    except Exception as error:
        # Or this one file would stop everyone's indexing, each time that it was tried.
        logger.exception("File %s could not be indexed.", file.pk)
        problem = msg("It met an unexpected %(kind)s, which the log describes.", kind=type(error).__name__)
    return Indexed(Entry(document_id=file.pk, version=index_version(), problem=problem), [part_of(file, [], "en")])


def take_apart(file: Document, content: Content) -> Indexed:
    entry = Entry(document_id=file.pk, version=index_version(), characters=len(content.text))
    if content.unread_pages:
        entry.problem = series(content.warnings)
    if len(content.text) > MOST_CHARACTERS:
        content.text, entry.problem = content.text[:MOST_CHARACTERS], TOO_LONG
    entry.language = language_of(content.text)
    passages = passages_of(file, content, entry.language)
    runs = groupby(passages, lambda passage: (passage.page, passage.start // PART_CHARACTERS))
    parts = [part_of(file, list(run), entry.language) for _, run in runs]
    return Indexed(entry, parts or [part_of(file, [], entry.language)], content.published)


def passages_of(file: Document, content: Content, language: str) -> list[Passage]:
    return cut(Source(key="", kind="file", title=file.name, content=content), language)


def language_of(prose: str) -> str:
    samples = (prose[len(prose) * third // 3 :][:400] for third in range(3))
    found = Counter(filter(None, (prose_language(sample, "en") for sample in samples)))
    return max(found, key=found.__getitem__, default="en")


def part_of(file: Document, passages: list[Passage], language: str) -> Part:
    """With the file's name and the headings above it, which the passages' titles hold."""
    titles = dict.fromkeys(passage.title for passage in passages) or [file.name]
    body = "\n".join(passage.text for passage in passages)
    tokens = map(token, terms(" ".join([*titles, body]), language))
    return Part(document_id=file.pk, page=passages[0].page if passages else None, terms=" ".join(tokens), text=body)


@transaction.atomic
def store(batch: list[Indexed]) -> None:
    """A file may have been removed meanwhile, or indexed by a run that needed it."""
    files = in_use().filter(pk__in=[one.entry.pk for one in batch])
    days = dict(files.select_for_update(no_key=True).order_by("pk").values_list("pk", "day"))
    batch = [one for one in batch if one.entry.pk in days]
    drop_from_index(list(days))
    Entry.objects.bulk_create(one.entry for one in batch)
    Part.objects.bulk_create((part for one in batch for part in one.parts), batch_size=200)
    for one in batch:
        if one.published and one.published != days[one.entry.pk]:
            Document.objects.filter(pk=one.entry.pk).update(day=one.published)
