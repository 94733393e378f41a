from research.evidence.passages import cut
from research.evidence.sources import Passage, Source
from research.report.report import Sentence


class Sources(dict[str, Source]):
    """Everything that a run has met so far, by key. Each is cut into passages once."""

    def __init__(self, language: str) -> None:
        self.language = language
        # The user's files and an earlier report's sources, once they have been read.
        self.given: list[Source] | None = None
        self.passages: dict[str, list[Passage]] = {}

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
