"""The one way from texts to vectors, whether the model is on this machine or at the endpoint."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import numpy
from numpy.typing import NDArray

from research.llm.embedding.local import local_model
from research.llm.types import DEFAULT_EMBEDDING_MODEL, EmbeddingError, EmbeddingSettings, ModelSettings
from research.messages import msg

Vectors = NDArray[numpy.float16]

# Between two batches another run gets its turn, and a cancelled one stops.
BATCH = 64
# Says that a name with a slash is the endpoint's, where the endpoint does not list it.
AT_ENDPOINT = "endpoint:"


class Embedder:
    def __init__(self, settings: EmbeddingSettings, endpoint: ModelSettings) -> None:
        self.name, self.proxy, self.endpoint = settings.model, settings.proxy, endpoint
        self._is_local: bool | None = None

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of length one for each text, of which there must be some. Raises `EmbeddingError`."""
        batches = [await self._batch(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
        return numpy.concatenate(batches)

    async def identity(self) -> str:
        """Vectors can be compared only with others of the same identity."""
        return self.name if await self.is_local() else f"{self.name} at {self.endpoint.base_url}"

    async def is_local(self) -> bool:
        """A folder is, and so is a name like the hub's, unless the endpoint offers a model of that name."""
        if self._is_local is None:
            like_hub = "/" in self.name and not self.name.startswith(AT_ENDPOINT)
            surely = Path(self.name).is_absolute() or self.name == DEFAULT_EMBEDDING_MODEL
            self._is_local = surely or (like_hub and not await self._is_offered())
        return self._is_local

    async def _is_offered(self) -> bool:
        from research.llm.embedding.remote import is_offered

        return await is_offered(self.name, self.endpoint)

    async def _batch(self, texts: Sequence[str]) -> Vectors:
        if await self.is_local():
            data = await asyncio.to_thread(local_model(self.name, self.proxy).embed, texts)
            rows = numpy.frombuffer(data, "<f4").reshape(len(texts), -1)
        else:
            from research.llm.embedding.remote import embed_at_endpoint

            rows = await embed_at_endpoint(self.name.removeprefix(AT_ENDPOINT), texts, self.endpoint)
        if not (rows.size and numpy.isfinite(rows).all()):
            raise EmbeddingError(msg("The model %(name)s gave no usable vectors.", name=self.name))
        unit: Vectors = (rows / numpy.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)).astype(numpy.float16)
        return unit
