"""A grid of files: its cells, what their answers come to, and the summary that code counts from them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from research.report.columns import Column
from research.report.inline import plain
from research.report.phrases import phrase
from research.report.report import Block, Bullets, CellStatus, Grid, Paragraph, Report, Sentence
from research.text.quantities.dates import find_dates
from research.text.quantities.figures import find_figures
from research.text.words import base_language

MOST_NAMED = 10
# Free answers are counted one by one only while there are this few different ones.
MOST_GROUPS, LONGEST_GROUP = 5, 40
# What parts a leading "No" from its grounds, and tells it from the "No" of "No more than two years".
AFTER_LEAD = r"\s*(?:$|[.,:;!(—–，。：；、（]\s*|- )"


def grid_of(report: Report) -> Grid | None:
    blocks = (block for section in report.sections for block in section.blocks)
    return next((block for block in blocks if isinstance(block, Grid) and block.columns), None)


def status_of(cell: Sentence) -> CellStatus:
    """What the user wrote is an answer, or says that there is none."""
    if cell.edited:
        return "absent" if cell.label else "found"
    return cell.status or "found"


def is_kept(cell: Sentence, *, is_whole: bool) -> bool:
    """What a later run takes over: the user's work and, of a file that the same reader read whole, the model's."""
    return cell.edited or cell.reviewed or (is_whole and status_of(cell) in ("found", "absent"))


def blank(status: CellStatus, language: str, reason: str = "") -> Sentence:
    return Sentence(text=phrase(language, f"grid_{status}"), label=True, status=status, reason=reason)


def lead_of(column: Column, text: str, language: str) -> tuple[str, str]:
    """The yes, no or choice that an answer opens with, and the rest of it."""
    leads = {choice: choice for choice in column.choices} or {
        phrase(spoken, key): phrase(language, key) for key in ("grid_yes", "grid_no") for spoken in ("en", language)
    }
    for lead in sorted(leads, key=len, reverse=True):
        if found := re.match(re.escape(lead) + AFTER_LEAD, text, re.IGNORECASE):
            return leads[lead], text[found.end() :]
    return "", text


def value_of(column: Column, cell: Sentence, language: str) -> str | float | date | None:
    """What a cell is counted, sorted and filtered by. A quotation answers nothing by itself, so it has none."""
    if status_of(cell) != "found" or (cell.quoted and not cell.edited):
        return None
    if column.kind == "number":
        for figure in find_figures(cell.text, [base_language(language)]):
            if figure.form != "name":
                return -abs(figure.value) if figure.negative else figure.value
    if column.kind == "date":
        for found in find_dates(cell.text)[:1]:
            year, month, day = found.readings[0]
            with suppress(ValueError):
                return date(year, month, day) if year and day and len(set(found.readings)) == 1 else None
    return lead_of(column, plain(cell.text), language)[0] or None


def summary_of(grid: Grid, language: str) -> list[Block]:
    statuses = {status_of(cell) for row in grid.rows for cell in row[1:]}
    if "closest" in statuses and statuses <= {"closest", "unread"}:
        return [Paragraph(sentences=[Sentence(text=phrase(language, "grid_only_closest"), label=True)])]
    items = [
        [
            Sentence(text=f"**{plain(column.question)}**", label=True),
            Sentence(text=" ".join(counted(grid, place, language)), label=True, quoted=True),
        ]
        for place, column in enumerate(grid.columns, 1)
    ]
    return [Bullets(items=items)]


def counted(grid: Grid, place: int, language: str) -> Iterator[str]:
    """An answer that failed its check is never counted with those that did not."""
    column, cells = grid.columns[place - 1], [(row[0].text, row[place]) for row in grid.rows]
    found = [(name, cell) for name, cell in cells if status_of(cell) == "found" and not is_doubted(cell)]
    decided = groups_of(column, found, language)
    if absent := [name for name, cell in cells if status_of(cell) == "absent"]:
        decided[phrase(language, "grid_absent")] = absent
    ranked = sorted(decided.items(), key=lambda group: -len(group[1]))
    counts = {answer: len(names) for answer, names in ranked} | {
        phrase(language, "mark_unsupported"): sum(is_doubted(cell) for _, cell in cells),
        phrase(language, "closest"): sum(status_of(cell) == "closest" for _, cell in cells),
        phrase(language, "grid_unread"): sum(status_of(cell) == "unread" for _, cell in cells),
    }
    for answer, count in counts.items():
        if count:
            yield phrase(language, "grid_count", answer=answer, count=count, total=len(cells))
    others = sorted(name for _, names in ranked[1:] for name in names)
    if others and len(others) < len(ranked[0][1]):
        more = f" (+{len(others) - MOST_NAMED})" * (len(others) > MOST_NAMED)
        yield phrase(language, "grid_differ", files=", ".join(others[:MOST_NAMED]) + more)


def is_doubted(cell: Sentence) -> bool:
    """The user's word stands."""
    return cell.verdict == "unsupported" and not (cell.edited or cell.reviewed)


def groups_of(column: Column, found: list[tuple[str, Sentence]], language: str) -> dict[str, list[str]]:
    """The files' names by their answers."""
    by_lead: dict[str, list[str]] = {}
    by_text: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for name, cell in found:
        value, text = value_of(column, cell, language), plain(cell.text).rstrip(".。")
        by_lead.setdefault(value if isinstance(value, str) else "", []).append(name)
        by_text.setdefault(spellings.setdefault(text.casefold(), text), []).append(name)
    rest = by_lead.pop("", [])
    if not by_lead and len(by_text) <= min(MOST_GROUPS, len(found) - 1) and max(map(len, by_text)) <= LONGEST_GROUP:
        return by_text
    return by_lead | ({phrase(language, "grid_other" if by_lead else "grid_found"): rest} if rest else {})


def recount(report: Report) -> None:
    """Keeps a grid's summary true to its cells."""
    if grid := grid_of(report):
        report.summary = summary_of(grid, report.language)
