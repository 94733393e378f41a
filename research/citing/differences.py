"""How two versions of a report, or two wordings of a sentence, differ."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from research.citing.rewording import claim_of
from research.report.report import Report

# Characters of unchanged text that lead up to a change.
LEAD = 25


class Difference(NamedTuple):
    removed: list[str]
    added: list[str]


def differences(before: Report, after: Report) -> Iterator[Difference]:
    old, new = lines_of(before), lines_of(after)
    for kind, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield Difference([line[0] for line in old[start:end]], [line[0] for line in new[first:last]])


def lines_of(report: Report) -> list[tuple[str, frozenset[tuple[str, int]]]]:
    """A sentence that cites another passage differs too."""
    cited = [(claim_of(s), frozenset((c.source, c.start) for c in s.citations)) for s in report.sentences()]
    return [(report.title, frozenset()), *cited]


def from_first_change(old: str, new: str) -> tuple[str, str]:
    """Both without a long opening that they share, so that what changed is in sight when they are cut short."""
    shared = min(len(old), len(new))
    start = next((place for place in range(shared) if old[place] != new[place]), shared) - LEAD
    if start < LEAD:
        return old, new
    if space := re.search(r"\s", old[start : start + LEAD]):
        start += space.end()
    return f"…{old[start:]}", f"…{new[start:]}"
