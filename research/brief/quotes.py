"""The sentences of a passage that can be quoted, each with what a reader needs to understand it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from research.evidence.boilerplate import is_boilerplate
from research.evidence.passages import TITLE_JOINT, is_code, is_row
from research.evidence.sources import Passage
from research.text.sentences import spans

_LONGEST = 900
_LINE = re.compile(r"[^\n]+")
_BULLET = re.compile(r"(?:[-*•·▪>] |\d{1,2}[.)] )")
_ENDING = re.compile(r"[.!。！।؛][\"'”’»)）」*_]*(?:\s?\[[\w ,–-]{1,16}\]|:\s?\d+)*$")
_FOOTNOTE = re.compile(r"(?:\[[\w ]{1,16}\]\s*)+")
# A caption points to something that the reader of a quote cannot see, and a raised digit opens a footnote.
_ASIDE = re.compile(r"(?:Table|Figure|Fig\.|Tabelle|Abbildung|Tabla|Figura|[图表]) ?\d+[:.：]|[⁰¹²³⁴-⁹]")
_LEAD_IN = r"^[\"“(]?(?:(?:In|On|At|By|From|Since|After|During|As|When|While|Although|En|Tras|Desde) [^,]{2,60},? )?"
# These stand for the last thing that was spoken of by name, however many sentences back.
_PRONOUN = re.compile(
    _LEAD_IN + r"(?i:he|she|they|his|her|their|its|it(?! (?:is|was) (?:\w+ ){1,2}(?:to|that)\b)"
    r"|er|sie|seine?[mnrs]?|ihre?[mnrs]?|él|ella|ellos|sus?|il|elle|ils|fue|es(?= una?\b))\b"
    r"|^(?:\w+ ){1,4}(?:er|sie)\b|^(?:[他她它]|其(?![他它中实次]))"
)
# "The film was released": the title says which.
_DEFINITE = re.compile(
    r"The [a-z]+(?:['’]s| is| was| has| had| are| were| also| [a-z]+ed)\b|(?:Der|Die|Das) \w+ (?:ist|war|wurde|hat)\b"
    r"|(?:El|La) [a-zà-ÿ]+ (?:es|fue|tiene|se)\b"
)
# These lean on the sentence just before.
_POINTER = re.compile(
    _LEAD_IN + r"(?i:this(?! (?:paper|report|study|article|page|guide|document|work|(?:\w+ )?agreement|contract"
    r"|lease|policy)\b)|these|those|that|such"
    r"|both(?= (?:are|were|have|of)\b)|the (?:latter|former|other|same|two)|another|however|but|thus|therefore|instead"
    r"|otherwise|then|as a result|for example|for instance|diese?[mnrs]?|dabei|dazu|dadurch|daher|deshalb"
    r"|danach|damit|dort|außerdem|allerdings|in anderen|(?:if|when) (?:that|this|these|those)|also|moreover"
    r"|furthermore|additionally|in addition(?=,)|meanwhile|por otra parte|además|así que"
    r"|est[aeo]s?|es[aeo]s?(?! una?\b)|sin embargo|por (?:tanto|ello|ejemplo)|pero|cela|cette|ces|cependant)\b"
    r"|^(?:In|After|En|Tras|Nach) [^,.]{0,40}\b(?:these|est[ao]s|diesen)\b"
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

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_pointing(self) -> bool:
        """Whether it leans on the sentence before it in a way that no heading can make up for."""
        return bool(self.antecedent and _POINTER.match(self.text))

    @property
    def needs_heading(self) -> bool:
        unnamed = _has_pronoun(self.text, self.passage) or bool(_DEFINITE.match(self.text))
        return is_row(self.text) or (unnamed and not self.antecedent)

    def with_context(self) -> list["Quote"]:
        return [*(self.antecedent.with_context() if self.antecedent else []), self]


def quotes(passage: Passage, language: str, previous: Passage | None = None) -> list[Quote]:
    """Whole statements and table rows, in order. `previous` is the passage before, under the same heading."""
    earlier = quotes(previous, language)[-1:] if previous else []
    before = earlier[0] if earlier and previous and earlier[0].end == previous.end else None
    found = []
    for start, text, listed in _pieces(passage, language):
        if is_row(text) and ": " in text:
            found.append(Quote(passage, start, text))
        opens = not previous and start == passage.start
        is_statement = not is_row(text) and _is_statement(text, listed=listed)
        before = _in_context(Quote(passage, start, text), before, opens=opens) if is_statement else None
        if before:
            found.append(before)
    return found


def _pieces(passage: Passage, language: str) -> Iterator[tuple[int, str, bool]]:
    """Each sentence or row without its bullet or footnote marks: where it starts, and whether it is in a list."""
    for line in _LINE.finditer(passage.text):
        text, start = line[0], passage.start + line.start()
        if is_code(text):
            yield start, "", False
        elif is_row(text):
            yield start, text, False
        else:
            skip = bullet.end() if (bullet := _BULLET.match(text)) else 0
            for first, last in spans(text[skip:], language):
                begin = note.end() if (note := _FOOTNOTE.match(text, skip + first)) else skip + first
                yield start + begin, text[begin : skip + last], bool(bullet)


def _in_context(quote: Quote, before: Quote | None, *, opens: bool) -> Quote | None:
    """The quote with its antecedent, if it needs one. None if that cannot be had."""
    if _has_pronoun(quote.text, quote.passage):
        if opens:
            return quote
        if before and before.antecedent and not before.is_pointing:
            before = before.antecedent
    elif _DEFINITE.match(quote.text) and before and _is_headline(quote.passage.title):
        return replace(quote, antecedent=before) if len(before.with_context()) < 3 else None
    elif not _POINTER.match(quote.text) or _opens_with_title(quote.text, quote.passage):
        return quote
    return replace(quote, antecedent=before) if before and len(before.with_context()) < 3 else None


def _has_pronoun(text: str, passage: Passage) -> bool:
    return bool(_PRONOUN.match(text)) and not _opens_with_title(text, passage)


def _is_headline(title: str) -> bool:
    """A title such as "Ten things to know today" does not say which company "the company" is."""
    return len(title.partition(TITLE_JOINT)[0].split()) > 6


def _opens_with_title(text: str, passage: Passage) -> bool:
    """As in "They Flew Alone is a film"."""
    words = passage.title.split()[:2]
    return len(words) == 2 and words[1].istitle() and text.lstrip('"“').startswith(" ".join(words))


def _is_statement(text: str, *, listed: bool) -> bool:
    size = len(text.encode())
    if size < 20 or len(text) > _LONGEST or is_boilerplate(text) or _ASIDE.match(text):
        return False
    first_word = text.split(maxsplit=1)[0]
    if (first_word.isalpha() and first_word.islower() and first_word.isascii()) or text[0] in ",;:)]，、":
        return False
    if 3 * sum(map(str.isalpha, text)) < len(text):
        return False
    # List items often go without a full stop, and Thai always does.
    unmarked = (listed and size > 40 and text[-1] not in ":?") or "\u0e00" <= text[-1] <= "\u0e7f"
    return unmarked or bool(_ENDING.search(text[-60:]))
