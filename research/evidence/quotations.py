"""Words that a claim gives as its source's own: a quotation, or the whole sentence."""

import re
from collections.abc import Iterator, Sequence

from research.evidence.comparison import Fit
from research.evidence.numerals import half_width
from research.evidence.statement import Statement
from research.evidence.words import UNSPACED, fold

QUOTED = re.compile(r'“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|「([^「」]+)」|(?<![A-Za-z\d])"([^\s"][^"]*)"(?![A-Za-z])')
OMISSION = re.compile(r"\[[^\[\]]*\]|\.\.\.|\. \. \.|…")
TOKEN = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)*|[^\W_{UNSPACED}]+|[%$€£¥<>≤≥≠=+#?]|(?<!\w)[-−](?=\d)")
CLAUSE = re.compile(r"[,;:](?= )|[，；：]| [–—-] |—")
NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nor|nobody|nothing|cannot|without|nicht|nie|niemals|kein\w*|ohne|weder|nunca|"
    r"ning[uú]n\w*|sin|ni|pas|jamais|aucun\w*|sans|não|non|niet|geen|не|нет)\b|n['’]t\b|[不没未无非勿]|ない|ません",
    re.I,
)
# What makes the rest of a sentence less than an assertion.
QUALIFIER = re.compile(
    r"\b(?:if|unless|whether|when\w*|while|until|once|only|except\w*|provid\w+|assum\w+|suppos\w+|imagin\w+|as long as|"
    r"subject to|depend\w*|but|however|(?:al)?though|yet|would|could|might|may|should|perhaps|claim\w*|alleg\w+|"
    r"believ\w+|argu\w+|sa(?:y|ys|id)|according|th(?:ink|ought)\w*|wenn|falls|sofern|ob|nur|aber|laut|si|solo|pero|"
    r"según|salvo|aunque|selon|mais)\b|[若如假但仅只称]|除非|认为|前提",
    re.I,
)
DENIAL = re.compile(
    r"\b(?:myths?|false\w*|untrue|not true|wrong\w*|incorrect\w*|misconception\w*|debunk\w*|hoax|rumou?r\w*|den(?:y|ie[sd])|"
    r"disput\w+|refut\w+|retract\w+|mythos|falsch\w*|irrtum|mito|fals[oa]|faux)\b|谣|误区|不实|否认|错误",
    re.I,
)


def quotations(claim: str) -> Iterator[str]:
    """Shorter ones are mostly terms and scare quotes."""
    for match in QUOTED.finditer(claim):
        quoted = match[match.lastindex or 1].strip(" ,.，。")
        if _length(quoted) >= 3:
            yield quoted


def quotation_fit(quoted: str, evidence: Sequence[Statement]) -> Fit:
    text = " ".join(_letters(item.text) for item in evidence)
    if all(_letters(piece) in text for piece in OMISSION.split(quoted)):
        return Fit.EXACT
    is_title = all(word[0].isupper() for word in re.findall(r"[^\W\d_]{4,}", quoted))
    return Fit.DOUBTFUL if is_title or _length(quoted) < 4 else Fit.MISSING


def is_verbatim(claim: Statement, item: Statement) -> bool:
    """Whether the claim is whole sentences of the evidence, or an opening that the rest of its sentence leaves alone."""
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
            if not any(DENIAL.search(sentence) for sentence in around) and not (first and _leads_in(around[0])):
                return True
    return False


def _leads_in(sentence: str) -> bool:
    return sentence.endswith((":", "：", ",")) and bool(NEGATION.search(sentence) or QUALIFIER.search(sentence))


def _stands_alone(wanted: str, sentence: str) -> bool:
    for cut in CLAUSE.finditer(sentence, 0, 2 * len(wanted) + 20):
        if _words(sentence[: cut.start()]) == wanted:
            rest = sentence[cut.end() :]
            return not (
                NEGATION.search(rest) or QUALIFIER.search(rest) or DENIAL.search(rest) or "?" in half_width(rest)
            )
    return False


def _words(text: str) -> str:
    return "".join(f"{token} " for token in TOKEN.findall(half_width(re.sub(r"\[\d{1,3}\]", "", text)).casefold()))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(half_width(re.sub(r"\[\d{1,3}\]", "", text))))


def _length(text: str) -> float:
    """In words, of which Chinese writes one with two or three characters."""
    return sum(0.4 if token > "\u3000" and len(token) == 1 else 1 for token in TOKEN.findall(text))
