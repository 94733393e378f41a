"""Finding files by their words: for a person who is typing, and for a question."""

import re
from dataclasses import dataclass

from django.db.models import QuerySet

from research.library.index.full_text import OPEN, Word, best_parts, token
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
        *finished, last = self.typed
        words = [word for stretch in finished for word in words_of(stretch, languages)]
        for ending in endings(last, languages):
            self.found = self.found or best_parts(files, [*words, *ending][:MOST_WORDS], every=True)

    def count(self) -> int:
        return len(self.found)

    def __getitem__(self, places: slice) -> list[Hit]:
        ids = list(self.found.values())[places]
        parts = Part.objects.select_related("document__entry").defer("terms", "document__data").in_bulk(ids)
        return [Hit(part.document, part.page, excerpt(part, self.typed)) for part in map(parts.get, ids) if part]


def files_about(files: QuerySet[Document], question: str) -> list[int]:
    """Those with any of its words, best first."""
    languages = languages_of(files)
    words = dict.fromkeys(word for stretch in question.split() for word in words_of(stretch, languages))
    return list(best_parts(files, list(words)[: 2 * MOST_WORDS], every=False))


def languages_of(files: QuerySet[Document]) -> list[str]:
    return sorted(Entry.objects.filter(document__in=files).values_list("language", flat=True).distinct())


def words_of(stretch: str, languages: list[str]) -> list[Word]:
    """Each file is stemmed in its own language, so a word is looked for in all of theirs. A small word gives none."""
    spellings = [terms(stretch, language) for language in languages]
    return [tuple(sorted(set(map(token, forms)))) for forms in zip(*spellings, strict=False)]


def endings(last: str, languages: list[str]) -> list[list[Word]]:
    """What the last word may stand for, to be tried in turn."""
    words, bare = words_of(last, languages), fold(last)
    if words:
        begun = [*words[:-1], tuple(one + OPEN for one in words[-1])]
    else:
        # "the" may be the start of "theory", and "die" is a small word only in German.
        forms = {bare, *(term for language in languages for term in terms(last, language))}
        begun = [tuple(token(form) + OPEN for form in sorted(forms))]
    stems = tuple(token(bare[:length]) for length in range(max(SHORTEST_STEM, len(bare) - 5), len(bare)))
    if not words:
        return [[], begun]
    return [begun, [stems]] if stems and bare.isalpha() and len(words) == 1 else [begun]


def excerpt(part: Part, typed: list[str]) -> list[tuple[str, bool]]:
    """The stretch that has the most of the words."""
    text, language = one_line(part.text), part.document.entry.language
    wanted = {term for stretch in typed for term in terms(stretch, language)}
    begun = tuple(terms(typed[-1], language)[-1:])
    marks: dict[tuple[int, int], str] = {}
    for piece in PIECE.finditer(text):
        # Unspaced scripts are indexed in pairs of letters.
        for end in (piece.end(), piece.end() + 1) if len(piece[0]) == 1 else (piece.end(),):
            found = terms(text[piece.start() : end], language)
            if len(found) == 1 and (found[0] in wanted or found[0].startswith(begun)):
                marks[piece.start(), end] = found[0]
                break
    nearby = {
        start: {term for (at, _), term in marks.items() if 0 <= at - start < EXCERPT - LEAD} for start, _ in marks
    }
    first = max(0, max(nearby, key=lambda start: len(nearby[start]), default=0) - LEAD)
    first = first and (text.find(" ", first, first + LEAD // 2) + 1 or first)
    last, at = first + EXCERPT, first
    pieces = [("…", False)] if first else []
    for start, end in marks:
        if first <= start < last:
            pieces += [(text[at:start], False), (text[max(at, start) : end], True)]
            at = end
    pieces.append((text[at:last] + "…" * (len(text) > last), False))
    return [piece for piece in pieces if piece[0]]
