"""What stages hand to a workflow. They are views: nothing done to one can change a source or a verdict."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from research.evidence import sources
from research.report import report as stored
from research.report.blocks import as_markdown
from research.workflows.session import Session


@dataclass(frozen=True)
class Passage:
    """A verbatim slice of a source. Markdown cites it by writing its id in brackets, such as [p12]."""

    id: str
    text: str
    # The source's. A file or a calculation has no address.
    title: str
    url: str | None
    # Those of the topics given to `research` that it was kept for.
    topics: tuple[str, ...] = ()


def view(session: Session, passage: sources.Passage, topics: Iterable[str] = ()) -> Passage:
    session.hand_out([passage])
    source = session.run.sources[passage.source]
    return Passage(session.ids[passage], passage.text, source.title, source.url, tuple(dict.fromkeys(topics)))


def behind(session: Session, sentence: stored.Sentence) -> list[sources.Passage]:
    """A brief cites only the sentence that it quotes, which may lie anywhere in a passage."""
    return [
        passage
        for citation in sentence.citations
        for passage in session.run.sources.passages_of(session.run.sources[citation.source])
        if passage.start < citation.end and citation.start < passage.end
    ]


class Report:
    """A checked report, from `write` or `standard`. Its `title` may be changed."""

    __slots__ = ("_added", "_passages", "_session", "_written", "title")

    def __init__(self, session: Session, written: stored.Report) -> None:
        self._session, self._written = session, written
        self._added: list[tuple[str, str]] = []
        cited = dict.fromkeys(passage for claim in written.claims() for passage in behind(session, claim))
        self._passages = [view(session, passage) for passage in cited]
        self.title = written.title

    @property
    def passages(self) -> list[Passage]:
        """Those that it cited when it was written."""
        return list(self._passages)

    @property
    def markdown(self) -> str:
        """Its text, with passage ids. A workflow may return an edited copy, which is then checked afresh."""
        written = self._written
        pieces = [f"# {self.title}", *self._blocks([*written.summary, stored.Bullets(items=written.key_points)])]
        for section in written.sections:
            pieces += [f"## {section.heading}", *self._blocks(section.blocks)]
        pieces += [f"## {heading}\n\n{text}" for heading, text in self._added]
        return "\n\n".join(filter(None, pieces))

    def add_section(self, heading: str, markdown: str) -> None:
        """Adds a last section. Its sentences are checked when the workflow returns."""
        if not (isinstance(heading, str) and isinstance(markdown, str)):
            raise TypeError("add_section() takes a heading and Markdown, both as text. Is an `await` missing?")
        self._added.append((heading, markdown))

    def _blocks(self, blocks: Iterable[stored.Block]) -> Iterator[str]:
        return (as_markdown(block, self._marked) for block in blocks)

    def _marked(self, sentence: stored.Sentence) -> str:
        ids = [self._session.ids[passage] for passage in behind(self._session, sentence)]
        marks = "".join(f"[{id}]" for id in ids + ["analysis"] * (sentence.kind == "analysis"))
        return " ".join([*sentence.text.split(), marks]).strip()
