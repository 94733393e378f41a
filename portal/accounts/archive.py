"""All of a user's research as one zip file."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.http import FileResponse, Http404
from django.utils import timezone
from django.utils.text import slugify

from research.handover import chat_results
from research.handover.chat import thread_of
from research.models import Podcast, Query
from research.publishing.formats.markdown import markdown_file
from research.report.report import Report
from research.runs.loans import is_withheld
from research.runs.results import result_of
from research.web.access import readable_query

Entry = tuple[str, str | bytes]

# What Windows or any other system does not allow in a file's name.
UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]')


class Download(FileResponse):
    block_size = 1 << 18

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # Under ASGI, Django would read the whole file into a list first.
        blocks = iter(self)
        while block := await asyncio.to_thread(next, blocks, b""):
            yield block


def archive_response(user: User) -> FileResponse:
    """Written to disk first, so that a failure is an error page and never a zip that ends early."""
    with ExitStack() as unless_sent:
        # The system's temporary folder is often memory.
        file = unless_sent.enter_context(TemporaryFile(dir=settings.DATA_DIR))
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in entries_of(user):
                archive.writestr(name, content)
        file.seek(0)
        unless_sent.pop_all()
    return Download(file, as_attachment=True, filename=f"deertrail-{timezone.localdate():%Y-%m-%d}.zip")


def entries_of(user: User) -> Iterator[Entry]:
    for query_id in user.queries.values_list("pk", flat=True):
        if query := user.queries.select_related("report").filter(pk=query_id).first():
            folder = f"queries/{query.day}-{slugify(str(query), allow_unicode=True)[:50]}-{query.pk}"
            entries = [("question.txt", query.question.encode())] if is_withheld(query, user) else query_entries(query)
            yield from ((f"{folder}/{name}", content) for name, content in entries)
    for query in Query.objects.filter(turns__user=user).distinct():
        with suppress(Http404):
            turns = thread_of(readable_query(user, query.pk), user)
            yield f"threads/{query.pk}.json", as_json([chat_results.result_of(query, turn) for turn in turns])
    for document_id in user.documents.values_list("pk", flat=True):
        # A file that was refused has no bytes.
        if (document := user.documents.filter(pk=document_id).first()) and document.data:
            yield f"files/{document.pk}-{safe_name(document.name)}", bytes(document.data)
    if templates := list(user.templates.values("name", "outline", "tone", "words", "columns")):
        yield "templates.json", as_json(templates)


def query_entries(query: Query) -> Iterator[Entry]:
    yield "result.json", as_json(result_of(query))
    if query.report:
        images = {image.name: bytes(image.data) for image in query.images.all()}
        yield "report.md", markdown_file(Report.model_validate(query.report.data), images)
    if podcast := Podcast.objects.filter(query=query).first():
        lines = (f"{line['speaker']}: {line['content']}" for line in podcast.lines)
        yield "podcast.txt", "\n\n".join([podcast.title, *lines])
        if podcast.audio:
            yield "podcast.mp3", bytes(podcast.audio)


def safe_name(name: str) -> str:
    # File systems take 255 bytes. The end is kept, since it holds the extension.
    return UNSAFE.sub("_", name).encode()[-200:].decode(errors="ignore")


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
