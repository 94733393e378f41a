"""A report while it is being written."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, get_args

from research.evidence.repeats import repeats
from research.evidence.sources import Passage
from research.flow.progress import Progress
from research.flow.sources import Sources
from research.flow.task import Task
from research.report.blocks import claims_in, rewritten
from research.report.phrases import phrase
from research.report.report import (
    Block,
    Bullets,
    Calculation,
    Paragraph,
    Report,
    Section,
    Sentence,
    Subheading,
    Verdict,
)
from research.text.words import terms

SHORTEST_REPEAT = 3


@dataclass
class Part:
    """A section, or the summary."""

    id: str
    heading: str
    passages: list[Passage]
    words: int
    covers: str = ""
    blocks: list[Block] = field(default_factory=list)
    # What its writer looked for in vain.
    missing: list[str] = field(default_factory=list)
    # The comparison table, which code lays out.
    is_table: bool = False
    # The user named its heading, so it stays even if nothing is found for it.
    fixed: bool = False
    # Its writer writes the whole report, and each subheading becomes a section.
    has_subheadings: bool = False

    @property
    def has_text(self) -> bool:
        return bool(claims_in(self.blocks) or (self.is_table and self.blocks))


class Reading(NamedTuple):
    """What the writers are told of how the user's files were read."""

    files: int
    # They are given the files whole; or a reader went through all of them; or neither.
    whole: bool
    swept: bool
    # Files that a reader went through and kept nothing of.
    silent: list[str]


@dataclass
class Draft:
    title: str
    parts: list[Part]
    summary: Part
    gaps: list[str] = field(default_factory=list)
    reading: Reading | None = None

    def claims(self) -> list[Sentence]:
        return [claim for part in (self.summary, *self.parts) for claim in claims_in(part.blocks)]

    def as_report(self, task: Task, calculations: list[Calculation]) -> Report:
        """The summary's last list is the key points."""
        lists = [block for block in self.summary.blocks if isinstance(block, Bullets)]
        answer = [block for block in self.summary.blocks if not lists or block is not lists[-1]]
        while answer and not claims_in(answer[-1:]):
            answer.pop()
        points = lists[-1].items if lists else []
        if not answer and points:
            answer, points = [Paragraph(sentences=points[0])], points[1:]
        return Report(
            title=self.title,
            language=task.language,
            summary=answer,
            key_points=points,
            sections=list(self.sections(task.language)),
            calculations=calculations,
            gaps=list(dict.fromkeys(self.gaps)),
        )

    def sections(self, language: str) -> Iterator[Section]:
        """Parts that follow each other under one heading are one section."""
        for heading, group in groupby(self.parts, key=lambda part: part.heading):
            parts = list(group)
            sections = [Section(heading=heading, blocks=[])]
            for block in (block for part in parts if part.has_text for block in part.blocks):
                if parts[0].has_subheadings and isinstance(block, Subheading):
                    sections.append(Section(heading=block.text, blocks=[]))
                else:
                    sections[-1].blocks.append(block)
            if parts[0].fixed and not sections[0].blocks:
                sections[0].blocks = nothing_found(heading, language)
            yield from (section for section in sections if section.blocks)


class Line(NamedTuple):
    """A sentence of the draft as a prompt lists it. Sorting puts lines in reading order."""

    section: int
    place: int
    text: str


def in_turns(sections: list[list[str]]) -> list[Line]:
    """Each section's first sentence, then its second, so that a small window loses the end of each and none whole."""
    lines = [Line(number, *line) for number, texts in enumerate(sections, 1) for line in enumerate(texts)]
    return sorted(lines, key=lambda line: line.place)


def say_once(sources: Sources, parts: list[Part]) -> None:
    """Two writers may have been given one fact. It stays where it comes first."""
    said: list[tuple[str, set[str]]] = []

    def unless_said(sentence: Sentence) -> list[Sentence]:
        words = frozenset(terms(sentence.text, sources.language))
        if sentence.label or sentence.context or sentence.kind == "analysis" or len(words) < SHORTEST_REPEAT:
            return [sentence]
        # A sentence that failed may deny what another says in nearly the same words, and must not hide it or be hidden.
        if sentence.verdict == "unsupported":
            return [sentence]
        # Said of another file, it is another fact.
        files = {one.source for one in sentence.citations if sources[one.source].kind == "file"}
        if any(files <= cited and repeats(sentence.text, text) for text, cited in said[:before]):
            return []
        said.append((sentence.text, files))
        return [sentence]

    for part in parts:
        before = len(said)
        kept = rewritten(part.blocks, unless_said, sources.language)
        # Emptied, it would say that nothing was found.
        if claims_in(kept) or not part.fixed:
            part.blocks = kept


def streamer(progress: Progress, part: Part) -> Callable[[str], None]:
    """Shows a part's text as it is written. Only what changed is sent."""
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if text != shown:
            offset = len(shown) if text.startswith(shown) else 0
            progress.emit("draft", section=part.id, offset=offset, text=text[offset:])
            shown = text

    return show


def show_outline(progress: Progress, draft: Draft) -> None:
    progress.emit(
        "outline", title=draft.title, sections=[{"id": part.id, "heading": part.heading} for part in draft.parts]
    )


def nothing_found(heading: str, language: str) -> list[Block]:
    return [Paragraph(sentences=[Sentence(text=phrase(language, "gap_step", title=heading), label=True)])]


def show_verdicts(progress: Progress, part: Part, blocks: list[Block]) -> None:
    verdicts = Counter(claim.verdict for claim in claims_in(blocks))
    progress.emit("check", section=part.id, **{name: verdicts[name] for name in get_args(Verdict)})
