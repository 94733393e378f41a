"""How many tokens files take in a prompt, measured before any run has them."""

import asyncio
import time
from collections.abc import Sequence
from typing import NamedTuple

from asgiref.sync import async_to_sync
from django.core.cache import cache

from research.agents.common.prompting import size_of
from research.evidence.passages import cut
from research.evidence.sources import Source
from research.evidence.units import units_of
from research.library.readings import stored_text
from research.models import Document
from research.reading.files import read_file
from research.reading.types import Content, Unreadable
from research.reading.version import parser_version

# In seconds: for one file to be parsed, and for one request to start on further files.
FILE_PATIENCE, REQUEST_PATIENCE = 15, 2
REMEMBERED_SECONDS = 7 * 24 * 3600
# A longer text is taken to go on as it begins.
SAMPLE_CHARACTERS = 500_000


class Sizes(NamedTuple):
    tokens: int
    # Files that took too long to parse, and those whose turn comes with the next request.
    unmeasured: int
    waiting: int


def sizes_of(documents: Sequence[Document]) -> Sizes:
    keys = {f"tokens/{parser_version()}/{document.pk}/{document.digest}": document for document in documents}
    known, deadline = cache.get_many(keys), time.monotonic() + REQUEST_PATIENCE
    for key, document in keys.items():
        if key not in known and time.monotonic() < deadline:
            known[key] = size_of_stored(document)
            cache.set(key, known[key], 3600 if known[key] is None else REMEMBERED_SECONDS)
    sizes = list(known.values())
    return Sizes(sum(filter(None, sizes)), sizes.count(None), len(keys) - len(known))


def size_of_stored(document: Document) -> int | None:
    if stored := stored_text(document.pk, parser_version()):
        return tokens_of(Content.model_validate_json(stored))
    return measure(document.name, bytes(document.data))


def measure(name: str, data: bytes) -> int | None:
    """Nothing of the file is kept. None if it takes too long to parse, as a long scan does."""
    try:
        return tokens_of(async_to_sync(read_in_time)(name, data))
    except Unreadable:
        return 0
    except TimeoutError:
        return None


async def read_in_time(name: str, data: bytes) -> Content:
    async with asyncio.timeout(FILE_PATIENCE):
        return await read_file(name, data)


def tokens_of(content: Content) -> int:
    sample = content.model_copy(update={"text": content.text[:SAMPLE_CHARACTERS]})
    passages = cut(Source(key="", kind="file", title=content.title, content=sample), "en")
    tokens = sum(map(size_of, units_of(passages, sample.text)))
    return tokens and tokens * len(content.text) // len(sample.text)
