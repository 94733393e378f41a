"""A model fills a file's row, with all columns in one call. A file too long for that is swept first."""

from pydantic import BaseModel

from research.agents.common.dossier import Dossier
from research.agents.common.plans import Plan, PlanStep
from research.agents.common.prompting import Shelf, as_data, prompt, room_for, size_of
from research.agents.grid.quoting import quote_row, quoting
from research.agents.researcher.coverage import parts_left_out
from research.agents.researcher.sweep import LARGEST_WINDOW, sweep, windows_of
from research.checks.rules import best_passages
from research.citing.citations import cite, clean_line, says_nothing
from research.evidence.sources import Passage, Source
from research.flow.calls import Request
from research.flow.run import Run
from research.llm.replies import parse_reply
from research.llm.tokens import estimate_tokens
from research.llm.types import Reply, UnusableReply
from research.messages import msg
from research.report.columns import Column
from research.report.grids import blank
from research.report.phrases import phrase
from research.report.report import Sentence

Cells = dict[Column, Sentence]

TOKENS_A_CELL = 90
LONGEST_ANSWER, MOST_CITED = 400, 4
PARTLY_READ = msg("Only a part of the file was read, and the answer is not in that part.")


class Answer(BaseModel):
    column: int
    answer: str
    passages: list[str]


class Row(BaseModel):
    """What the model is asked for."""

    cells: list[Answer]


class LooseAnswer(BaseModel, coerce_numbers_to_str=True):
    column: int
    answer: str | bool | None
    passages: list[str] | None = None


class LooseRow(BaseModel, coerce_numbers_to_str=True):
    """What is accepted of it. A reader may also only choose passages, as it does everywhere else."""

    cells: list[LooseAnswer] | None = None
    passages: list[str] | None = None


async def read_row(run: Run, key: str, file: Source, columns: list[Column]) -> Cells:
    passages = run.sources.passages_of(file)
    room = await room_for(run, "reader")
    room = max(room // 2, room - sum(estimate_tokens(str(column)) + TOKENS_A_CELL for column in columns))
    try:
        if size_of(passages) <= room:
            cells, is_whole = await answer(run, key, passages, columns)
            # The window may turn out smaller than we were told.
            if is_whole:
                return honest(run, file, cells, is_whole)
        steps = [PlanStep(str(number), column.question, []) for number, column in enumerate(columns, 1)]
        dossier = Dossier(Plan("", steps), [file])
        windows = windows_of(run.sources.units_of(file), min(room, LARGEST_WINDOW), calls=1)
        kept = await sweep(run, f"{key}/sweep", dossier, list(windows))
        is_swept = dossier.swept.issuperset(passages)
        if not kept:
            return honest(run, file, {column: blank("absent", run.language) for column in columns}, is_swept)
        cells, is_whole = await answer(run, f"{key}/kept", kept, columns)
        return honest(run, file, cells, is_swept and is_whole)
    except UnusableReply as problem:
        run.progress.fall_back("short_cells", msg("fill in some rows"), problem)
        return {column: blank("unread", run.language, str(problem)) for column in columns}


def honest(run: Run, file: Source, cells: Cells, is_whole: bool) -> Cells:
    """Nothing is absent from a file that was not read to its last word."""
    if is_whole and not parts_left_out(file) and run.sources.share_seen(file) == 1:
        return cells
    return {
        column: blank("unread", run.language, PARTLY_READ) if cell.status == "absent" else cell
        for column, cell in cells.items()
    }


async def answer(run: Run, key: str, passages: list[Passage], columns: list[Column]) -> tuple[Cells, bool]:
    """Also whether the model was shown all of the passages. The rest of their clauses is added, room permitting."""
    shelf, language = Shelf(run, run.sources.with_units(passages), as_written=True), run.language
    words = {"yes": phrase(language, "grid_yes"), "no": phrase(language, "grid_no")}
    asked = prompt(run, "cells", shelf, columns=[as_data(str(column)) for column in columns], **words)
    most = {"cells": len(columns), "passages": MOST_CITED}
    request = Request(key, "reader", asked, 100 + TOKENS_A_CELL * len(columns), Row, "outage", longest=most)
    row = await run.calls.ask(request, lambda reply: usable(reply, shelf, len(columns)))
    is_whole = shelf.shown >= len(passages)
    if not row.cells:
        return chosen(shelf.pick(row.passages or []), columns, language), is_whole
    answers = {one.column: one for one in reversed(row.cells)}
    if skipped := [number for number in range(1, len(columns) + 1) if number not in answers]:
        run.progress.fall_short("short_cells", msg("The model left out some columns of some rows."))
    cells = {
        column: blank("unread", language) if number in skipped else as_cell(answers[number], column, shelf)
        for number, column in enumerate(columns, 1)
    }
    return cells, is_whole


def usable(reply: Reply, shelf: Shelf, count: int) -> LooseRow:
    row = parse_reply(reply, LooseRow)
    if row.cells:
        is_usable = all(1 <= one.column <= count for one in row.cells)
    else:
        is_usable = bool(shelf.pick(row.passages or [])) or (row.passages == [] and row.cells is None)
    if not is_usable:
        raise UnusableReply(msg("The reply needs a cell for each column, numbered 1 to %(count)s.", count=count))
    return row


def chosen(passages: list[Passage], columns: list[Column], language: str) -> Cells:
    """From passages alone. Among several columns, nothing says which of them answers which."""
    if not passages:
        return {column: blank("absent", language) for column in columns}
    if len(columns) == 1:
        return {columns[0]: quoting(passages[:1], passages[1:], "found", language)}
    in_order = sorted(passages, key=lambda passage: passage.start)
    # All of them bear on something, so one that shares no word with a column is still a candidate.
    likeness = [dict.fromkeys(passages, 1.0)] * len(columns)
    return dict(zip(columns, quote_row(in_order, columns, likeness, language), strict=True))


def as_cell(given: LooseAnswer, column: Column, shelf: Shelf) -> Sentence:
    language, written = shelf.run.language, given.answer
    if isinstance(written, bool):
        written = phrase(language, "grid_yes" if written else "grid_no")
    text, cited = clean_line(written or ""), shelf.pick(given.passages or [])[:MOST_CITED]
    if says_nothing(text) and text not in column.choices:
        return quoting(cited[:1], cited[1:], "closest", language) if cited else blank("absent", language)
    # Small models forget ids.
    cited = cited or best_passages(text, list(shelf.by_id.values()), language)
    text = text if len(text) <= LONGEST_ANSWER else f"{text[:LONGEST_ANSWER].rsplit(' ', 1)[0]}…"
    return Sentence(text=text, citations=list(map(cite, cited)), status="found")
