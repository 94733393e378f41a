"""The sentences of a passage that can be quoted, each with what a reader needs to understand it."""

import re
from dataclasses import dataclass

from research.evidence.boilerplate import is_boilerplate
from research.evidence.passages import is_code, is_row
from research.evidence.sentences import spans
from research.evidence.sources import Passage

_LONGEST = 650
_LINE = re.compile(r"[^\n]+")
_BULLET = re.compile(r"(?:[-*•·▪>] |\d{1,2}[.)] )")
_ENDING = re.compile(r"[.!。！।؛][\"'”’»)）」*_]*(?:\s?\[[\w ,–-]{1,16}\]|:\s?\d+)*$")
_FOOTNOTE = re.compile(r"(?:\[[\w ]{1,16}\]\s*)+")
_LEAD_IN = r"^[\"“(]?(?:(?:In|On|At|By|From|Since|After|During|As|When|While|Although|En|Tras|Desde) [^,]{2,60},? )?"
# These stand for the last thing that was spoken of by name, however many sentences back.
_PRONOUN = re.compile(
    _LEAD_IN + r"(?i:he|she|they|his|her|their|its|it(?! (?:is|was) (?:\w+ ){1,2}(?:to|that)\b)"
    r"|er|sie|seine?[mnrs]?|ihre?[mnrs]?|él|ella|ellos|sus?|il|elle|ils|fue|es(?= una?\b))\b"
    r"|^(?:\w+ ){1,4}(?:er|sie)\b|^(?:[他她它]|其(?![他它中实次]))"
)
# These lean on the sentence just before.
_POINTER = re.compile(
    _LEAD_IN + r"(?i:this(?! (?:paper|report|study|article|page|guide|document|work)\b)|these|those|that|such"
    r"|both(?= (?:are|were|have|of)\b)|the (?:latter|former|other|same|two)|another|however|but|thus|therefore|instead"
    r"|otherwise|then|as a result|for example|for instance|diese?[mnrs]?|dabei|dadurch|daher|deshalb|danach|damit|dort"
    r"|est[aeo]s?|es[aeo]s?(?! una?\b)|sin embargo|por (?:tanto|ello|ejemplo)|pero|cela|cette|ces|cependant)\b"
    r"|^(?:这|此|该|其中|因此|但|然而|所以|例如|随后)"
)


@dataclass(frozen=True)
class Quote:
    passage: Passage
    # Where it begins in the source's text.
    start: int
    text: str
    # The earlier sentence without which this one would dangle.
    antecedent: "Quote | None" = None

    def with_context(self) -> list["Quote"]:
        return [*(self.antecedent.with_context() if self.antecedent else []), self]


def quotes(passage: Passage, language: str, before: Quote | None = None) -> list[Quote]:
    """Whole statements and table rows, in order. `before` is the sentence that ends the previous passage."""
    found = []
    for line in _LINE.finditer(passage.text):
        start = passage.start + line.start()
        if is_code(line[0]):
            before = None
        elif is_row(line[0]):
            if ": " in line[0]:
                found.append(Quote(passage, start, line[0]))
            before = None
        else:
            bullet = _BULLET.match(line[0])
            skip = bullet.end() if bullet else 0
            for first, last in spans(line[0][skip:], language):
                note = _FOOTNOTE.match(line[0], skip + first)
                first = note.end() if note else skip + first
                before = _quote(passage, start + first, line[0][first : skip + last], before, listed=bool(bullet))
                if before:
                    found.append(before)
    return found


def _quote(passage: Passage, start: int, text: str, before: Quote | None, *, listed: bool) -> Quote | None:
    if not _is_statement(text, listed=listed):
        return None
    if _POINTER.match(text):
        return Quote(passage, start, text, before) if before and len(before.with_context()) < 3 else None
    if _PRONOUN.match(text):
        if before and before.antecedent and _PRONOUN.match(before.text):
            before = before.antecedent
        return Quote(passage, start, text, before) if before and len(before.with_context()) < 3 else None
    return Quote(passage, start, text)


def _is_statement(text: str, *, listed: bool) -> bool:
    size = len(text.encode())
    if size < 20 or len(text) > _LONGEST or is_boilerplate(text):
        return False
    first_word = text.split(maxsplit=1)[0]
    if (first_word.isalpha() and first_word.islower() and first_word.isascii()) or text[0] in ",;:)]，、":
        return False
    if 2 * sum(map(str.isalpha, text)) < len(text) - text.count(" "):
        return False
    # List items often go without a full stop, and Thai always does.
    unmarked = (listed and size > 40 and text[-1] not in ":?") or "\u0e00" <= text[-1] <= "\u0e7f"
    return unmarked or bool(_ENDING.search(text[-60:]))
