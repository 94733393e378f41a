from collections.abc import Sequence

from research.evidence.passages import cut
from research.evidence.sources import Passage, Source
from research.evidence.units import units_of
from research.flow.services import Shortlist
from research.report.report import Sentence


class Sources(dict[str, Source]):
    """Everything that a run has met so far, by key. Each is cut into passages once."""

    def __init__(self, language: str) -> None:
        self.language = language
        # The user's files and an earlier report's sources, once they have been read.
        self.given: list[Source] | None = None
        self.shortlist = Shortlist()
        self.passages: dict[str, list[Passage]] = {}
        # The unit that each passage of a document belongs to.
        self.units: dict[Passage, list[Passage]] = {}
        # What a model was shown in a call that it answered.
        self.seen: set[Passage] = set()
        # How many rows each table has that a calculation used.
        self.rows_used: dict[str, int] = {}

    def put(self, source: Source) -> None:
        """In place of any other reading of it."""
        self[source.key] = source
        self.passages.pop(source.key, None)

    def clear(self) -> None:
        super().clear()
        self.given, self.passages, self.units, self.seen = None, {}, {}, set()

    def passages_of(self, source: Source) -> list[Passage]:
        if source.key not in self.passages:
            self.passages[source.key] = cut(source, self.language)
        return self.passages[source.key]

    def passages_cited(self, sentence: Sentence) -> list[Passage]:
        return [
            passage
            for citation in sentence.citations
            for passage in self.passages_of(self[citation.source])
            if passage.start <= citation.start < passage.end
        ]

    def with_units(self, passages: Sequence[Passage]) -> list[Passage]:
        """The passages and then, of a document, the rest of each one's clause or table."""
        rest = (member for passage in passages for member in self.units.get(passage, ()))
        return list(dict.fromkeys([*passages, *rest]))

    def units_of(self, source: Source) -> list[list[Passage]]:
        units = units_of(self.passages_of(source), source.content.text)
        self.units.update((member, unit) for unit in units for member in unit)
        return units

    def share_seen(self, source: Source) -> float:
        """A page that gave no text, such as a scan, counts as unseen."""
        passages, content = self.passages_of(source), source.content
        seen = sum(len(passage.text) for passage in passages if passage in self.seen)
        missed = (len(content.unread_pages) + len(content.unread_pictures) / 2) / max(len(content.page_starts), 1)
        return seen / sum(passage.end - passage.start for passage in passages) * (1 - missed) if seen else 0
