"""Finds the names in a text: of people, places, works and products."""

import re

from research.text.stopwords import REQUEST_VERBS
from research.text.words import UNSPACED, UNSPACED_RUN, terms

_WORD = re.compile(rf"(?:[A-Z]\.)+|[^\W{UNSPACED}]+(?:(?:[-'’&]|\.(?=[a-z\d]))[^\W{UNSPACED}]+)*(?:\+\+|#)?|\S")
_REQUESTS = frozenset(REQUEST_VERBS.split())
_INSIDE = frozenset(["of", "the", "de", "del", "la", "von", "van", "da", "di", "du", "al", "ap", "bin", "&"])
_BEFORE_GERMAN_NAME = frozenset(["in", "von", "nach", "aus", "bei", "und", "oder"])
_POSSESSIVE = re.compile(r"['’]s$")
_CALENDAR = re.compile(
    r"(?:(?:Jan|Febr)uary?|March|März|April|Ma[iy]|Ju[nl][eiy]|August|(?:Sept|Nov|De[cz])ember|O[ck]tober"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)(?: \d+)?"
)
# Scripts without capitals mark some names: titles by brackets, and foreign words by katakana.
_MARKED = re.compile(r"[《「]([^》」\n]{2,20})[》」]|([\u30a1-\u30fc]{3,})")


def names(text: str, language: str) -> list[str]:
    """Runs of capitalised words, in order and once each. A capital that only opens a sentence makes no name."""
    words = list(_WORD.finditer(text))
    german = language.startswith("de")
    found, at = [], 0
    while at < len(words):
        word, before = words[at][0], words[at - 1][0] if at else "."
        opens = before in ".?!:¿¡" and not UNSPACED_RUN.match(text[words[at].end() : words[at].end() + 2].lstrip())
        if not _is_capitalised(word) or (opens and _is_plain(word, language)):
            at += 1
            continue
        end = _end_of_run(words, at, frozenset() if german else _INSIDE)
        name = _POSSESSIVE.sub("", text[words[at].start() : words[end - 1].end()])
        # German gives every noun a capital.
        expected = opens or (german and before not in _BEFORE_GERMAN_NAME)
        if end - at > 1 or not (expected and name.istitle()):
            found.append(name)
        at = end
    found += [marked[1] or marked[2] for marked in _MARKED.finditer(text)]
    return [
        name for name in dict.fromkeys(found) if name[1:] and terms(name, language) and not _CALENDAR.fullmatch(name)
    ]


def _is_plain(word: str, language: str) -> bool:
    return "." not in word and (word.lower() in _REQUESTS or not terms(word, language))


def _is_capitalised(word: str) -> bool:
    return word[0].isalpha() and word != word.lower() and word != "I"


def _end_of_run(words: list[re.Match[str]], start: int, inside: frozenset[str]) -> int:
    end = start + 1
    for at in range(start + 1, min(start + 10, len(words))):
        word = words[at][0]
        if "\n" in words[at].string[words[at - 1].end() : words[at].start()]:
            break
        if _is_capitalised(word) or (at == end and word.isdigit() and len(word) < 4):
            end = at + 1
        elif word not in inside or at - end > 1 or (word == "the" and at > end and end - start > 1):
            break
    return end
