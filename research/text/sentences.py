"""Where sentences begin and end."""

import re
from collections.abc import Iterator

import sentencex

from research.text.words import base_language

# sentencex takes quadratic time over unclosed quotation marks, so it gets this much at a time.
_STRETCH = 3000
_LINE = re.compile(r"[^\n\r]+")
# Places where sentencex ends a sentence too early: an initial, and a title before a name.
_UNFINISHED = re.compile(
    r"(?:(?<![\w.°'’/+-])[A-Z]|-(?:[A-Z]\.)+[A-Z]|"
    r"\b(?:[Vv]s|v|[Ff]eat|Mt|Ft|Lt|Sgt|Capt|Rev|Prof|Dr|Mrs?|Ms|Messrs|Bros|[Aa]pprox|gem))\.$"
)
_ORDINAL = re.compile(
    r"\b(?:[AaIi]m|[Vv]om|[Zz]u[mr]|[Dd](?:e[mnrs]|as|ie)|ins|und|bis|sein\w*|ihr\w*|\w+ten) \d{1,3}\.$"
)
_COUNTED = re.compile(r"Jahrhundert|Jahrtausend|Jh\.|Geburtstag|Lebensjahr|Klasse|Schuljahr")
_OPENER = re.compile(r"(?:The|It|This|That|These|They|He|She|We|In|A|An|But|If|Its)\s")
# sentencex takes a full stop before a digit for a decimal point, even a Chinese one.
_BEFORE_DIGIT = re.compile(r"(?<!\d)[。！？][”’」』）]?(?=\d)|(?<=\d)。(?=\d{4}年)")
# A stop with no space after it is inside a name, as in ASP.NET, unless a page has lost the space between two sentences.
_INSIDE_WORD = re.compile(r"[.?!][A-Za-z\d]")
_LOST_SPACE = re.compile(rf"(?<=[a-z\d)]{{2}}[.?!]){_OPENER.pattern}[a-z]")
_ONLY_MARKS = re.compile(r"[\W_]+")


def spans(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it. None crosses a line."""
    language = base_language(language)
    return [span for line in _LINE.finditer(text) for span in _in_line(line[0], line.start(), language)]


def _in_line(line: str, offset: int, language: str) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    previous, start = "", 0
    for end in sorted({*_ends(line, language), *_missed_ends(line)}):
        piece = line[start:end]
        if sentence := piece.strip():
            first = offset + start + len(piece) - len(piece.lstrip())
            last = first + len(sentence)
            if found and (_is_inside_word(line, start) or _continues(previous, sentence, language)):
                first = found.pop()[0]
            found.append((first, last))
            previous = line[max(first - offset, last - offset - 30) : last - offset]
        start = max(start, end)
    return found


def _ends(line: str, language: str) -> Iterator[int]:
    """Only the ends are taken from sentencex, so that no character can fall between two sentences."""
    at = 0
    while at < len(line):
        boundaries = sentencex.get_sentence_boundaries(language, line[at : at + _STRETCH])
        ends = [at + boundary["end_index"] for boundary in boundaries[:-1]]
        yield from ends
        more = at + _STRETCH < len(line)
        at = ends[-1] if more and ends and ends[-1] > at else at + _STRETCH
    yield len(line)


def _missed_ends(line: str) -> Iterator[int]:
    """Not those inside a quotation, which sentencex keeps whole too."""
    has_stops = any(stop in line for stop in "。！？")
    for match in _BEFORE_DIGIT.finditer(line) if has_stops else ():
        before = line[max(match.end() - 300, 0) : match.end()]
        if max(map(before.rfind, "“「")) <= max(map(before.rfind, "”」")):
            yield match.end()


def _is_inside_word(line: str, place: int) -> bool:
    return bool(_INSIDE_WORD.match(line, place - 1)) and not _LOST_SPACE.match(line, place)


def _continues(before: str, after: str, language: str) -> bool:
    if _ONLY_MARKS.fullmatch(after) or after[0] in ",;:)，":
        return True
    if after[0].islower() and before[-1] in "!?\"”')":
        return True
    if language == "de" and (_ORDINAL.search(before) or (before[-2:-1].isdigit() and _COUNTED.match(after))):
        return True
    return bool(_UNFINISHED.search(before)) and not _OPENER.match(after)
