"""A stored report's words as history's search sees them. Cheap to import."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from research.report.inline import plain

# The fields of a report's JSON that hold its own words, its quotes or its sources' names.
WORDED = {"title", "heading", "head", "text", "context", "quote", "gaps", "unread", "caption", "output"}
BEFORE, AFTER = 60, 140


def folded(text: str) -> str:
    """What is stored is folded so, and must be made anew if this changes."""
    return unicodedata.normalize("NFKC", text).casefold()


def pieces(data: Any, field: str = "") -> Iterator[str]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from pieces(plain(value) if name == "text" and not data.get("quoted") else value, name)
    elif isinstance(data, list):
        for value in data:
            yield from pieces(value, field)
    elif isinstance(data, str) and field in WORDED:
        yield " ".join(data.split())


def searchable(data: Any) -> str:
    return folded("\n".join(dict.fromkeys(pieces(data))))


def excerpt(texts: Iterable[str], words: Sequence[str]) -> list[tuple[str, bool]]:
    """From the text that has most of the folded words: its stretches, each with whether it is one of them."""
    text = max(texts, key=lambda text: sum(map(folded(text).__contains__, words)), default="")
    text = unicodedata.normalize("NFC", text)
    letters = [folded(letter) for letter in text]
    # Folding may lengthen a letter, as it does ß.
    ends, whole = list(accumulate(map(len, letters))), "".join(letters)
    found = sorted(
        (bisect_right(ends, at), bisect_right(ends, at + len(word) - 1) + 1)
        for word in words
        if (at := whole.find(word)) >= 0
    )
    if not found:
        return []
    place, stop = max(0, found[0][0] - BEFORE), found[0][1] + AFTER
    if place and (space := text.find(" ", place, found[0][0])) >= 0:
        place = space + 1
    stretches = [("…", False)] if place else []
    for start, end in found:
        if place <= start < stop:
            stretches += [(text[place:start], False), (text[start:end], True)]
            place = end
    return [*stretches, (text[place:stop] + "…" * (max(place, stop) < len(text)), False)]
