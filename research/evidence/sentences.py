"""Where sentences begin and end."""

import re

import sentencex

from research.evidence.words import base_language

_LINE = re.compile(r"[^\n\r]+")
# Places where sentencex ends a sentence too early: an initial, and a title before a name.
_UNFINISHED = re.compile(r"(?:(?<![\w.°'’/+-])[A-Z]|\b(?:[Vv]s|v|[Ff]eat|Mt|Ft|Lt|Sgt|Capt|Rev|Prof))\.$")
_ORDINAL = re.compile(
    r"\b(?:[AaIi]m|[Vv]om|[Zz]u[mr]|[Dd](?:e[mnrs]|as|ie)|ins|und|bis|sein\w*|ihr\w*|\w+ten) \d{1,3}\.$"
)
_OPENER = re.compile(r"(?:The|It|This|That|These|They|He|She|We|In|A|An|But|If|Its)\s")
_ONLY_MARKS = re.compile(r"[\W_]+")


def spans(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it. None crosses a line."""
    language = base_language(language)
    return [span for line in _LINE.finditer(text) for span in _in_line(line[0], line.start(), language)]


def _in_line(line: str, offset: int, language: str) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    previous, start = "", 0
    # Only the ends are taken from sentencex, so that no character can fall between two sentences.
    ends = [boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language, line)]
    for end in [*ends[:-1], len(line)]:
        piece = line[start:end]
        if sentence := piece.strip():
            first = offset + start + len(piece) - len(piece.lstrip())
            last = first + len(sentence)
            if found and _continues(previous[-30:], sentence, language):
                first = found.pop()[0]
            found.append((first, last))
            previous = sentence
        start = max(start, end)
    return found


def _continues(before: str, after: str, language: str) -> bool:
    if _ONLY_MARKS.fullmatch(after) or after[0] in ",;:)，":
        return True
    if after[0].islower() and before[-1] in "!?\"”')":
        return True
    if language == "de" and _ORDINAL.search(before):
        return True
    return bool(_UNFINISHED.search(before)) and not _OPENER.match(after)
