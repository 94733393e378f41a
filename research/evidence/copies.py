"""Finds pages that are copies of one text, such as mirrors and syndicated articles."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import chain
from string import punctuation, whitespace

from research.evidence.repeats import is_variant, repeats
from research.evidence.sources import Source
from research.text.words import UNSPACED

# The share of a text that must be in another one for it to be a copy.
_SHARED = 0.8
_FEWEST_MARKS = 5
# A longer text is not compared, since its marks would take many times its own memory.
_LONGEST = 2_000_000
# The five words or so after certain letters stand for the rest. Where they are depends on the words, so copies agree.
# It works on UTF-8, since a step for each word would cost more than all the ranking.
_MARK = re.compile(rb"[ae05\x80\x88\x90\x98\xa0\xa8](?:(?<=[\x80-\xff])| )(?=(.{26}))")
_SPACED = bytes.maketrans((punctuation + whitespace).encode(), b" " * len(punctuation + whitespace))
_TYPOGRAPHY = re.compile("[\u00a0«»\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f]")
_MOST_HOLDERS = 20
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_SENTENCE = re.compile(r"[^.!?。！？\n]+")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_DATELINE = re.compile(
    r"(?i)^(?:published|updated|posted|copyright|©|by )|^\W*(?:\w+\W+){0,2}20\d\d\W*(?:\d\d\W*){0,4}$"
)


def find_copies(sources: Sequence[Source]) -> dict[str, str]:
    """The key of each copy, with that of the source to keep: a file before a page, then the older, then the first.

    A file is never a copy. The user gave it for a reason, and its name alone may make it another case.
    """
    readable = [
        source for source in sources if source.kind != "calculation" and 0 < len(source.content.text) <= _LONGEST
    ]
    if len(readable) < 2 or all(source.private for source in readable):
        return {}
    readable.sort(key=lambda source: (not source.private, source.content.published or date.max))
    prints = [_fingerprint(source.content.text) for source in readable]
    holders: dict[bytes, tuple[int, ...]] = {}
    copies: dict[int, int] = {}
    for place, marks in enumerate(prints):
        known = holders.keys() & marks
        shared = Counter(chain.from_iterable(map(holders.__getitem__, known)))
        rivals = shared.keys() - copies.keys() if not readable[place].private else ()
        for other in sorted(rivals, key=lambda other: (-shared[other], other))[:3]:
            if shared[other] >= _SHARED * len(marks) and _adds_nothing(readable[place], readable[other]):
                copies[place] = other
                break
            # An excerpt that came first gives way to the whole.
            excerpt = shared[other] >= _SHARED * len(prints[other]) and shared[other] < _SHARED * len(marks)
            if excerpt and not readable[other].private and _adds_nothing(readable[other], readable[place]):
                copies = {copy: place if kept == other else kept for copy, kept in copies.items()} | {other: place}
        if place not in copies:
            # New marks share one tuple: a list for each would keep the garbage collector busy.
            holders.update(dict.fromkeys(marks - known, (place,)))
            holders.update({mark: (*holders[mark], place) for mark in known if len(holders[mark]) < _MOST_HOLDERS})
    return {readable[copy].key: readable[kept].key for copy, kept in copies.items()}


def find_same_papers(sources: Sequence[Source]) -> dict[str, str]:
    """As `find_copies`, for a paper that two indexes gave: a full text is kept before an abstract, then the first.

    A publisher's supplement bears the paper's DOI too, so two full texts must also have much of their text in common.
    """
    papers = [(source, paper) for source in sources if (paper := source.content.paper) and paper.doi]
    kept: dict[str, Source] = {}
    copies = {}
    for source, paper in sorted(papers, key=lambda pair: pair[1].abstract_only):
        first = kept.setdefault(paper.doi.lower(), source)
        if first is not source and not source.private and (paper.abstract_only or _overlaps(source, first)):
            copies[source.key] = first.key
    return copies


def _overlaps(one: Source, other: Source) -> bool:
    """A PDF has references and running heads that the same paper's HTML may lack."""
    mine, theirs = (_fingerprint(source.content.text[:_LONGEST]) for source in (one, other))
    return 2 * len(mine & theirs) >= max(len(mine), len(theirs))


def _fingerprint(text: str) -> set[bytes]:
    plain = text if text.isascii() else _TYPOGRAPHY.sub(" ", text)
    words = plain.casefold().encode(errors="replace").translate(_SPACED).strip()
    while b"  " in words:
        words = words.replace(b"  ", b" ")
    marks = _MARK.findall(words)
    # A few marks prove nothing, so a very short text has to match as a whole.
    return set(marks) if len(marks) >= _FEWEST_MARKS else {words}


def _adds_nothing(copy: Source, original: Source) -> bool:
    return _has_same_subject(copy, original) and _has_no_new_figures(copy, original) and not _rewords(copy, original)


def _rewords(copy: Source, original: Source) -> bool:
    """Whether it changes a sentence, if only by "not". A mirror adds and drops sentences, and leaves the rest alone."""
    mine, theirs = (dict.fromkeys(map(str.strip, _SENTENCE.findall(one.content.text))) for one in (copy, original))
    # A changed sentence still begins or ends as it did.
    by_edge = {edge: text for text in theirs if text not in mine for edge in _edges(text)}
    pairs = ((text, by_edge[edge]) for text in mine if text not in theirs for edge in _edges(text) if edge in by_edge)
    return any(is_variant(new, old) and not (repeats(new, old) or repeats(old, new)) for new, old in pairs)


def _edges(sentence: str) -> list[str]:
    return [sentence[:8], sentence[-8:]] if len(sentence) > 8 and not _DATELINE.search(sentence) else []


def _has_same_subject(copy: Source, original: Source) -> bool:
    """Pages from one template differ in little but their subject, which the title and the opening name."""
    title, opening = (set(_WORD.findall(text.casefold())) for text in (copy.title, copy.content.text[:200]))
    return title & opening <= set(_WORD.findall(f"{original.title} {original.content.text}".casefold()))


def _has_no_new_figures(copy: Source, original: Source) -> bool:
    """Last year's price list is nearly this year's, and is not a copy of it. A mirror's own dateline is let pass."""
    lines = copy.content.text.split("\n")
    body = [line for line in lines if not (len(line) < 100 and _DATELINE.search(line))]
    return set(_FIGURE.findall(original.content.text)).issuperset(_FIGURE.findall("\n".join(body)))
