"""Words that a claim gives as its source's own: a quotation, or the whole sentence."""

import re
from collections.abc import Iterator, Sequence

from research.checks.statement import Statement
from research.text.assertions import DENIAL, NEGATION, QUALIFIER, TOKEN, tokens
from research.text.quantities.numerals import half_width
from research.text.words import fold

QUOTED = re.compile(r'“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|「([^「」]+)」|(?<![A-Za-z\d])"([^\s"][^"]*)"(?![A-Za-z])')
OMISSION = re.compile(r"\[[^\[\]]*\]|\.\.\.|\. \. \.|…")
# A clause that only adds something. Any other, like "the maker insists", may take back what stands before it.
ADDITION = re.compile(r"[,;] (?=(?:and|which|after|including|making|where|und|y|et) )|[，；](?=并且?|其中|同时)")


def quotations(claim: str) -> Iterator[str]:
    """Shorter ones are mostly terms and scare quotes, and those in title case are names."""
    for match in QUOTED.finditer(claim):
        quoted = match[match.lastindex or 1].strip(" ,.，。")
        initials = re.findall(r"\b([^\W\d_])\w{3,}", quoted)
        is_title = sum(map(str.isupper, quoted)) > 1 and sum(map(str.isupper, initials)) >= 0.75 * len(initials) > 0
        if _length(quoted) >= 4 and not is_title:
            yield quoted


def is_quoted(quoted: str, evidence: Sequence[Statement]) -> bool:
    text = " ".join(_letters(item.text) for item in evidence)
    return all(_letters(piece) in text for piece in OMISSION.split(quoted))


def is_verbatim(claim: Statement, item: Statement) -> bool:
    """Whether the claim is whole sentences of the evidence, or the opening of one that the rest only adds to."""
    wanted = _words(claim.text)
    if _length(claim.text) < 3 or not claim.terms or len(claim.terms - item.terms) > 1:
        return False
    sentences = [_words(item.sentence(index)) for index in range(len(item.sentences))]
    for first in range(len(sentences)):
        last, joined = first, sentences[first]
        while joined and wanted.startswith(joined) and wanted != joined and last + 1 < len(sentences):
            last += 1
            joined += sentences[last]
        if joined == wanted or (
            joined.startswith(wanted) and last == first and _stands_alone(wanted, item.sentence(last))
        ):
            around = [item.sentence(index) for index in (first - 1, last + 1) if 0 <= index < len(sentences)]
            if not _has_same_case(claim.text, " ".join(map(item.sentence, range(first, last + 1)))):
                continue
            if not any(DENIAL.search(sentence) for sentence in around) and not (first and _leads_in(around[0])):
                return True
    return False


def _has_same_case(claim: str, source: str) -> bool:
    """CO is not Co, nor Polish polish. A sentence's first letter says nothing, and nor does a text in capitals."""
    mine, theirs = ("".join(tokens(text))[1:] for text in (claim, source))
    return theirs.startswith(mine) or source.isupper()


def _leads_in(sentence: str) -> bool:
    return sentence.endswith((":", "：", ",")) and bool(NEGATION.search(sentence) or QUALIFIER.search(sentence))


def _stands_alone(wanted: str, sentence: str) -> bool:
    for cut in ADDITION.finditer(sentence, 0, 2 * len(wanted) + 20):
        if _words(sentence[: cut.start()]) == wanted:
            rest = sentence[cut.end() :]
            return not (
                NEGATION.search(rest) or QUALIFIER.search(rest) or DENIAL.search(rest) or "?" in half_width(rest)
            )
    return False


def _words(text: str) -> str:
    return " ".join([*tokens(text), ""]).casefold()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(half_width(re.sub(r"\[\d{1,3}\]", "", text))))


def _length(text: str) -> float:
    """In words, of which Chinese writes one with two or three characters."""
    return sum(2 if token > "\u3000" and len(token) == 1 else 5 for token in TOKEN.findall(text)) / 5
