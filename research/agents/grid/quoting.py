"""Cells in a file's own words: its closest wording, which may or may not answer the column."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from research.agents.reporter.answering import closest_to
from research.agents.reporter.brief import understood
from research.brief.clauses import Clauses, sentences_of
from research.brief.closest import ROOM
from research.citing.citations import cite
from research.evidence.retrieval.question import Question
from research.evidence.retrieval.ranking import Index
from research.evidence.sources import Passage
from research.flow.run import Run
from research.messages import msg
from research.report.columns import Column
from research.report.grids import blank
from research.report.phrases import phrase
from research.report.report import CellStatus, Sentence

# In characters: what a cell shows of its first clause. The rest is in its citations.
SHOWN = 700
# No more than a line break and a space lie between two sentences in a row.
ADJOINING = 2
BY_WORDS = 3
NOTHING_CLOSE = msg("No wording in the file comes close, and no model has answered this.")


async def quote_row(run: Run, passages: Sequence[Passage], columns: list[Column]) -> dict[Column, Sentence]:
    cells = {}
    for column in columns:
        question = await asyncio.to_thread(understood, column.question, passages, run.language)
        files = (await closest_to(run, question, passages, 1)).by_file()
        clauses = files[0] if files else await asyncio.to_thread(by_words, question, passages)
        cells[column] = (
            quoting(clauses, "closest", run.language) if clauses else blank("unread", run.language, NOTHING_CLOSE)
        )
    return cells


def by_words(question: Question, passages: Sequence[Passage]) -> list[list[Passage]]:
    language = question.language
    best = Index(passages, language).rank_terms(question.terms)[:BY_WORDS]
    sentences = [sentence for _, passage in best for sentence in sentences_of(passage, language)]
    ranked, clauses = Index(sentences, language).rank_terms(question.terms), Clauses(passages, language)
    return [clauses.whole(sentence) for _, sentence in ranked[:BY_WORDS]]


def quoting(clauses: list[list[Passage]], status: CellStatus, language: str) -> Sentence:
    """It shows the first clause, and cites as many as there is room for."""
    parts, room = [], ROOM
    for part in dict.fromkeys(part for clause in clauses for part in clause):
        if len(part.text) <= room or not parts:
            parts.append(replace(part, text=part.text[:room], end=min(part.end, part.start + room)))
            room -= len(part.text) + 1
    text = parts[0].text
    for before, part in pairwise(parts[: len(clauses[0])]):
        if part not in clauses[0] or len(text) > SHOWN:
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
