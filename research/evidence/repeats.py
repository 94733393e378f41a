"""Whether one text only says again what another says. One word can reverse a sentence, so in doubt it does not."""

from functools import lru_cache
from itertools import filterfalse

from research.text.assertions import DENIAL, NEGATION, QUALIFIER, tokens

_ARTICLES = frozenset(["a", "an", "the"])


def repeats(new: str, old: str) -> bool:
    """The same words in the same order, though an opening phrase may move to the end and `old` may go on."""
    mine, theirs = wording(new), wording(old)
    if len(mine) == len(theirs) and mine.count(" ") > 3:
        return mine in theirs + theirs[1:]
    before, found, after = theirs.partition(mine)
    rest = f"{before} {after}"
    return bool(found) and not any(pattern.search(rest) for pattern in (NEGATION, QUALIFIER, DENIAL))


def is_variant(one: str, other: str) -> bool:
    """Whether two sentences are much the same, as those made from one template are."""
    mine, theirs = set(wording(one).split()), set(wording(other).split())
    shorter, longer = sorted([len(mine), len(theirs)])
    return len(mine & theirs) >= max(0.6 * shorter, 0.3 * longer, 2)


@lru_cache(maxsize=1024)
def wording(text: str) -> str:
    """Its words and signs, each between spaces. Only an opening capital is dropped, since mW is not MW."""
    words = [word.lower() if word[1:].islower() or word == "A" else word for word in tokens(text)]
    return " ".join(["", *filterfalse(_ARTICLES.__contains__, words), ""])
