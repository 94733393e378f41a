"""Users' files: stored once, and gone when nothing holds them."""

import hashlib
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from django.contrib.auth.models import User

from research.evidence.sources import Source, file_key
from research.library.file_names import free_name, longer_names, stored_name, told_apart
from research.library.readings import content_of, version_for
from research.messages import msg
from research.models import Document, Query
from research.reading.files import find_files, refuse_file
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


def uploads_from(paths: Sequence[Path], most: int = MAX_FILES) -> list[Upload]:
    """Files and folders on this machine. Each file keeps its path within its folder, and more where names collide."""
    files, given = find_files(paths, most), [path.expanduser() for path in paths]
    folders = [next((path for path in given if path in file.parents), None) for file in files]
    choices = [
        longer_names(file.relative_to(folder or file.parent).as_posix(), (folder or file.parent).resolve())
        for file, folder in zip(files, folders, strict=True)
    ]
    return [
        Upload(name, file.stat().st_size, file.read_bytes, file.parent.resolve() / file.name, bool(folder))
        for name, file, folder in zip(told_apart(choices), files, folders, strict=True)
    ]


def store_upload(owner: User, upload: Upload, beside: Iterable[Document] = ()) -> Document:
    """A refused file is kept without its bytes, so that the run can list it with the cause.

    If another of the files `beside` it has its name, it is numbered.
    """
    name = stored_name(upload.name)
    try:
        data = upload.read() if upload.size <= MAX_FILE_BYTES else b""
        error = refuse_file(name, upload.size, data[:1024]) or ""
    except OSError as failure:
        data, error = b"", msg("It could not be opened: %(cause)s.", cause=failure.strerror)
    sha256 = hashlib.sha256(data or error.encode()).hexdigest()
    document, _ = Document.objects.defer("data").get_or_create(
        owner=owner,
        name=free_name(name, {other.name for other in beside if other.sha256 != sha256}),
        sha256=sha256,
        defaults={"size": min(upload.size, 2**31 - 1), "data": b"" if error else data, "error": error},
    )
    return document


def drop_unused(document_ids: Iterable[int]) -> None:
    Document.objects.filter(pk__in=list(document_ids), in_library=False, queries=None).only("pk").delete()


def readers_of(query: Query, today: date) -> list[Callable[[], Awaitable[Source]]]:
    """One for each of its files. Files with the same bytes, or two versions of one name, are still two sources."""
    readers: list[Callable[[], Awaitable[Source]]] = []
    titles: set[str] = set()
    copies: Counter[str] = Counter()
    version = version_for(query)
    for document in query.documents.defer("data"):
        titles.add(title := free_name(document.name, titles))
        copies[document.digest] += 1
        key = file_key(document.digest, copies[document.digest])
        readers.append(partial(as_source, document, version, key, title, today))
    return readers


def bytes_of(query: Query, name: str) -> bytes:
    """Raises `Unreadable`."""
    data, error = query.documents.filter(name=name).values_list("data", "error").first() or (b"", "")
    if not data:
        raise Unreadable(error or msg("The file is no longer there."))
    return bytes(data)


async def as_source(document: Document, version: str, key: str, title: str, today: date) -> Source:
    source = Source(key=key, kind="file", title=title, retrieved=today)
    try:
        source.content = await content_of(document.pk, version)
    except Unreadable as failure:
        source.status, source.reason = "failed", str(failure)
    return source
