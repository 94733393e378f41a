"""Cells in a file's own words: its closest wording, which may or may not answer the column."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from research.brief.clauses import Clauses, sentences_of
from research.brief.closest import ROOM
from research.citing.citations import cite
from research.evidence.retrieval.ranking import Index, Likeness
from research.evidence.sources import Passage
from research.messages import msg
from research.report.columns import Column
from research.report.grids import blank
from research.report.phrases import phrase
from research.report.report import CellStatus, Sentence
from research.text.words import terms

# In characters: where a cell's text stops taking in more of its clause, and the most between two sentences in a row.
SHOWN, ADJOINING = 700, 2
MOST_PASSAGES = 6
NOTHING_CLOSE = msg("No wording in the file comes close, and no model has answered this.")


def quote_row(
    passages: Sequence[Passage], columns: Sequence[Column], likeness: Sequence[Likeness], language: str
) -> list[Sentence]:
    """Without a `likeness` for each column, it goes by words alone."""
    index, clauses, cells = Index(passages, language), Clauses(passages, language), []
    for column, close in zip(columns, likeness or [{}] * len(columns), strict=True):
        if best := [passage for _, passage in index.fuse(column.question, close)[:MOST_PASSAGES]]:
            shown = clause_in(best[0], column.question, clauses)
            cells.append(quoting(shown, [*rest_of(best[0], shown), *best[1:]], "closest", language))
        else:
            cells.append(blank("unread", language, NOTHING_CLOSE))
    return cells


def clause_in(passage: Passage, question: str, clauses: Clauses) -> list[Passage]:
    """The one with the question's words or else the whole passage, with its list's opening and its exceptions."""
    sentences, wanted = sentences_of(passage, clauses.language), set(terms(question, clauses.language))
    shared = {one: len(wanted.intersection(terms(one.text, clauses.language))) for one in sentences}
    if any(shared.values()):
        return clauses.whole(max(shared, key=shared.__getitem__))
    around = [part for one in sentences[:1] + sentences[-1:] for part in clauses.whole(one)]
    outside = {part for part in around if part.end <= passage.start or part.start >= passage.end}
    return sorted([passage, *outside], key=lambda part: part.start)


def rest_of(passage: Passage, parts: list[Passage]) -> Iterator[Passage]:
    """What lies before, between and after them."""
    inside = [part for part in parts if passage.start <= part.start < passage.end]
    edges = [passage.start, *(edge for part in inside for edge in (part.start, part.end)), passage.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        text = passage.text[start - passage.start : end - passage.start]
        if any(map(str.isalpha, text)):
            start += len(text) - len(text.lstrip())
            yield passage.part(start, start + len(text.strip()))


def quoting(shown: list[Passage], further: list[Passage], status: CellStatus, language: str) -> Sentence:
    """Its text is what is `shown`. It cites that, and as much of the rest as there is room for."""
    parts, room = list[Passage](), ROOM
    for part in [*shown, *further]:
        if len(part.text) <= room or not parts:
            parts.append(part.part(part.start, min(part.end, part.start + room)))
            room -= len(part.text) + 1
    text = parts[0].text
    for before, part in pairwise(shown):
        if part not in parts or len(text) > SHOWN:
            text += " …"
            break
        text += (" " if part.start - before.end <= ADJOINING else " … ") + part.text
    return Sentence(
        text=" ".join(text.split()),
        citations=list(map(cite, parts)),
        verdict="supported",
        reason=phrase(language, "reason_verbatim"),
        quoted=True,
        status=status,
    )
