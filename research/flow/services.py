"""What a run reaches the outside with. Each client is imported on first use, since most commands need few."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from pydantic import BaseModel

from research.evidence.sources import Source
from research.llm.types import EmbeddingSettings, ModelSettings
from research.messages import Wording
from research.reading.types import ReadingSettings
from research.report.report import Grid
from research.search.types import Pacer, SearchSettings
from research.tools.servers import Server

if TYPE_CHECKING:
    from research.reading.http.fetch import Fetcher
    from research.search.searcher import Searcher

# Reads one of the user's files. A file that cannot be read gives a failed source.
FileReader = Callable[[], Awaitable[Source]]


@dataclass(frozen=True)
class Wanted:
    question: str
    # At most.
    files: int
    characters: int
    # The question's vector in 16-bit floats, if there is one, and the identity of its model.
    vector: bytes = b""
    model: str = ""


class Shortlist(BaseModel):
    """What the index left aside when it chose a run's files."""

    unopened: int = 0
    unopened_characters: int = 0
    notices: list[Wording] = []


class Library(Protocol):
    """More files than a run takes. Once it has chosen, `readers` gives those beside the run's other files."""

    async def choose(self, wanted: Wanted, tell: Callable[[str], None]) -> Shortlist: ...
    async def readers(self) -> Sequence[FileReader]: ...


class VectorStore(Protocol):
    """Keeps a file's vectors from one run to the next. `tag` stands for the model and the passages."""

    async def load(self, source: str, tag: str) -> bytes | None: ...
    async def save(self, source: str, tag: str, data: bytes) -> None: ...


async def no_file(name: str) -> bytes:
    return b""


async def no_grids() -> list[Grid]:
    return []


@dataclass
class Services:
    model: ModelSettings
    search: SearchSettings
    reading: ReadingSettings
    pacer: Pacer
    files: Sequence[FileReader] = ()
    # The bytes of one of them, by its name.
    original: Callable[[str], Awaitable[bytes]] = field(default_factory=lambda: no_file)
    library: Library | None = None
    servers: Sequence[Server] = ()
    embedding: EmbeddingSettings = field(default_factory=EmbeddingSettings)
    vectors: VectorStore | None = None
    # The user's grids of the same question, the one whose corrections count most first.
    earlier_grids: Callable[[], Awaitable[list[Grid]]] = field(default_factory=lambda: no_grids)
    # How these differ from what the query before this one had, for the user.
    changes: Sequence[str] = ()
    # Re-encoded pictures by name, to be stored with the report.
    images: dict[str, bytes] = field(default_factory=dict)
    # A command started the run, so advice can name its options.
    from_command: bool = False

    def option(self, flag: str) -> str:
        return f" ({flag})" if self.from_command else ""

    @cached_property
    def searcher(self) -> "Searcher":
        from research.search.searcher import Searcher

        return Searcher(self.search, self.pacer)

    @cached_property
    def fetcher(self) -> "Fetcher":
        from research.reading.http.fetch import Fetcher

        return Fetcher(self.reading)
