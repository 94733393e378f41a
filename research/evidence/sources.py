"""Sources, and the passages that are cut from them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import wraps
from pathlib import PurePath
from typing import Any, Literal, TypeVar, TypeVarTuple

from pydantic import BaseModel, Field

from research.messages import Wording, msg
from research.reading.types import Content

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
SourceKind = Literal["page", "file", "tool", "calculation"]
# Of these, a reader who is not their owner sees only the words that a report rests on.
PRIVATE_KINDS = ("file", "tool")
COMPARED = ("source", "start", "end", "title", "page", "in_file", "text")


class Source(BaseModel):
    """A page, file, tool's result or calculation that a run met. `key` is stable, and safe in an address."""

    key: str
    kind: SourceKind = "page"
    url: str | None = None
    title: str
    status: Literal["read", "failed", "skipped"] = "read"
    reason: Wording | None = None
    # Its site says that there is no such page, which a site that is down does not.
    removed: bool = False
    retrieved: date | None = None
    content: Content = Field(default_factory=lambda: Content(title="", text=""))
    # The share of its text that a model was shown.
    seen: float | None = None
    score: float | None = None
    score_reasons: list[Wording] = []

    @property
    def private(self) -> bool:
        """Whether its text may hold what only its owner knows."""
        return self.kind in (*PRIVATE_KINDS, "calculation")

    @property
    def own_title(self) -> str:
        """What a file calls itself, where that is not just its name."""
        title = self.content.title
        is_name = PurePath(title).suffix == PurePath(self.title).suffix != "" or self.title.startswith(title)
        return title if self.kind in PRIVATE_KINDS and not is_name else ""

    def named_reason(self) -> str:
        return msg("%(name)s: %(cause)s", name=self.title, cause=self.reason)


def file_key(digest: str, copy: int = 1) -> str:
    """`copy` counts a run's files that have the same bytes."""
    return f"file-{digest}" if copy == 1 else f"file-{digest}-{copy}"


def digest_in(key: str) -> str:
    """Empty for a source that is no file."""
    return key.split("-")[1] if key.startswith("file-") else ""


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A slice of a source's stored text, so a quote is verbatim by construction."""

    source: str
    start: int
    end: int
    # Its text, or its source's from `offset` on, which all passages of that source then share.
    within: str = field(repr=False)
    # The source's title, which often names what the passage calls "it".
    title: str = ""
    page: int | None = None
    # Whether it is from one of the user's files, whose name the title then begins with.
    in_file: bool = False
    offset: int | None = None
    notes: dict[object, Any] | None = field(default=None, init=False, repr=False)

    @property
    def text(self) -> str:
        return self.within if self.offset is None else self.within[self.start - self.offset : self.end - self.offset]

    def part(self, start: int, end: int) -> "Passage":
        return replace(self, start=start, end=end, offset=self.start if self.offset is None else self.offset)

    def __hash__(self) -> int:
        return hash((self.source, self.start, self.end, self.title))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Passage) and all(getattr(self, name) == getattr(other, name) for name in COMPARED)


def noted(work: Callable[[Passage, *Arguments], T]) -> Callable[[Passage, *Arguments], T]:
    """Works it out once, and keeps it with the passage. A cache would keep the texts of runs that have ended."""

    @wraps(work)
    def recall(passage: Passage, *arguments: *Arguments) -> T:
        if (notes := passage.notes) is None:
            object.__setattr__(passage, "notes", notes := {})
        if (key := (work, *arguments)) not in notes:
            notes[key] = work(passage, *arguments)
        found: T = notes[key]
        return found

    return recall
