"""Lays out what a watch found: each change with the earlier and the present words."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from research.publishing.document import Caption, Heading, Node, Note, Prose, Span
from research.publishing.text import Run, one_line, web_address
from research.report.phrases import phrase
from research.report.update import Update

# A figure, a word in letters, or any one other character, since some scripts have no spaces.
PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d\u0e00-\u9fff]+|.")


def update_nodes(update: Update, language: str) -> Iterator[Node]:
    count = len(update.changes) + update.withheld
    key = "changes_count" if count else "changes_unknown" if update.not_reached else "changes_none"
    lead = phrase(language, key, count=count, date=update.since or "?")
    yield Prose([Span([Run(lead)])])
    for change in update.changes:
        source = Run(one_line(change.title), link=web_address(change.url))
        yield Heading([Run(f"{phrase(language, f'change_{change.kind}')} · "), source])
        for side, text, other in (("before", change.before, change.after), ("after", change.after, change.before)):
            if text:
                yield Caption(phrase(language, f"change_{side}"))
                yield Prose([Span(marked(one_line(text), one_line(other or text)))])
    if update.withheld:
        yield Note(phrase(language, "changes_withheld", count=update.withheld))
    if update.not_reached:
        yield Note(phrase(language, "changes_not_reached", names=one_line("; ".join(update.not_reached))))


def marked(text: str, other: str) -> list[Run]:
    """What `other` lacks is bold."""
    pieces = PIECE.findall(text)
    steps = SequenceMatcher(None, pieces, PIECE.findall(other)).get_opcodes()
    return [Run("".join(pieces[start:end]), bold=step != "equal") for step, start, end, *_ in steps if start < end]
