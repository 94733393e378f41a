"""Of a million table rows, those worth ranking. Looking for a word costs a fraction of finding all a text's terms."""

import math
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from itertools import compress, pairwise

from research.evidence.passages import is_row
from research.evidence.sources import Passage
from research.text.quantities.dates import month_name
from research.text.words import fold, terms

# In passages: with more rows than the first, so many as the second are kept for each query.
MANY, KEPT = 10_000, 500
# Most words are in none of so many passages, which one look tells.
BLOCK = 100


def narrowed(passages: Sequence[Passage], queries: Sequence[str], language: str) -> Sequence[Passage]:
    """In order. All prose stays, and the beginning of each source."""
    if len(passages) <= MANY:
        return passages
    rows = array("I", (place for place, one in enumerate(passages) if one.start and is_row(one.text)))
    if len(rows) <= MANY:
        return passages
    wanted = [dict(tests_for(query, language)) for query in queries]
    tests = {key: test for own in wanted for key, test in own.items()}
    holders = {key: array("I") for key in tests}
    for first in range(0, len(rows), BLOCK):
        texts = {place: fold(passages[place].text) for place in rows[first : first + BLOCK]}
        block = "\n".join(texts.values())
        for key, test in tests.items():
            if test(block):
                holders[key].extend(compress(texts, map(test, texts.values())))
    is_kept = [True] * len(passages)
    for place in rows:
        is_kept[place] = False
    for own in wanted:
        scores = array("d", [0]) * len(passages)
        for found in filter(None, map(holders.get, own)):
            rarity = math.log(1 + len(rows) / len(found))
            for place in found:
                scores[place] += rarity
        for place in nlargest(KEPT, rows, key=scores.__getitem__):
            is_kept[place] = True
    return list(compress(passages, is_kept))


def tests_for(query: str, language: str) -> Iterator[tuple[str, Callable[[str], object]]]:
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


def any_of(*spellings: str) -> Callable[[str], object]:
    first, *others = spellings
    return (lambda text: any(one in text for one in spellings)) if others else (lambda text: first in text)


def number_test(number: str) -> Callable[[str], object]:
    """With or without thousands separators, and not as a part of a longer number."""
    whole, point, decimals = number.partition(".")
    grouped = "[,.']?".join(re.findall(r"\d{1,3}(?=(?:\d{3})*$)", whole))
    pattern = re.compile(rf"(?<!\d){grouped}{'[.,]' * bool(point)}{decimals}(?!\d)")
    end = whole[-3:]
    return lambda text: end in text and pattern.search(text)
