"""What a question asks about, and what kind of answer it wants."""

import re
from dataclasses import dataclass
from functools import lru_cache

from research.evidence.names import names
from research.evidence.stopwords import REQUEST_WORDS
from research.evidence.words import terms

_ADDRESS = re.compile(r"https?://\S+")
_NUMBER = (
    r"(?<![\d.,])(?!(?:1[5-9]|20)\d\d(?![\d%]| ?[a-z]*,\d))\d|[一二两三四五六七八九十百千万]+[个次名位种座家条倍分年]"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|dozen|hundred|thousand|million|half"
    r"|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf|hundert|tausend|hälfte"
    r"|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|doce|cien|mil|mitad)\b"
)
_DATE = r"(?<![\d.,])(?:1\d|20)\d\d(?!\d)|\d ?[年月]|\b(?:century|bce?|jahrhunderts?|siglo|siècle)\b|世纪"
_CAUSE = (
    r"\b(?:because|due to|so that|in order to|reasons?|caused?|result|since|weil|wegen|aufgrund|damit|um .* zu|porque"
    r"|debido|causa|parce|car)\b|因为|由于|为了|原因|导致"
)
# How each kind of answer is asked for, and what it looks like.
_ANSWERS = [
    (re.compile(asked, re.IGNORECASE), re.compile(given, re.IGNORECASE))
    for asked, given in [
        (
            r"\b(?:prices?|costs?|preise?|kostet|kosten|precios?|cuesta|prix|coûte)\b|多少钱|价格|售价",
            r"[$€£¥₹] ?\d|\d ?(?:[$€£¥₹元]|[万亿美欧])|\d (?:\w+ )?(?:dollar|euro|dólar|pound|cent|usd|eur\b)",
        ),
        (
            r"\bhow (?:many|much|long|old|far|big|large|tall|high|often|fast)\b"
            r"|\b(?:percentage|population)\b"
            r"|\bwie ?(?:viel\w*|lange?|alt|hoch|groß|oft|weit)\b|\bprozent"
            r"|\bcuánt|\bporcentaje|\bcombien|\bquant[oaie]s?\b"
            r"|сколько|多少|多久|多大|多长|几[个次名位种岁]|比例|いくら|いくつ",
            _NUMBER,
        ),
        (
            r"(?:^|[.?,] )when\b|\bwhen\W*$|\b(?:what|which) (?:year|date|day|month|century|decade)\b|\bbirthday\b"
            r"|\b(?:older|oldest|younger|youngest|earlier)\b|\bfirst,|\bwann\b|\bwelche[mns] (?:jahr|tag)|\bcuándo\b"
            r"|\bqué (?:año|fecha|siglo)|\bquand\b|\bquelle année|\bquando\b|когда|何时|什么时候|哪一?年|いつ",
            _DATE,
        ),
        (r"\b(?:why|warum|weshalb|wieso|por qué|pourquoi)\b|为什么|为何", _CAUSE),
    ]
]
_WANTS_NAME = re.compile(
    r"\b(?:whom?|where|which|what(?! (?:is|are|was|were|do|does|did|happen\w*|can|should)\b)|we[rnm]|wo|welche\w?"
    r"|quién\w*|dónde|qui|où)\b",
    re.IGNORECASE,
)
_WANTS_DEFINITION = re.compile(
    r"¿?(?:(?:what|who) (?:is|are|was)|(?:was|wer) (?:ist|sind|war)|qu(?:é|ién) (?:es|son|fue)) "
    r"(?:(?:an?|the|eine?|der|die|das|una?|el|la|los|las) )?([^?,]{1,40}?)(?:\?|$|,| and | und | y )"
    r"|什么是([^？?，]{1,15})|([^？?，]{1,15})是(?:什么|谁)[？?]?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Question:
    text: str
    language: str
    # In order, once each, without words about the request itself. Empty for "summarise this file".
    terms: tuple[str, ...]
    # The words about the request. They count for little, but "file" or "key" may be the subject after all.
    minor_terms: tuple[str, ...]
    names: tuple[str, ...]
    # The terms of names and figures, which tell the thing asked about from others like it.
    anchors: frozenset[str]
    answer: re.Pattern[str] | None
    wants_name: bool
    # For "What is X?": what a sentence that says so looks like.
    definition: re.Pattern[str] | None

    def is_answered_by(self, sentence: str) -> bool:
        """Whether the sentence holds the kind of thing asked for: a date for "when", a number for "how many"."""
        return bool(self.answer and self.answer.search(sentence))

    def is_defined_by(self, sentence: str) -> bool:
        return bool(self.definition and self.definition.search(sentence))


@lru_cache(maxsize=128)
def understand(text: str, language: str) -> Question:
    text = " ".join(_ADDRESS.sub(" ", text).split())
    found = names(text, language)
    name_terms = frozenset(term for name in found for term in terms(name, language))
    request = _request_terms(language) - name_terms
    subject = text if text.isascii() else _unspaced_request().sub(" ", text)
    every = dict.fromkeys(terms(subject, language))
    answer = next((given for asked, given in _ANSWERS if asked.search(text)), None)
    return Question(
        text=text,
        language=language,
        terms=tuple(term for term in every if term not in request),
        minor_terms=tuple(term for term in every if term in request),
        names=tuple(found),
        anchors=name_terms | {term for term in every if term[0].isdigit()},
        answer=answer,
        wants_name=not answer and bool(_WANTS_NAME.search(text)),
        definition=_definition(text),
    )


def _definition(text: str) -> re.Pattern[str] | None:
    asked = _WANTS_DEFINITION.match(text)
    if not asked:
        return None
    thing = re.escape(next(filter(None, asked.groups())))
    aside = r"(?: ?[(（][^)）]*[)）])?"
    verb = r"(?:is|are|was|were|ist|sind|war|es|son|fue|means|refers)\b"
    article = r"(?:the|an?|eine?|der|die|das|una?|el|la)\b"
    return re.compile(rf"^{thing}{aside} {verb}|{thing}{aside}(?:(?:,? {verb}|[,:]) {article}| ?[是指])", re.IGNORECASE)


@lru_cache(maxsize=8)
def _request_terms(language: str) -> frozenset[str]:
    return frozenset(terms(REQUEST_WORDS, language))


@lru_cache(maxsize=1)
def _unspaced_request() -> re.Pattern[str]:
    return re.compile("|".join(["^请", *re.findall("[\u4e00-\u9fff]+", REQUEST_WORDS)]))
