"""How close in meaning the passages of a run's files are to a query. Pages from the web go by words alone."""

import base64
import hashlib
import json
from collections.abc import Sequence
from functools import cached_property

import numpy
from pydantic import BaseModel

from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.retrieval.ranking import Likeness
from research.evidence.sources import Passage, Source
from research.flow.parallel import parallel, results
from research.flow.progress import Progress
from research.flow.services import Services
from research.flow.sources import Sources
from research.flow.steps import Steps
from research.llm.embedding.embedder import Embedder, Vectors
from research.llm.types import DEFAULT_EMBEDDING_MODEL, EmbeddingError
from research.messages import Wording, counted, msg, series
from research.text.languages import is_foreign
from research.text.words import base_language

# Of one run's files. The default model takes about 40 seconds for so many, on two cores.
MOST_CHARACTERS = 2_000_000
# In passages. A table this long is looked up by its exact values.
LONG_TABLE = 200
NAMED = 5


class Outcome(BaseModel):
    # A query's vector, in base64.
    vector: str = ""
    problem: Wording = ""


class Meaning:
    """Whether the model could be had is a step, and so is each query's vector: a resumed run ranks as the first did."""

    def __init__(self, services: Services, sources: Sources, steps: Steps, progress: Progress) -> None:
        self.store, self.sources, self.steps, self.progress = services.vectors, sources, steps, progress
        self.embedder = Embedder(services.embedding, services.model)
        self.vectors: dict[str, Vectors] = {}
        # The passages that are searched by meaning, once that is known.
        self.indexed: set[Passage] | None = None

    @property
    def is_english_only(self) -> bool:
        return self.embedder.name == DEFAULT_EMBEDDING_MODEL

    @property
    def knows_language(self) -> bool:
        return not self.is_english_only or base_language(self.sources.language) == "en"

    async def likeness(self, queries: Sequence[str], passages: Sequence[Passage]) -> list[Likeness]:
        """For each query. It leaves out the passages that go by words alone, which may be all."""
        indexed = await self.index()
        return await self.compare(queries, [passage for passage in passages if passage in indexed])

    async def compare(self, queries: Sequence[str], passages: Sequence[Passage]) -> list[Likeness]:
        """Also for parts of the passages that `likeness` gave, such as their sentences."""
        if not passages:
            return [{} for _ in queries]
        texts = list(map(wording, passages))
        try:
            await self.embed(texts)
        except EmbeddingError as error:
            self.by_words(str(error))
            return [{} for _ in queries]
        matrix = numpy.array([self.vectors[text] for text in texts], numpy.float32)
        return [
            {} if vector is None else dict(zip(passages, (matrix @ vector).tolist(), strict=True))
            for vector in results(await parallel(map(self.of_query, queries)))
        ]

    async def index(self) -> set[Passage]:
        if self.indexed is None:
            outcome = await self.steps.once("meaning", self.attempt, Outcome)
            if outcome.problem:
                self.by_words(outcome.problem)
            else:
                await self.load()
            self.indexed = set() if outcome.problem else {one for _, passages in self.files for one in passages}
        return self.indexed

    @cached_property
    def files(self) -> list[tuple[Source, list[Passage]]]:
        """The shortest first, as far as there is room."""
        room = MOST_CHARACTERS
        if not self.knows_language:
            self.by_words(msg("The default model knows only English. RESEARCH_EMBEDDING_MODEL can name another."))
            return []
        files, too_long = [], []
        for source in sorted(self.sources.given or (), key=lambda source: len(source.content.text)):
            passages = embeddable(self.sources.passages_of(source), self.embedder) if source.kind == "file" else []
            if not passages:
                continue
            if (room := room - sum(len(passage.text) for passage in passages)) < 0:
                too_long.append(source.title)
            else:
                files.append((source, passages))
        if too_long:
            self.progress.notice(
                counted(
                    "Meaning search covers %(limit)s characters, so %(count)s file goes by words alone: %(names)s.",
                    "Meaning search covers %(limit)s characters, so %(count)s files go by words alone: %(names)s.",
                    len(too_long),
                    limit=f"{MOST_CHARACTERS:,}",
                    names=series([*too_long[:NAMED], "…" * bool(too_long[NAMED:])], ", "),
                )
            )
        return files

    async def attempt(self) -> Outcome:
        try:
            await self.load()
        except EmbeddingError as error:
            return Outcome(problem=str(error))
        return Outcome()

    async def load(self) -> None:
        store, announced = self.store, False
        for source, passages in self.files:
            texts = list(map(wording, passages))
            if all(text in self.vectors for text in texts):
                continue
            tag = digest(await self.embedder.identity(), *texts)
            if store and (data := await store.load(source.key, tag)):
                self.vectors.update(zip(texts, numpy.frombuffer(data, "<f2").reshape(len(texts), -1), strict=True))
                continue
            if not announced:
                self.progress.log(msg("Preparing the files for a search by meaning."))
                announced = True
            await self.embed(texts)
            if store:
                await store.save(source.key, tag, numpy.array([self.vectors[text] for text in texts], "<f2").tobytes())

    async def embed(self, texts: Sequence[str]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self.vectors]:
            self.vectors.update(zip(new, await self.embedder.embed(new), strict=True))

    async def of_query(self, query: str) -> Vectors | None:
        async def attempt() -> Outcome:
            try:
                (vector,) = await self.embedder.embed([query])
            except EmbeddingError as error:
                return Outcome(problem=str(error))
            return Outcome(vector=base64.b64encode(vector.astype("<f2").tobytes()).decode())

        outcome = await self.steps.once(f"meaning/{digest(self.embedder.name, query)}", attempt, Outcome)
        if outcome.problem:
            self.by_words(outcome.problem)
        return numpy.frombuffer(base64.b64decode(outcome.vector), "<f2") if outcome.vector else None

    def by_words(self, cause: str) -> None:
        self.progress.notice(msg("The files were searched by words alone, not by meaning. %(cause)s", cause=cause))


def embeddable(passages: list[Passage], embedder: Embedder) -> list[Passage]:
    """Those of one file that are worth a vector."""
    if len(passages) > LONG_TABLE:
        passages = [one for one in passages if not all(map(is_row, one.text.split("\n")))]
    english_only = embedder.name == DEFAULT_EMBEDDING_MODEL
    return [] if passages and english_only and is_foreign(passages[len(passages) // 2].text, "en") else passages


def wording(passage: Passage) -> str:
    """With its headings, but not its file's name: the same text under another name has the same vector."""
    headings = passage.title.partition(TITLE_JOINT)[2]
    return f"{headings}\n{passage.text}" if headings else passage.text


def digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:32]
