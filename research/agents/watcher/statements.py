"""A source's text as statements that can be compared from one reading to the next."""

import re
from hashlib import blake2s
from typing import NamedTuple

from research.text.assertions import tokens
from research.text.quantities.dates import MONTHS
from research.text.sentences import spans

_DATE_WORDS = "|".join(
    [
        *map(re.escape, MONTHS),
        r"on|at|in|of|the|ago|an?|[ap]\.?m|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun|to|yester)(?:day)?",
        r"(?:second|min(?:ute)?|hour|day|week|month|year)s?|(?-i:[A-Z]{2,4})",
    ]
)
# How a line begins that is about the page and not its subject: a stamp, a counter, an advertisement.
_FURNITURE = re.compile(
    r"\W*(?:(?:(?:this )?(?:page|article|site|document) )?(?:was )?(?:last )?"
    r"(?:updated|modified|edited|reviewed|generated|posted|printed|retrieved|accessed)\b"
    rf"(?:\W+(?:{_DATE_WORDS}|\d\w*))+(?:\W+by\b.{{0,40}})?\W*$"
    r"|(?:advertisement|advert|ad|sponsored(?: \w+)?|promoted|promotion|partner content|trending(?: now)?|related"
    r"|most (?:read|popular)|read (?:more|next|also)|see also|anzeige|werbung|publicidad|publicité)\s*(?:[:|–—.-]\s|$)"
    r"|sponsored by\b|copyright (?:\(c\) )?\d{4}|[\d,.k]+ (?:views|comments|shares|likes|min(?:ute)? read)\W*$"
    r"|\d+ \w+ ago\W*$|(?:zuletzt )?aktualisiert\b|última actualización|mis à jour"
    r"|(?:广告|推广|赞助)(?:\W|$)|(?:最后)?(?:更新|修改|发布)(?:于|时间|日期|[:：])|(?:阅读|浏览)(?:量|次数))"
    r"|.*(?:©|all rights reserved|版权所有|\b(?:buy|shop|order|book|subscribe|sign up) (?:now|today)\b)",
    re.IGNORECASE,
)


class Statement(NamedTuple):
    """A sentence, a table's row or a heading."""

    start: int
    end: int
    text: str
    # Its words and signs, whatever the spacing, the punctuation and the style of quotation marks.
    words: tuple[str, ...]
    is_heading: bool

    @property
    def is_furniture(self) -> bool:
        return bool(_FURNITURE.match(self.text))

    @property
    def figures(self) -> list[str]:
        return figures_among(self.words)

    @property
    def shape(self) -> tuple[str, ...]:
        """What stays when only its figures or dates change."""
        return tuple("0" if word[0].isdigit() or word.lower() in MONTHS else word for word in self.words)


def statements_in(text: str, language: str) -> list[Statement]:
    found = []
    for start, end in spans(text, language):
        said = text[start:end].removeprefix("# ")
        if words := words_of(said):
            found.append(Statement(start, end, said, words, text.startswith("# ", start)))
    return found


def words_of(text: str) -> tuple[str, ...]:
    """Only an opening capital is dropped, since mW is not MW."""
    return tuple(word.lower() if word.istitle() else word for word in tokens(text))


def figures_among(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word[0].isdigit()]


def fingerprint(words: tuple[str, ...]) -> str:
    return blake2s(" ".join(words).encode(errors="replace"), digest_size=6).hexdigest()
