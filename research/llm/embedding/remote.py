"""Vectors from the endpoint's `/embeddings`."""

import asyncio
from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

from research.llm.answer import decode
from research.llm.backoff import Backoff
from research.llm.endpoint import endpoint_for
from research.llm.faults import Fault
from research.llm.types import EmbeddingError, ModelSettings
from research.messages import msg

BATCH_SECONDS = 120
# Words can do the job, so an outage is not waited out for long.
RETRY_SECONDS = 10


async def is_offered(name: str, settings: ModelSettings) -> bool:
    try:
        return settings.configured and any(one["id"] == name for one in await endpoint_for(settings).all_models())
    except Fault:
        return False


async def embed_at_endpoint(name: str, texts: Sequence[str], settings: ModelSettings) -> NDArray[numpy.float32]:
    if not settings.configured:
        raise EmbeddingError(
            msg(
                "%(name)s is neither a folder nor a hub name like owner/model, and no endpoint is set. "
                "Check RESEARCH_EMBEDDING_MODEL.",
                name=name,
            )
        )
    endpoint, body = endpoint_for(settings), {"model": name, "input": list(texts)}
    url, backoff = f"{endpoint.address.url}/embeddings", Backoff(endpoint, RETRY_SECONDS, lambda _: None)
    while True:
        try:
            async with asyncio.timeout(settings.timeout or BATCH_SECONDS), endpoint.request(url, body) as response:
                reply = decode(await response.aread())
            entries = sorted(reply["data"], key=lambda entry: entry.get("index", 0))
            return numpy.array([entries[place]["embedding"] for place in range(len(texts))], numpy.float32, ndmin=2)
        except Fault as fault:
            if await backoff.wait(fault):
                continue
            cause = endpoint.address.quote(fault.words)
        except TimeoutError:
            cause = msg("no answer in %(limit)s s", limit=f"{settings.timeout or BATCH_SECONDS:g}")
        except (LookupError, TypeError, ValueError, AttributeError):
            cause = msg("the reply is not a list of vectors")
        raise EmbeddingError(
            msg(
                "“%(model)s” at %(url)s gave no vectors (%(cause)s). Check RESEARCH_EMBEDDING_MODEL.",
                model=name,
                url=endpoint.address.url,
                cause=cause,
            )
        )
