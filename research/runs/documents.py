"""Users' files: stored once, read once, and gone when nothing holds them."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from django.contrib.auth.models import User

from research.evidence.sources import Source
from research.models import Document
from research.reading.files import find_files, read_file, refuse_file
from research.reading.text import one_line
from research.reading.types import MAX_FILE_BYTES, Content, Unreadable
from research.runs.database import in_database


@dataclass(frozen=True)
class Upload:
    """The bytes are fetched only when they are needed, so that 200 files are never in memory at once."""

    name: str
    size: int
    read: Callable[[], bytes]


def uploads_from(paths: Sequence[Path]) -> list[Upload]:
    """Files and folders on this machine. Files that share a name are told apart by their folder."""
    files = find_files(paths)
    names = [file.name for file in files]
    return [
        Upload(
            file.name if names.count(file.name) == 1 else f"{file.resolve().parent.name}/{file.name}",
            file.stat().st_size,
            file.read_bytes,
        )
        for file in files
    ]


def store_upload(owner: User, upload: Upload) -> Document:
    """A file that is refused is kept without its bytes, so that the run can list it with the cause."""
    name = one_line(upload.name)[-255:]
    try:
        data = upload.read() if upload.size <= MAX_FILE_BYTES else b""
        error = refuse_file(name, upload.size, data[:1024]) or ""
    except OSError as failure:
        data, error = b"", f"It could not be opened: {failure.strerror}."
    document, _ = Document.objects.defer("data", "content").get_or_create(
        owner=owner,
        name=name,
        sha256=hashlib.sha256(data or error.encode()).hexdigest(),
        defaults={"size": min(upload.size, 2**31 - 1), "data": b"" if error else data, "error": error},
    )
    return document


def drop_unused(document_ids: Iterable[int]) -> None:
    Document.objects.filter(pk__in=list(document_ids), in_library=False, queries=None).only("pk").delete()


async def content_of(document_id: int) -> Content:
    """Raises `Unreadable`. A failure is tried again next time: the parser may only have been short of time."""
    row = Document.objects.filter(pk=document_id)
    if stored := await in_database(lambda: row.values_list("content", flat=True).get()):
        return Content.model_validate_json(stored)
    name, data, error = await in_database(lambda: row.values_list("name", "data", "error").get())
    if error and not data:
        raise Unreadable(error)
    try:
        content = await read_file(name, bytes(data))
    except Unreadable as failure:
        await in_database(row.update, error=str(failure))
        raise
    await in_database(row.update, content=content.model_dump_json(round_trip=True), error="")
    return content


async def as_source(document: Document, today: date) -> Source:
    source = Source(key=f"file-{document.sha256[:16]}", kind="file", title=document.name, retrieved=today)
    try:
        source.content = await content_of(document.pk)
    except Unreadable as failure:
        source.status, source.reason = "failed", str(failure)
    return source
