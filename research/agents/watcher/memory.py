"""What a watch has already seen, so that only the rest can be new. It holds no text of any source."""

from collections import Counter
from collections.abc import Iterable

from pydantic import BaseModel

from research.agents.watcher.statements import Statement, fingerprint, statements_in
from research.evidence.sources import Source
from research.search.types import Freshness, Kind


class Search(BaseModel, frozen=True):
    query: str
    kind: Kind = "web"
    when: Freshness | None = None
    language: str = ""


class Seen(BaseModel):
    """Fingerprints of a source's statements, and of their shapes."""

    words: list[str] = []
    shapes: list[str] = []
    key: str = ""


class Memory(BaseModel):
    # Those of the first report. A rerun repeats them, and so needs no planner.
    searches: list[Search] = []
    # The keys of all that they have found, read or not. None if the first report's log had been pruned.
    found: list[str] | None = None
    # By `name_of`. None for a source that was read, but whose text was not kept.
    seen: dict[str, Seen | None] = {}

    def learn(self, sources: Iterable[Source], language: str) -> None:
        for source in sources:
            if source.status == "read" and source.kind != "calculation":
                statements = statements_in(source.content.text, language)
                words, shapes = ([fingerprint(getattr(one, part)) for one in statements] for part in ("words", "shape"))
                self.seen[name_of(source)] = Seen(words=words, shapes=shapes, key=source.key) if statements else None

    def forget(self, names: set[str]) -> None:
        """What was removed is news if it comes back."""
        self.seen = {name: seen for name, seen in self.seen.items() if name not in names}

    def has_met(self, source: Source) -> bool:
        """Of a file: whether it had these very bytes at the last look."""
        return (self.seen.get(name_of(source)) or Seen()).key == source.key

    def unseen(self, sources: Iterable[Source], language: str) -> list[tuple[Source, Statement]]:
        """Not a statement that took the place of one with other figures, as a counter's or a ticker's does."""
        known = {mark for seen in self.seen.values() if seen for mark in seen.words}
        added = []
        for source in sources:
            if (seen := self.seen.get(name_of(source), Seen())) is None:
                continue
            statements = statements_in(source.content.text, language)
            more = Counter(fingerprint(one.shape) for one in statements) - Counter(seen.shapes)
            # A clause that one agreement gains is news, however many others have it.
            old = set(seen.words) if source.kind == "file" and seen.words else known
            for one in statements:
                if (mark := fingerprint(one.words)) not in old and more[fingerprint(one.shape)]:
                    old.add(mark)
                    added.append((source, one))
        return added


def name_of(source: Source) -> str:
    """What stays from one version to the next. A file's key is of its bytes."""
    return source.title if source.kind == "file" else source.key
