"""Cuts a source's text into passages."""

import re
from collections.abc import Iterator
from itertools import pairwise

from research.evidence.sources import Passage, Source
from research.reading.types import Content, Place
from research.text.sentences import spans
from research.text.words import UNSPACED_RUN

# Between a source's title and the heading in a passage's title.
TITLE_JOINT = " › "
LONGEST = 700
# A Chinese character says about as much as two or three letters.
LONGEST_UNSPACED = 320
LONGEST_ROW = 4000
_LONGEST_HEADING = 200
_MOST_HEADINGS = 3
_LONG_TABLE = 1_000_000
_LINE = re.compile(r"^[^\n]*\S", re.MULTILINE)


def cut(source: Source, language: str) -> list[Passage]:
    """The text in order, without its headings, which go into the titles. None crosses a heading, page or place."""
    content, key, in_file = source.content, source.key, source.kind == "file"
    text, is_paged = content.text, bool(content.page_starts)
    longest = LONGEST_UNSPACED if _is_unspaced(text) else LONGEST
    return [
        Passage(key, start, end, text, title, content.page_at(start) if is_paged else None, in_file, 0)
        for title, lines in _sections(source, longest)
        for start, end in _packed(list(_pieces(text, lines, language, longest)), longest)
    ]


def is_row(line: str) -> bool:
    return " | " in line


def is_code(line: str) -> bool:
    return line.startswith("    ")


def _is_unspaced(text: str) -> bool:
    sample = text[:: len(text) // 200 + 1]
    return 4 * sum(map(len, UNSPACED_RUN.findall(sample))) > len(sample)


def _sections(source: Source, longest: int) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Each run of lines that share a page and a heading, with its title."""
    text = source.content.text
    headings: list[tuple[int, int]] = []
    used = False
    pages, parts = _breaks(source.content)
    for page_start, page_end in pairwise(sorted(pages | parts)):
        if page_start in parts:
            headings = []
        lines: list[tuple[int, int]] = []
        for start, end in _lines(text, page_start, page_end, longest):
            is_heading = text.startswith("# ", start, end)
            if is_heading and end - start <= _LONGEST_HEADING and not {end, end + 1} & parts:
                if lines:
                    yield _title(source, headings), lines
                # Headings in a row belong together: "Pro plan", then "$20 a month".
                headings = [*([] if used else headings), (start + 2, end)]
                surplus, headings = headings[:-_MOST_HEADINGS], headings[-_MOST_HEADINGS:]
                # A longer row of them is text in large type, and nothing of a file may go unread.
                if surplus and source.kind == "file":
                    yield source.title, surplus
                lines, used = [], False
            else:
                lines.append((start + 2 * is_heading, end))
                used = True
        if lines:
            yield _title(source, headings), lines


def _lines(text: str, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """In a long table, as many rows as a passage holds count as one line, which saves going through each."""
    while (
        end - start > _LONG_TABLE and text[start - 1 : start] in ("", "\n") and (line := _LINE.search(text, start, end))
    ):
        start, stop = line.span()
        if is_row(line[0]) and (last := text.rfind("\n", stop, start + longest + 1)) > 0:
            rows = text[start:last].rstrip()
            stop = stop if "#" in rows and "# " in rows else start + len(rows)
        yield start, stop
        start = stop + text.startswith("\n", stop)
    yield from ((start + line.start(), start + line.end()) for line in _LINE.finditer(text[start:end]))


def _breaks(content: Content) -> tuple[set[int], set[int]]:
    """Where pages begin; and where a slide, sheet or member does, to which no heading carries over."""
    pages, parts = set(content.page_starts), {0, len(content.text)}
    for before, place in pairwise([Place(start=0), *content.places]):
        moves_on = (before.slide, before.sheet) != (place.slide, place.sheet)
        if before.member != place.member or (moves_on and (before.slide or before.sheet)):
            parts.add(place.start)
        elif moves_on or before.page != place.page:
            pages.add(place.start)
    return pages, parts


def _title(source: Source, places: list[tuple[int, int]]) -> str:
    headings = (source.content.text[start:end].strip() for start, end in places)
    new = [heading for heading in headings if not source.title.casefold().startswith(heading.casefold())]
    return TITLE_JOINT.join([source.title, *new])


def _pieces(text: str, lines: list[tuple[int, int]], language: str, longest: int) -> Iterator[tuple[int, int]]:
    """Whole lines where they fit, else sentences, else whatever lies between spaces."""
    for start, end in lines:
        if end - start <= longest or (end - start <= LONGEST_ROW and is_row(text[start:end])):
            yield start, end
            continue
        for first, last in spans(text[start:end], language):
            first, last = start + first, start + last
            while last - first > 2 * longest:
                space = text.rfind(" ", first + longest // 2, first + longest)
                yield first, space if space > 0 else first + longest
                first = space + 1 if space > 0 else first + longest
            yield first, last


def _packed(pieces: list[tuple[int, int]], longest: int) -> list[tuple[int, int]]:
    packed = pieces[:1]
    for start, end in pieces[1:]:
        first, last = packed[-1]
        # A scrap says little alone, so a passage may run over a bit to take one in.
        scrap = last - first < longest // 5 or (end == pieces[-1][1] and end - start < longest // 5)
        if end - first <= longest * (1.2 if scrap else 1):
            packed[-1] = first, end
        else:
            packed.append((start, end))
    return packed
