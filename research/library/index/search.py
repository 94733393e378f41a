"""Finding files by their words: for a person who is typing, and for a question."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, QuerySet

from research.library.index.full_text import OPEN, Word, best_parts, having, token
from research.models import Document, Entry, Part
from research.reading.text import one_line
from research.text.words import UNSPACED, fold, terms

MOST_WORDS = 24
# A stem is this long at least, for a word that has been typed only a little past it.
SHORTEST_STEM = 4
EXCERPT, LEAD = 240, 60
PIECE = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


@dataclass(frozen=True)
class Hit:
    file: Document
    page: int | None
    # Pieces of text, each with whether it matches.
    excerpt: list[tuple[str, bool]]

    @property
    def folder(self) -> str:
        return self.file.name.rpartition("/")[0]

    @property
    def own_name(self) -> str:
        return self.file.name.rpartition("/")[2]


class Search:
    """The files that have all the words, best first. The last word may be unfinished. It can be counted and sliced."""

    def __init__(self, files: QuerySet[Document], typed: str) -> None:
        self.files, self.typed = files, one_line(typed).split()[:MOST_WORDS]
        self.found: dict[int, int] = {}
        if not (self.typed and (languages := languages_of(files))):
            return
        for words in readings_of(self.typed, languages):
            words = words[:MOST_WORDS]
            if found := best_parts(having(files, words) if len(words) > 1 else files, words):
                self.found = found
                break

    def count(self) -> int:
        return len(self.found)

    def __getitem__(self, places: slice) -> list[Hit]:
        ids = list(self.found.values())[places]
        parts = Part.objects.select_related("document__entry").defer("terms", "document__data").in_bulk(ids)
        return [Hit(part.document, part.page, excerpt(part, self.typed)) for part in map(parts.get, ids) if part]


def files_about(files: QuerySet[Document], question: str, language: str) -> list[int]:
    """Those with any of its words, best first."""
    languages = list(dict.fromkeys([language, *languages_of(files)]))
    words = dict.fromkeys(word for stretch in question.split() for word in words_of(stretch, languages))
    return list(best_parts(files, list(words)[: 2 * MOST_WORDS]))


def languages_of(files: QuerySet[Document]) -> list[str]:
    """The commonest first."""
    counted = Entry.objects.filter(document__in=files).values("language").annotate(files=Count("pk"))
    return [row["language"] for row in counted.order_by("-files", "language")]


def words_of(stretch: str, languages: list[str]) -> list[Word]:
    """Each file is stemmed in its own language, so a word is spelt for all. The first decides which are small words."""
    spellings = [terms(stretch, language) for language in languages]
    alike = [forms for forms in spellings if len(forms) == len(spellings[0])]
    return [tuple(sorted(set(map(token, forms)))) for forms in zip(*alike, strict=True)]


def readings_of(typed: list[str], languages: list[str]) -> Iterator[list[Word]]:
    """What the typed words may stand for, to be tried in turn."""
    *finished, last = typed
    words = [word for stretch in finished for word in words_of(stretch, languages)]
    ending, bare = words_of(last, languages), fold(last)
    if ending:
        yield [*words, *ending[:-1], tuple(one + OPEN for one in ending[-1])]
    else:
        yield words
        # "the" may be the start of "theory".
        yield [*words, (token(bare) + OPEN,)]
    # "war" is a small word in German, so German files are indexed without it.
    large = [stretch for stretch in typed if all(terms(stretch, language) for language in languages)]
    if large and any(terms(stretch, languages[0]) for stretch in typed if stretch not in large):
        yield from readings_of(large, languages)
    elif bare.isalpha() and len(ending) == 1 and len(bare) > SHORTEST_STEM:
        # "terminati" is no word yet, and already longer than its stem.
        yield [*words, tuple(token(bare[:length]) for length in range(max(SHORTEST_STEM, len(bare) - 5), len(bare)))]


def excerpt(part: Part, typed: list[str]) -> list[tuple[str, bool]]:
    """The stretch that has the most of the words."""
    text, language = one_line(part.text), part.document.entry.language
    wanted = {term for stretch in typed for term in terms(stretch, language)}
    begun = tuple(terms(typed[-1], language)[-1:])
    marks: dict[tuple[int, int], str] = {}
    for piece in PIECE.finditer(text):
        # Unspaced scripts are indexed in pairs of letters.
        for end in (piece.end(), piece.end() + 1) if len(piece[0]) == 1 else (piece.end(),):
            term = term_of(text[piece.start() : end], language)
            if term and (term in wanted or term.startswith(begun)):
                marks[piece.start(), end] = term
                break
    starts, found = [start for start, _ in marks], list(marks.values())
    variety = {at: len(set(found[place : bisect(starts, at + EXCERPT - LEAD)])) for place, at in enumerate(starts)}
    first = max(0, max(variety, key=variety.__getitem__, default=0) - LEAD)
    first = first and (text.find(" ", first, first + LEAD // 2) + 1 or first)
    last, at = first + EXCERPT, first
    pieces = [("…", False)] if first else []
    for start, end in marks:
        if first <= start < last:
            pieces += [(text[at:start], False), (text[max(at, start) : end], True)]
            at = end
    pieces.append((text[at:last] + "…" * (len(text) > last), False))
    return [piece for piece in pieces if piece[0]]


@lru_cache(maxsize=20_000)
def term_of(word: str, language: str) -> str:
    found = terms(word, language)
    return found[0] if len(found) == 1 else ""
