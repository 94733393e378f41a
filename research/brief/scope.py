"""What a question of files is about: every file, one page, a count, or the subject of the questions before it."""

import re
from collections.abc import Sequence

from research.evidence.retrieval.question import NUMBER, understand
from research.evidence.retrieval.ranking import spelling, spelt
from research.evidence.sources import Passage
from research.text.words import UNSPACED_RUN, terms

# With the noun that follows, which says what the files are, not what to look for in them.
_EVERY = re.compile(
    r"\b(?:(?:each|every|all)(?: one)?(?: of)?|^list|jede[mnrs]?|allen?|cada|tod[oa]s|chaque|tou(?:te)?s)"
    r"(?! (?:day|week|month|quarter|year|times?|other)\b)"
    r"(?: (?:all|the|these|those|my|our|l[oae]s|\d+))* \w+|(?:每一?[个份篇]|所有的?|各[个份]?|列出)",
    re.IGNORECASE,
)
_WHICH = re.compile(r"\b(?:which(?: of)?|how many of)(?: the| these| my| our)? \w+[^\Wsu]s\b|哪些", re.IGNORECASE)
_ASKS_FOR_THEM = re.compile(r"(?:list|name|which|how many|what are)\b", re.IGNORECASE)
_COUNT = re.compile(
    r"\b(?:how many|cuánt[oa]s|combien de|^count(?: all)?(?: the)?)"
    r"(?: different| distinct)? (\w+s)\b",
    re.IGNORECASE,
)
_PARTS = frozenset(["entries", "items", "rows", "records", "sections", "files", "documents", "contracts", "agreements"])
_IN_ALL = "total altogether listed list table sheet register contain hold"
_COUNTS_FILES = re.compile(
    r"how many \w+ (?:did|have) (?:i|we) (?:given?|sen[dt]|upload\w*|attach\w*|shared?)(?: you| with you)?\W*$|"
    r"(?:how many|count(?: the)?|what is the number of) (?:files|documents|docs|pdfs|attachments|uploads)"
    r"(?: (?:did|do|have|has|are|were|is|i|we|you|me|there|here|in|all|total|the|this|folder|given?|gave|got|get"
    r"|sen[dt]|upload\w*|attach\w*|provided?|shared?|read|see|can|been|just|altogether))*\W*$"
    r"|.{0,8}(?:多少|几)[个份]?(?:文件|文档)\W*$"
    r"|¿?(?:wie viele|cuántos|combien de) (?:dateien|dokumente|archivos|documentos|fichiers)(?: \S+){0,4}$",
    re.IGNORECASE,
)
_PAGE = re.compile(
    r"\b(?:page|p\.|seite|página|pagina) ?((?:[a-z]-)?\d+|[ivxl]+)\b(?![.,]\d)|第 ?(\d+) ?页(?:[说讲写]了?的?)?",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(r"(?:and|what about|how about|und|was ist mit|¿?y|et)\b|那|.*呢\W*$", re.IGNORECASE)


def counts_files(question: str) -> bool:
    return bool(_COUNTS_FILES.match(question.strip()))


def of_page(question: str) -> tuple[str, str]:
    """The number of the one page that it asks about, if any, and the question without it."""
    if len(found := _PAGE.findall(question)) != 1:
        return "", question
    return "".join(found[0]).lower(), _PAGE.sub(" ", question)


def of_everything(question: str, passages: Sequence[Passage], language: str) -> str | None:
    """What to look for everywhere, if it asks for each, all, a list or a tally. Without terms, it wants summaries."""
    several = len({passage.source for passage in passages}) > 1
    asked = _tally(question, passages, language) or _EVERY.search(question) or (several and _WHICH.search(question))
    if not asked:
        return None
    rest = f"{question[: asked.start()]} {question[asked.end() :]}".strip()
    return question if _ASKS_FOR_THEM.match(question) and not understand(rest, language).terms else rest


def needs_counting(question: str, passages: Sequence[Passage], language: str) -> bool:
    """As "How many projects are in the register?" does: any sentence with a figure would pass for the answer."""
    if not (asked := _tally(question, passages, language)):
        return False
    named = terms(" ".join({passage.title for passage in passages}), language)
    return {*named, *terms(f"{asked[1]} {_IN_ALL}", language)}.issuperset(understand(question, language).terms)


def _tally(question: str, passages: Sequence[Passage], language: str) -> re.Match[str] | None:
    """Its "how many things", where the files speak of them one by one and give no number of them."""
    if not (asked := _COUNT.search(question)) or not (thing := terms(asked[1], language)):
        return None
    texts = [passage.text for passage in passages if f" {thing[0]} " in spelling(passage, language)]
    things = re.escape(asked[1])
    stated = re.compile(
        rf"(?:{NUMBER})\S*(?: \S+){{0,3}} {things}\b|\b{things}\b[^.]{{0,60}}(?:{NUMBER})", re.IGNORECASE
    )
    singly = sum(spelt(text, language).count(f" {thing[0]} ") - text.lower().count(asked[1].lower()) for text in texts)
    is_spoken_of = singly > 1 or asked[1].lower() in _PARTS
    return asked if is_spoken_of and not any(map(stated.search, texts)) else None


def with_subject(question: str, earlier: Sequence[str], titles: Sequence[str], language: str) -> str:
    """In a chain, "And a wheel?" is about the bicycle last named, and "And the Stoat?" asks the same of another."""
    titled = [set(terms(title, language)) for title in titles]
    telling = set().union(*titled) - set.intersection(*titled) if titled else set()

    def subject_of(text: str) -> list[str]:
        """Its names, or else its words that tell the sources' titles apart."""
        words = re.findall(r"[\w-]+", UNSPACED_RUN.sub(" ", text))
        words += [term for term in terms(text, language) if UNSPACED_RUN.match(term)]
        return [*understand(text, language).names] or [one for one in words if telling & set(terms(one, language))]

    subject: list[str] = []
    meant = ""
    for text in [*earlier, question]:
        own = subject_of(text)
        is_bare = set(terms(" ".join(own), language)).issuperset(understand(text, language).terms)
        if own and subject and is_bare and _ELLIPSIS.match(text):
            for name in subject[1:]:
                meant = meant.replace(name, "")
            meant = meant.replace(subject[0], " ".join(own))
        else:
            meant = text if own or not subject else f"{text} ({', '.join(subject)})"
        subject = own or subject
    return meant
