"""The chores that keep the index up to date. Words come first, since meaning takes far longer."""

import logging
import time

from django.db.models import QuerySet

from research import chores
from research.config.configuration import Configuration, load_configuration
from research.db.database import in_database
from research.library.index.full_text import erase_removed
from research.library.index.words import index_some
from research.library.scopes import in_use
from research.llm.types import EmbeddingError
from research.models import Document, Job

logger = logging.getLogger(__name__)

# Then it goes back into the queue, so that its worker's process can be replaced.
TURN_SECONDS = 30


async def index_libraries(subject: str) -> None:
    configuration, until = await in_database(load_configuration), time.monotonic() + TURN_SECONDS
    try:
        while await index_some(in_use()) or await add_meaning(in_use(), configuration):
            if time.monotonic() > until:
                await in_database(chores.ask_for, Job.INDEX)
                return
    except EmbeddingError as error:
        logger.warning("Files are indexed by their words alone for now. %s", error)


async def add_meaning(files: QuerySet[Document], configuration: Configuration) -> int:
    if not configuration.embedding.model:
        return 0
    from research.library.index.meaning import embed_some
    from research.llm.embedding.embedder import Embedder

    return await embed_some(files, Embedder(configuration.embedding, configuration.model))


async def erase(subject: str) -> None:
    await in_database(erase_removed)


def catch_up() -> None:
    """After an upgrade, a change of the embedding model, or a failure."""
    if in_use().exists():
        chores.ask_for(Job.INDEX)
