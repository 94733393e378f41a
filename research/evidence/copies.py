"""Finds sources that are copies of one text, such as mirrors and syndicated articles."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from zlib import crc32

from research.evidence.sources import Source
from research.evidence.words import UNSPACED

# The share of a text that must be in another one for it to be a copy.
_SHARED = 0.8
_RUN = 5
# One run of words in this many stands for the rest. Which ones depends on the words, so copies agree.
_THINNING = 4
_MOST_HOLDERS = 20
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_DATELINE = re.compile(
    r"(?i)^(?:published|updated|posted|copyright|©|by )|^\W*(?:\w+\W+){0,2}20\d\d\W*(?:\d\d\W*){0,4}$"
)


def find_copies(sources: Sequence[Source]) -> dict[str, str]:
    """The key of each copy, with that of the source to keep: a file before a page, then the older, then the first."""
    readable = [source for source in sources if source.kind != "calculation" and source.content.text]
    readable.sort(key=lambda source: (source.kind != "file", source.content.published or date.max))
    prints = [_fingerprint(source.content.text) for source in readable]
    holders: dict[int, list[int]] = {}
    copies: dict[int, int] = {}
    for place, marks in enumerate(prints):
        shared = Counter(other for mark in marks for other in holders.get(mark, ()) if other not in copies)
        for other in sorted(shared, key=lambda other: (-shared[other], other))[:3]:
            if shared[other] >= _SHARED * len(marks) and _adds_nothing(readable[place], readable[other]):
                copies[place] = other
                break
            # An excerpt that came first gives way to the whole.
            excerpt = shared[other] >= _SHARED * len(prints[other]) and shared[other] < _SHARED * len(marks)
            if excerpt and readable[other].kind != "file" and _adds_nothing(readable[other], readable[place]):
                copies = {copy: place if kept == other else kept for copy, kept in copies.items()} | {other: place}
        if place not in copies:
            for mark in marks:
                if len(holding := holders.setdefault(mark, [])) < _MOST_HOLDERS:
                    holding.append(place)
    return {readable[copy].key: readable[kept].key for copy, kept in copies.items()}


def _fingerprint(text: str) -> set[int]:
    words = _WORD.findall(text.casefold())
    picked = {word for word in set(words) if crc32(word.encode()) % _THINNING == 0}
    runs = [words[start : start + _RUN] for start, word in enumerate(words[:-_RUN]) if word in picked]
    # A few runs prove nothing, so a very short text has to match as a whole.
    return {crc32(" ".join(run).encode()) for run in (runs if len(runs) >= _RUN else [words])}


def _adds_nothing(copy: Source, original: Source) -> bool:
    return _has_same_subject(copy, original) and _has_no_new_figures(copy, original)


def _has_same_subject(copy: Source, original: Source) -> bool:
    """Pages from one template differ in little but their subject, which the title and the opening name."""
    title, opening = (set(_WORD.findall(text.casefold())) for text in (copy.title, copy.content.text[:200]))
    return title & opening <= set(_WORD.findall(f"{original.title} {original.content.text}".casefold()))


def _has_no_new_figures(copy: Source, original: Source) -> bool:
    """Last year's price list is nearly this year's, and is not a copy of it. A mirror's own dateline is let pass."""
    lines = copy.content.text.split("\n")
    body = [line for line in lines if not (len(line) < 100 and _DATELINE.search(line))]
    return set(_FIGURE.findall(original.content.text)).issuperset(_FIGURE.findall("\n".join(body)))
