"""Spells a question's compounds as its sources do: "back up" or "backup", "healthcare" or "health care"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from research.evidence.sources import Passage
from research.text.words import terms

_WORD = re.compile(r"\b[^\W\d_]{1,30}\b")
_SPACED_CODE = re.compile(r"\b([A-Z]{1,5})[ -](\d{2,8}) ([A-Z]\d?)\b")
_SHORTEST_HALF = 3
# In words. Each costs a few passes over the sources, and a long question has enough other words to go by.
_LONGEST_QUESTION = 16


def respelt(question: str, passages: Sequence[Passage], language: str) -> str:
    """Only where the sources use the other spelling more. Names are left alone."""
    if len(_WORD.findall(question)) > _LONGEST_QUESTION:
        return question
    text = "\n".join(dict.fromkeys(part for one in passages for part in (one.title, one.text))).lower()
    question = _SPACED_CODE.sub(
        lambda code: "-".join(code.groups()) if f"{code[1]}-{code[2]}-".lower() in text else code[0], question
    )
    words = list(_WORD.finditer(question))

    def uses(*parts: str) -> int:
        """As a word of its own, with a short ending at most."""
        if parts[0] not in text:
            return 0
        found = re.finditer("[ -]".join(parts) + r"\w{0,2}\b", text)
        return sum(not text[match.start() - 1 : match.start()].isalpha() for match in found)

    for first, second in pairwise(words):
        one, other, written = first[0], second[0], question[first.start() : second.end()]
        is_pair = written.islower() and written in (f"{one} {other}", f"{one}-{other}")
        is_telling = len(one) >= _SHORTEST_HALF and len(other) > 1 and terms(one, language)
        if is_pair and is_telling and uses(one + other) > uses(one, other):
            return question[: first.start()] + one + other + question[second.end() :]
    for match in words:
        if (word := match[0]).islower() and word not in text:
            for at in range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1):
                halves = f"{word[:at]} {word[at:]}"
                if len(terms(halves, language)) == 2 and uses(word[:at], word[at:]):
                    return question[: match.start()] + halves + question[match.end() :]
    return question
