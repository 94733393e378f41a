"""What a question asks about, and what kind of answer it wants."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from research.text.names import names
from research.text.stopwords import REQUEST_WORDS
from research.text.words import terms

_ADDRESS = re.compile(r"https?://\S+")
NUMBER = (
    r"(?<![\d.,])(?!(?:1[5-9]|20)\d\d(?![\d%]| ?[a-z]*,\d))\d|[一二两三四五六七八九十百千万]+[个次名位种座家条倍分年]"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|dozen|hundred|thousand|million|half"
    r"|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf|hundert|tausend|hälfte"
    r"|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|doce|cien|mil|mitad)\b"
)
_DATE = (
    r"(?<![\d.,])(?:1\d|20)\d\d(?!\d)|\d ?[年月]|\b(?:century|bce?|jahrhunderts?|siglo|siècle)\b|世纪"
    r"|\b(?:at|um|las|à|until|by) \d\d?(?::\d\d| ?[ap]\.?m\b| uhr)"
)
_CAUSE = (
    r"\b(?:because|due to|so that|in order to|reasons?|causes?|caused by|result|since|weil|wegen|aufgrund|damit"
    r"|um .* zu|porque|debido|causa|parce|car)\b|因为|由于|为了|原因"
)
# These give the cause of what follows them, and the effect of what comes before.
_BRINGS_ABOUT = re.compile(r"\b(?:caused|led to|triggered|verursachten?|führten? zu[mr]?|provocó|causó)\b|导致|引发")
_EFFECT = (
    r"\b(?:led to|leads? to|result\w*|caus\w+|effects?|impact\w*|influen\w+|consequen\w+|changed|führten?|folgen?"
    r"|einfluss|auswirkung\w*|veränder\w+|verursach\w+|provoc\w+|llevó a|efectos?|consecuencias?)\b|导致|影响|造成|引发"
)
_ASKS_CAUSE = (
    r"\b(?:why|warum|weshalb|wieso|por qué|pourquoi|(?<=what )cause[sd]|(?<=the )causes(?= of)|ursachen?"
    r"|(?<=qué )causó|causas)\b|为什么|为何|原因"
)
_ASKS_EFFECT = (
    r"\b(?:(?:consequences|effects|impact)(?= of| did)|(?<=die )folgen|(?<=welche )folgen|auswirkungen|consecuencias"
    r"|efectos)\b|后果|(?<=什么|哪些)影响"
)
_ASKS_HOW = r"(?<=wie )funktionier\w+|(?<=cómo )funcionan?"
_MEANS = re.compile(
    r"\b(?:by \w+ing|by means|through|via|us(?:es?|ing)|works?|when|so that|\w+s \w+(?: \w+){0,3} into|convert\w*"
    r"|indem|durch|mittels|mithilfe|wenn|\w*wandel\w+|funktionier\w+"
    r"|mediante|a través|cuando|conviert\w+|funciona\w*)\b",
    re.IGNORECASE,
)
# These words ask for an explanation, and a text that gives one seldom has them.
_EXPLAIN = re.compile(f"{_ASKS_CAUSE}|{_ASKS_EFFECT}|{_ASKS_HOW}", re.IGNORECASE)
ASKS_PRICE = re.compile(
    r"\b(?:prices?|costs?|preise?|kostet|kosten|precios?|cuesta|prix|coûte)\b|多少钱|价格|售价", re.IGNORECASE
)
_PRICE = r"[$€£¥₹] ?\d|\d ?(?:[$€£¥₹元]|[万亿美欧])|\d (?:\w+ )?(?:dollar|euro|dólar|pound|cent|usd|eur\b)"
# How each kind of answer is asked for, and what it looks like.
_ANSWERS = [
    (re.compile(asked, re.IGNORECASE), re.compile(given, re.IGNORECASE))
    for asked, given in [
        (ASKS_PRICE.pattern, _PRICE),
        (
            r"\bhow (?:many|much|long|old|far|big|large|tall|high|often|fast)\b"
            r"|\b(?:percentage|population)\b"
            r"|\bwie ?(?:viel\w*|lange?|alt|hoch|groß|oft|weit)\b|\bprozent"
            r"|\bcuánt|\bporcentaje|\bcombien|\bquant[oaie]s?\b"
            r"|сколько|多少|多久|多大|多长|几[个次名位种岁]|比例|いくら|いくつ",
            NUMBER,
        ),
        (
            r"(?:^|[.?,] )when\b|\bwhen\W*$|\b(?:what|which) (?:year|date|day|month|century|decade)\b|\bbirthday\b"
            r"|\b(?:older|oldest|younger|youngest|earlier)\b|\bfirst,|\bwann\b|\bwelche[mns] (?:jahr|tag)|\bcuándo\b"
            r"|\bqué (?:año|fecha|siglo)|\bquand\b|\bquelle année|\bquando\b|когда|何时|什么时候|哪一?年|いつ",
            _DATE,
        ),
        (_ASKS_CAUSE, _CAUSE),
        (_ASKS_EFFECT, _EFFECT),
    ]
]
_WANTS_NAME = re.compile(
    r"\b(?:whom?|where|which|what(?! (?:is|are|was|were|do|does|did|happen\w*|can|should)\b)|we[rnm]|wo|welche\w?"
    r"|quién\w*|dónde|qui|où)\b",
    re.IGNORECASE,
)
_WANTS_DEFINITION = re.compile(
    r"¿?(?:(?:what|who) (?:is|are|was)|(?:was|wer) (?:ist|sind|war)|qu(?:é|ién) (?:es|son|fue)"
    r"|tell me about|erzähle? mir (?:von|über)|h[aá]blame (?:de|sobre)) "
    r"(?:(?:an?|the|eine?|der|die|das|una?|el|la|los|las) )?([^?,]{1,40}?)(?:\?|$|,| and | und | y )"
    r"|什么是([^？?，]{1,15})|([^？?，]{1,15})是(?:什么|谁)[？?]?$",
    re.IGNORECASE,
)
# They say what kind of figure is wanted, and the answer seldom has them.
_MEASURE = re.compile(r"(?<=\bhow )(?:long|often|fast|soon|quickly)\b", re.IGNORECASE)
_WORKS = re.compile(r"\bwork(?=\W*$)")
_OF_SOMETHING = re.compile(r"\b(?:of|in|on|for|by|that|de[lrs]?|von|en)\b|['’]s\b|的|\w+est\b")
_WANTS_LIST = re.compile(r"(?:what|which) (?:\w+ )?([a-z]{3,}[^su\W])s (?:do|does|did|are|were|have)\b", re.IGNORECASE)
_LIST = r"[^.]{0,80}?[A-Z][^,.]{0,40}(?: ?\([^)]*\))?, [A-Z][^,.]{0,40}(?: ?\([^)]*\))?,? and [A-Z]"
_ASKING = (
    r"(?:wh(?:at|o|en|ere|y|ich)|how|was|wer|wie|wann|wo|warum|welche\w?|qué|quién\w*|cu[áa]n[dt]\w+|cuál\w*|cómo|dónde"
    r"|por qué)\b"
)
_OPENS_ASKING = re.compile(rf"¿?{_ASKING}|[^，]*(?:什么|哪|谁|多少|如何)", re.IGNORECASE)
_NEXT_PART = re.compile(rf",? (?:and|und|y) (?=¿?{_ASKING})|(?<=[?？]) ?(?=\w|¿)|，(?=[^，]*(?:什么|哪|谁|多少|如何))")
_REFERS_BACK = re.compile(r"\b(?:it|its|they|them|their|he|his|she|her|er|sie|es|sus?)\b|[它他她]")
_MOST_PARTS = 4
_JOINT = r"(?:['’]s)?,? ?(?:and|or|vs\.?|versus|with|und|oder|mit|y|o|con|et|ou|e|[和与或及]|还是) ?(?:the )?"


@dataclass(frozen=True)
class Question:
    text: str
    language: str
    # In order, once each, without words about the request itself. Empty for "summarise this file".
    terms: tuple[str, ...]
    # The words about the request. They count for little, but "file" or "key" may be the subject after all.
    minor_terms: tuple[str, ...]
    names: tuple[str, ...]
    # The names that stand side by side, as in "Is Senet or Medici older?".
    compared: tuple[str, ...]
    # The terms of names and figures, which tell the thing asked about from others like it.
    anchors: frozenset[str]
    answer: re.Pattern[str] | None
    wants_name: bool
    # The X of "What is X?".
    to_define: str
    # For "Which rivers does it cross?": what a sentence that lists them looks like.
    listing: re.Pattern[str] | None
    # Whether it asks to have a subject explained, rather than for one fact.
    is_open: bool

    @property
    def wants_figure(self) -> str:
        """The kind of figure that it asks for, if it does."""
        return {_PRICE: "price", NUMBER: "number", _DATE: "date"}.get(self.answer.pattern, "") if self.answer else ""

    def is_answered_by(self, sentence: str) -> bool:
        """Whether the sentence holds the kind of thing asked for: a date for "when", a number for "how many"."""
        if self.answer and self.answer.pattern == _CAUSE and (verb := _BRINGS_ABOUT.search(sentence)):
            caused = set(terms(sentence[verb.end() :], self.language)).intersection(self.terms)
            if 2 * len(caused) >= len(self.terms):
                return True
        return bool(self.answer and self.answer.search(sentence))

    def is_missed_by(self, text: str) -> bool:
        """Whether it is known what an answer looks like, and the sentence does not look like one."""
        # What is left of open questions is "How does it work?".
        if self.is_open and not (self.answer or self.to_define):
            return not _MEANS.search(text)
        # A cause is given in too many ways to tell, unless nothing else was asked.
        has_form = self.answer and (self.is_open or self.answer.pattern not in (_CAUSE, _EFFECT))
        is_known = has_form or (self.to_define and self.anchors.issuperset(self.terms))
        return bool(is_known) and not (self.is_answered_by(text) or self.is_defined_by(text))

    def is_defined_by(self, sentence: str) -> bool:
        return bool(self.to_define and _defining(self.to_define).search(sentence))

    def is_listed_by(self, sentence: str) -> bool:
        return bool(self.listing and self.listing.search(sentence))

    def narrowed_to(self, held: set[str]) -> "Question":
        """What can be asked of a text in another language: only names and figures are the same there."""
        known = [name for name in self.names if held.issuperset(terms(name, self.language))]
        if not known and (self.names or len(held) < 2 or held.isdisjoint(self.anchors)):
            return self
        kept = tuple(term for term in self.terms if term in held)
        narrowed = replace(self, text=" ".join(known) or self.text, terms=kept, minor_terms=(), names=tuple(known))
        if len(known) == 1 and held == set(terms(known[0], self.language)):
            return replace(narrowed, answer=None, wants_name=False, to_define=known[0], is_open=True)
        return narrowed


def parts(question: Question) -> list[Question]:
    """The questions in "Who was Tesla, and what did he invent?", each with its subject. None if it is just one."""
    texts = _NEXT_PART.split(question.text)
    if not 1 < len(texts) <= _MOST_PARTS or not all(map(_OPENS_ASKING.match, texts)):
        return []
    first = understand(texts[0], question.language)
    subject = ", ".join(first.names) or " ".join(
        word for word in texts[0].split() if set(terms(word, first.language)) & set(first.terms)
    )
    found = [first]
    for text in texts[1:]:
        part = understand(text, first.language)
        is_bare = len(part.terms) < 2 and not part.listing
        leans = _REFERS_BACK.search(text) or (not part.names and (first.names or is_bare))
        found.append(understand(f"{text} ({subject})", first.language) if leans else part)
    return found if all(part.terms for part in found) else []


@lru_cache(maxsize=128)
def understand(text: str, language: str) -> Question:
    text = " ".join(_ADDRESS.sub(" ", text).split())
    found = [_without_predicate(name, text) for name in names(text, language)]
    name_terms = frozenset(term for name in found for term in terms(name, language))
    explain = _EXPLAIN.findall(text) + (_WORKS.findall(text) if text.lower().startswith("how do") else [])
    request = _request_terms(language).union(terms(" ".join(explain + _MEASURE.findall(text)), language)) - name_terms
    subject = text if text.isascii() else _unspaced_request().sub(" ", text)
    every = dict.fromkeys(terms(subject, language))
    answer = next((given for asked, given in _ANSWERS if asked.search(text)), None)
    thing = next(filter(None, asked.groups())) if (asked := _WANTS_DEFINITION.match(text)) else ""
    is_broad = bool(thing) and not answer and (thing in found or not _OF_SOMETHING.search(thing))
    listed = _WANTS_LIST.match(text)
    return Question(
        text=text,
        language=language,
        terms=tuple(term for term in every if term not in request),
        minor_terms=tuple(term for term in every if term in request),
        names=tuple(found),
        compared=_compared(found, text),
        anchors=name_terms | {term for term in every if term[0].isdigit()},
        answer=answer,
        wants_name=not answer and bool(_WANTS_NAME.search(text)),
        to_define=thing,
        listing=re.compile(rf"\b{listed[1]}s\b{_LIST}") if listed else None,
        is_open=(is_broad or bool(explain)) and len(every) <= 6,
    )


def _compared(found: list[str], text: str) -> tuple[str, ...]:
    items = set()
    for first, second in pairwise(found):
        if re.search(re.escape(first) + _JOINT + re.escape(second), text):
            items |= {first, second}
    for earlier, later in reversed(list(pairwise(found))):
        if later in items and re.search(re.escape(earlier) + "(?:, |、)" + re.escape(later), text):
            items.add(earlier)
    return tuple(name for name in found if name in items)


def _without_predicate(name: str, text: str) -> str:
    """In "Is Ada Lovelace British?", the last capital is what is asked."""
    is_all = name.count(" ") > 1 and text.rstrip("? ") in (f"Is {name}", f"Was {name}")
    return name.rpartition(" ")[0] if is_all else name


@lru_cache(maxsize=128)
def _defining(name: str) -> re.Pattern[str]:
    """What a sentence that defines it looks like."""
    # A person goes by their last name after the first mention.
    short = re.split("[ ·]", name)[-1] if name.istitle() or "·" in name else name
    thing = re.escape(name)
    aside = r"(?: ?[(（][^)）]*[)）])?"
    verb = r"(?:is|are|was|were|ist|sind|war|es|son|fue|era|means|refers)\b"
    article = r"(?:the|an?|eine?|der|die|das|una?|el|la)\b"
    opening = rf"^{thing}{aside} {verb}|^{re.escape(short)}{aside}(?: {verb} (?:{article}|famos|known|bekannt)|是|以)"
    return re.compile(rf"{opening}|{thing}{aside}(?:(?:,? {verb}|[,:]) {article}| ?[是指])", re.IGNORECASE)


@lru_cache(maxsize=8)
def _request_terms(language: str) -> frozenset[str]:
    return frozenset(terms(REQUEST_WORDS, language))


@lru_cache(maxsize=1)
def _unspaced_request() -> re.Pattern[str]:
    return re.compile("|".join(["^请", *re.findall("[\u4e00-\u9fff]+", REQUEST_WORDS)]))
