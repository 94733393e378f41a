"""Units of sense: the whole clause, list or table that a passage is part of. A model is never given less."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.sources import Passage

# In characters. A section up to the first length is one unit, and no unit passes the second.
SHORT_SECTION = 2500
LONGEST_UNIT = 12_000
LONGEST_CAPTION = 300

UNFINISHED = re.compile(r"(?:[^.!?。！？)\]\"”’]|\b(?:and|or))$")
CARRIES_ON = re.compile(
    r"[a-zß-ÿ]|[-•*–] |\(\w{1,4}\)|（|(?:[A-Z]|[IVX]{2,4})\) |(?:\d[\d.]* )?"
    r"(?i:provided|except|unless|notwithstanding|however|but|subject to|save|otherwise|this|these|such|notes?|"
    r"the (?:foregoing|above)|jedoch|außer|dies|sin embargo|salvo|toutefois|sauf)\b|但|除|上述|前款|注"
)
CLAUSE = re.compile(r"(\d{1,3})\.(\d)?")


def units_of(passages: Sequence[Passage], text: str) -> list[list[Passage]]:
    """All of one source's passages, in order, in groups."""
    units = []
    for _, group in groupby(passages, key=lambda passage: passage.title):
        section = list(group)
        wholes = [section] if section[-1].end - section[0].start <= SHORT_SECTION else clauses_in(section, text)
        units += [part for whole in wholes for part in within_limit(whole)]
    return units


def clauses_in(section: list[Passage], text: str) -> list[list[Passage]]:
    clauses, number, looked_at = [section[:1]], "", 0
    for place, (before, passage) in enumerate(pairwise(section), 1):
        # A table's caption stands before its rows.
        if is_row(passage.text.partition("\n")[0]):
            clauses[-1].append(passage)
            continue
        lines = (line for one in reversed(section[looked_at:place]) for line in reversed(one.text.split("\n")))
        numbers = (found[1] for found in map(CLAUSE.match, lines) if found)
        number, looked_at = next(numbers, number), place
        opening = CLAUSE.match(passage.text)
        is_subclause = opening and opening[2] and opening[1] == number
        is_same_line = "\n" not in text[before.end : passage.start]
        if is_same_line or is_subclause or belong_together(before, passage):
            clauses[-1].append(passage)
        else:
            clauses.append([passage])
    return clauses


def belong_together(before: Passage, passage: Passage) -> bool:
    """A table's notes stand after its rows."""
    last, first = before.text.rpartition("\n")[2], passage.text.partition("\n")[0]
    return bool(is_row(last) or UNFINISHED.search(last, len(last) - len("and")) or CARRIES_ON.match(first))


def within_limit(unit: list[Passage]) -> Iterator[list[Passage]]:
    first = 0
    for place, passage in enumerate(unit):
        if place > first and passage.end - unit[first].start > LONGEST_UNIT:
            yield unit[first:place]
            first = place
    yield unit[first:]


def headings_of(passages: Sequence[Passage], most: int) -> list[str]:
    """A source's outline. Of too many headings, those with the most text under them."""
    lengths: dict[str, int] = {}
    for passage in passages:
        if heading := passage.title.partition(TITLE_JOINT)[2]:
            lengths[heading] = lengths.get(heading, 0) + len(passage.text)
    longest = set(sorted(lengths, key=lambda heading: -lengths[heading])[:most])
    return [heading for heading in lengths if heading in longest]


def caption_of(text: str, start: int, quote: str) -> str:
    """The sentence that leads into a table, for a quote that begins among its rows."""
    if not is_row(quote.partition("\n")[0]):
        return ""
    above = text[max(0, start - LONGEST_UNIT) : start].split("\n")[1 if start > LONGEST_UNIT else 0 : -1]
    line = next((line for line in reversed(above) if line.strip() and not is_row(line)), "")
    return "" if line.startswith("# ") else line.rpartition(". ")[2][-LONGEST_CAPTION:]
