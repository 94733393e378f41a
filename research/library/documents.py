"""Users' files: stored once, and gone when nothing holds them."""

import hashlib
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from django.utils import timezone

from research.db.database import release_copy
from research.db.storable import storable
from research.evidence.sources import Source, file_key
from research.library.collections import Keeper
from research.library.file_names import free_name, longer_names, stored_name, told_apart
from research.library.readings import Batch, batches_of, content_of, version_for
from research.messages import msg
from research.models import Document, Query
from research.reading.files import find_files, refuse_file, unread_pictures
from research.reading.formats import unrecognised
from research.reading.types import MAX_FILE_BYTES, MAX_FILES, Unreadable


@dataclass(frozen=True)
class Upload:
    """The bytes are fetched only when they are needed, so that 200 files are never in memory at once."""

    name: str
    size: int
    read: Callable[[], bytes]
    # Where it lies on this machine, and whether it was found in a folder that was given as a whole.
    path: Path | None = None
    in_folder: bool = False
    # When it was last changed, in seconds since 1970.
    changed: float | None = None
    # Why it is not read, if it only stands for a folder's pictures.
    refusal: str = ""


def uploads_from(paths: Sequence[Path], most: int = MAX_FILES) -> list[Upload]:
    """Files and folders on this machine. Each file keeps its path within its folder, and more where names collide."""
    files, given = find_files(paths, most), [path.expanduser() for path in paths]
    folders = [next((path for path in given if path in file.parents), None) for file in files]
    choices = [
        longer_names(file.relative_to(folder or file.parent).as_posix(), (folder or file.parent).resolve())
        for file, folder in zip(files, folders, strict=True)
    ]
    uploads = [
        Upload(name, facts.st_size, file.read_bytes, file.parent.resolve() / file.name, bool(folder), facts.st_mtime)
        for name, file, facts, folder in zip(told_apart(choices), files, map(Path.stat, files), folders, strict=True)
    ]
    for folder in filter(Path.is_dir, given):
        if len(uploads) < most and (names := [file.relative_to(folder).as_posix() for file in unread_pictures(folder)]):
            uploads.append(Upload(names[0], 0, bytes, refusal=unrecognised(folder.resolve().name, names)))
    return uploads


def store_upload(keeper: Keeper, upload: Upload, beside: Iterable[Document] = ()) -> Document:
    """A refused file is kept without its bytes, so that the run can list it with the cause.

    If another of the files `beside` it has its name, it is numbered.
    """
    name = stored_name(upload.name)
    try:
        data = upload.read() if upload.size <= MAX_FILE_BYTES else b""
        error = upload.refusal or refuse_file(name, upload.size, data[:1024]) or ""
    except OSError as failure:
        data, error = b"", msg("It could not be opened: %(cause)s.", cause=failure.strerror)
    sha256 = hashlib.sha256(data or error.encode()).hexdigest()
    data, folder = b"" if error else data, storable(str(upload.path.parent)) if upload.path else ""
    day = timezone.localdate(datetime.fromtimestamp(upload.changed, UTC) if upload.changed else None)
    document, _ = keeper.documents.get_or_create(
        name=free_name(name, {other.name for other in beside if other.sha256 != sha256}),
        sha256=sha256,
        defaults={"size": len(data), "data": data, "error": error, "day": day, "folder": folder},
    )
    release_copy(len(data))
    # Thousands may be added at once.
    del document.data
    return document


def drop_unused(document_ids: Iterable[int]) -> None:
    if ids := list(document_ids):
        Document.objects.filter(pk__in=ids, in_library=False, queries=None).only("pk").delete()


def files_by_key(query: Query) -> dict[str, Document]:
    """By the keys of their sources. Files with the same bytes are still two sources."""
    files: dict[str, Document] = {}
    copies: Counter[str] = Counter()
    for document in query.documents.defer("data"):
        copies[document.digest] += 1
        files[file_key(document.digest, copies[document.digest])] = document
    return files


def readers_of(query: Query, files: Mapping[str, Document]) -> list[Callable[[], Awaitable[Source]]]:
    """One for each file. Two of one name get different titles."""
    readers: list[Callable[[], Awaitable[Source]]] = []
    titles: set[str] = set()
    version = version_for(query)
    for (key, document), batch in zip(files.items(), batches_of(files.values(), version), strict=True):
        titles.add(title := free_name(document.name, titles))
        readers.append(partial(as_source, document, batch, version, key, title, query.day))
    return readers


def bytes_of(query: Query, name: str) -> bytes:
    """Raises `Unreadable`."""
    data, error = query.documents.filter(name=name).values_list("data", "error").first() or (b"", "")
    if not data:
        raise Unreadable(error or msg("The file is no longer there."))
    return bytes(data)


async def as_source(document: Document, batch: Batch, version: str, key: str, title: str, today: date) -> Source:
    source = Source(key=key, kind="file", title=title, retrieved=today)
    await batch.read()
    try:
        source.content = await content_of(document.pk, version)
    except Unreadable as failure:
        source.status, source.reason = "failed", str(failure)
    return source
