"""The sentences of a file, each with the words that could reverse it: its list's opening, and its exceptions."""

import re
from bisect import bisect
from collections.abc import Sequence

from research.brief.quotes import Quote
from research.evidence.passages import is_row
from research.evidence.sources import Passage
from research.text.sentences import spans

_LINE = re.compile(r"[^\n]+")
_MARK = r"(?:[-*•·▪]|\(?(?:\d{1,2}(?:\.\d+)*|[a-zA-Z]|[ivx]{1,4})[.)]|\d+(?:\.\d+)+)\s"
_ITEM = re.compile(rf"{_MARK}|[a-z]")
_EXCEPTION = re.compile(
    rf"(?:{_MARK})?(?:however|but|except|unless|provided|notwithstanding|nevertheless|save|by way of exception"
    r"|(?:an|the(?: only)?|one) exception|(?:this|that|these|such|it|the (?:above|foregoing))\b[^.]{0,60}?"
    r"\b(?:(?:not|n['’]t|only) (?:apply|applies|cover|include|extend|prevent|restrict|limit)"
    r"|appl(?:y|ies) only|excludes?)"
    r"|nothing in (?:this|the (?:above|foregoing))|ausgenommen|dies gilt nicht|jedoch|allerdings|sin embargo"
    r"|no obstante|salvo|excepto|toutefois|cependant|sauf)\b|[^.]{0,40}, however,|但|然而|除非|ただし",
    re.IGNORECASE,
)
# How far a list may reach, in passages.
_REACH = 4


def sentences_of(passage: Passage, language: str) -> list[Passage]:
    """Its sentences and rows, each as a passage of its own."""
    found = []
    for line in _LINE.finditer(passage.text):
        start, begun = passage.start + line.start(), None
        for first, last in [(0, len(line[0]))] if is_row(line[0]) else spans(line[0], language):
            begun = first if begun is None else begun
            # A clause's number is no sentence.
            if sum(map(str.isalpha, line[0][begun:last])) > 3:
                found.append(passage.part(start + begun, start + last))
                begun = None
    return found


class Clauses:
    def __init__(self, passages: Sequence[Passage], language: str) -> None:
        self.language = language
        self.files: dict[str, list[Passage]] = {}
        for passage in passages:
            self.files.setdefault(passage.source, []).append(passage)

    def whole(self, sentence: Passage) -> list[Passage]:
        """In order. An exception comes with its rule."""
        if is_row(sentence.text):
            return [sentence]
        before, after = self._neighbours(sentence)
        rule = [before.pop()] if before and _EXCEPTION.match(sentence.text) else []
        return [*_opening([*rule, sentence][0], before), *rule, sentence, *_exceptions(sentence, after)]

    def around(self, quote: Quote) -> list[Quote]:
        """The other parts of a quote's clause."""
        passage = quote.passage
        own = [one for one in sentences_of(passage, self.language) if one.start <= quote.start < one.end]
        return [
            Quote(passage if passage.start <= part.start < passage.end else part, part.start, part.text, quote)
            for sentence in own
            for part in self.whole(sentence)
            if part != sentence
        ]

    def _neighbours(self, sentence: Passage) -> tuple[list[Passage], list[Passage]]:
        """The sentences before and after it, in its section."""
        passages = self.files[sentence.source]
        place = bisect(passages, sentence.start, key=lambda passage: passage.start)
        section = passages[max(place - _REACH - 1, 0) : place + _REACH]
        near = [part for one in section if one.title == sentence.title for part in sentences_of(one, self.language)]
        return [one for one in near if one.end <= sentence.start], [one for one in near if one.start >= sentence.end]


def _opening(item: Passage, before: list[Passage]) -> list[Passage]:
    """An item like "copy it" says the opposite without its "The recipient shall not:"."""
    for earlier in reversed(before if _ITEM.match(item.text) else []):
        if earlier.text.endswith((":", "：")):
            return [earlier]
        if not _ITEM.match(earlier.text):
            break
    return []


def _exceptions(sentence: Passage, after: list[Passage]) -> list[Passage]:
    """Those that follow it at once. Where it or they open a list, with the list."""
    found, is_listing = [], sentence.text.endswith(":")
    for later in after:
        if not (_EXCEPTION.match(later.text) or (is_listing and _ITEM.match(later.text))):
            break
        is_listing = later.text.endswith(":") or (is_listing and not later.text.endswith("."))
        found.append(later)
    return found
