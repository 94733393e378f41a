"""Of a million table rows, those worth ranking. Looking for a word costs a fraction of finding all a text's terms."""

import math
import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain, compress, filterfalse, groupby, islice, pairwise
from operator import attrgetter

from research.evidence.passages import is_row
from research.evidence.sources import Passage
from research.reading.types import JOINT
from research.text.quantities.dates import month_name
from research.text.words import fold, fold_long, terms

# In passages: with more rows than the first, so many as the second are kept for each query.
MANY, KEPT = 10_000, 500
# Most words are in none of so many passages, which one look tells.
BLOCK = 100
# The key of a block's rows among those of its words, and how many words are remembered.
ROWS, MOST_KNOWN = " rows", 80

Test = Callable[[str], object]


def narrowed(passages: Sequence[Passage], queries: Sequence[str], language: str) -> Sequence[Passage]:
    """In order. All prose stays, and the beginning of each source."""
    if len(passages) <= MANY:
        return passages
    blocks = list(blocks_of(passages, language))
    rows = [block.first + place for block in blocks for place in block.rows()]
    if len(rows) <= MANY:
        return passages
    wanted = [dict(tests_for(query, language)) for query in queries]
    tests = {key: test for own in wanted for key, test in own.items()}
    holders = {key: array("I") for key in tests}
    for block in blocks:
        for key, places in block.holders(tests):
            holders[key].extend(map(block.first.__add__, places))
    is_kept = [True] * len(passages)
    for place in rows:
        is_kept[place] = False
    for own in wanted:
        scores: dict[int, float] = {}
        # What every row has, such as a column's head, tells none from another.
        for found in (holders[key] for key in own if 0 < len(holders[key]) < len(rows)):
            rarity = math.log(1 + len(rows) / len(found))
            for place in found:
                scores[place] = scores.get(place, 0) + rarity
        best = nlargest(KEPT, sorted(scores), key=scores.__getitem__)
        for place in islice(chain(best, filterfalse(scores.__contains__, rows)), KEPT):
            is_kept[place] = True
    return list(compress(passages, is_kept))


class Block:
    """Some passages in a row. A run's searches share most of their words, so each is looked for once."""

    def __init__(self, passages: Sequence[Passage], first: int, language: str) -> None:
        self.passages, self.first = passages, first
        self.known = known_of(hash((language, *map(attrgetter("within", "start", "end"), passages))))

    def rows(self) -> bytes:
        """Their places in the block."""
        if ROWS not in self.known:
            self.known[ROWS] = bytes(place for place, one in enumerate(self.passages) if one.start and is_row(one.text))
        return self.known[ROWS]

    def holders(self, tests: Mapping[str, Test]) -> list[tuple[str, bytes]]:
        """By key, the places of the rows that pass its test."""
        found = {key: self.known[key] for key in tests if key in self.known}
        if len(found) < len(tests):
            rows = self.rows()
            joined = fold_long(JOINT.join([self.passages[place].text for place in rows]))
            passed = {key for key in tests if key not in found and tests[key](joined)}
            texts = joined.split(JOINT) if passed else []
            found = {
                key: bytes(compress(rows, map(tests[key], texts))) if key in passed else b"" for key in tests
            } | found
            self.known.update(found if len(self.known) < MOST_KNOWN else {})
        return list(found.items())


def blocks_of(passages: Sequence[Passage], language: str) -> Iterator[Block]:
    """A source's are the same, whatever is searched with it."""
    first = 0
    for _, own in groupby(passages, key=attrgetter("source")):
        while some := list(islice(own, BLOCK)):
            yield Block(some, first, language)
            first += len(some)


@lru_cache(maxsize=4096)
def known_of(digest: int) -> dict[str, bytes]:
    """What was found in a block. Its digest stands for it, so that its text is not kept alive."""
    return {}


def tests_for(query: str, language: str) -> Iterator[tuple[str, Test]]:
    """Each finds a term as folded text may spell it."""
    asked = terms(query, language)
    months = {term: number for number in range(1, 13) for term in terms(month_name(number, language), language)}
    for term in asked:
        if term[0].isdigit() and term.replace(".", "").isdigit():
            yield term, number_test(term)
        elif term in months:
            yield term, any_of(term, f"-{months[term]:02}-", f".{months[term]:02}.")
        else:
            # A stem may end in a letter that the word lacks: "citi" of "city".
            yield term, any_of(term[:-1] if len(term) > 3 and term.endswith("i") else term)
    for pair in pairwise(asked):
        for day, month in (pair, pair[::-1]):
            if day.isdecimal() and month in months:
                first, second = f"{months[month]:02}", day.zfill(2)
                yield f"{day} {month}", any_of(f"-{first}-{second}", f"{second}.{first}.")
    for word in query.split():
        if re.search(r"\d", word) and (written := fold(word).strip("\"'()?!.,:;")) not in asked:
            yield written, any_of(written)


def any_of(*spellings: str) -> Test:
    first, *others = spellings
    return (lambda text: any(one in text for one in spellings)) if others else (lambda text: first in text)


def number_test(number: str) -> Test:
    """With or without thousands separators, and not as a part of a longer number."""
    whole, point, decimals = number.partition(".")
    grouped = "[,.']?".join(re.findall(r"\d{1,3}(?=(?:\d{3})*$)", whole))
    pattern = re.compile(rf"(?<!\d){grouped}{'[.,]' * bool(point)}{decimals}(?!\d)")
    end = whole[-3:]
    return lambda text: end in text and pattern.search(text)
