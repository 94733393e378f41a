"""Counts what a claim counts: a list's items, the sentences that each say it of one thing, files, or years."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from research.checks.arithmetic import UNCERTAIN, Working
from research.checks.derivation import topic_words
from research.checks.operands import blanked, is_amount, years_in
from research.checks.statement import Statement
from research.evidence.sources import Source
from research.report.phrases import phrase
from research.report.report import Citation
from research.text.assertions import NEGATION, QUALIFIER
from research.text.quantities.digits import Figure
from research.text.quantities.units import UNITS

ITEM = r"[^\s,;:.，、：。]+(?: [^\s,;:.]+){0,3}?"
NAME = r"[A-Z][\w&-]*(?: [A-Z][\w&-]*){0,3}"
LIST = re.compile(
    rf"\b{NAME}(?:, {NAME}){{0,30}},? and {NAME}|(?<=: ){ITEM}(?:, {ITEM}){{1,30}},? and {ITEM}(?=\.?$)"
    r"|(?:[^，、：。在有括是为]{1,8}、){1,30}[^，、。]{1,16}"
)
BETWEEN_ITEMS = re.compile(r",? and |, |[、和及与]")
OPEN_ENDED = re.compile(r"\b(?:includ\w+|such as|among|others?|etc|e\.g|like)\b|等|例如", re.I)
# The thing counted, which the passages need not name: "two of the three vendors".
COUNTED = re.compile(r"\0+(?: (?:out )?of(?: the)?(?: \0+)?)?(?: [a-z]+|[个家名位项份座][\u4e00-\u9fff]{2})?")
MOST_COUNTED = 50
MOST_NAMED = 3
BEFORE_WORD = re.compile(r" ?[^\W\d]")


class Files(NamedTuple):
    """How many the user gave, and the names of those that a claim cites."""

    given: int = 0
    cited: tuple[str, ...] = ()

    @classmethod
    def of(cls, sources: Mapping[str, Source], citations: Sequence[Citation]) -> "Files":
        files = {key: source.title for key, source in sources.items() if source.kind == "file"}
        return cls(len(files), tuple(files[key] for key in dict.fromkeys(c.source for c in citations) if key in files))


def count_files(figure: Figure, claim: Statement, files: Files, language: str) -> Working | None:
    """No passage says "twelve suppliers" or "the other four". A judge decides whether it is files that are counted."""
    given, cited = files.given, len(files.cited)
    if given < 2 or figure.unit or not (is_amount(figure) and BEFORE_WORD.match(claim.text, figure.end)):
        return None
    names = files.cited if cited <= MOST_NAMED else (files.cited[0], "…", files.cited[-1])
    workings: dict[float, str] = {
        given - cited: f"{given} − {cited} = {given - cited}",
        cited: f"{' + '.join(names)} = {cited}",
        given: phrase(language, "files_given", count=given).rstrip(".。"),
    }
    return Working(workings[figure.value], True, False) if figure.value > 1 and figure.value in workings else None


def count(figure: Figure, claim: Statement, evidence: Sequence[Statement]) -> Working | None:
    if figure.unit == UNITS["years"]:
        return _years_between(figure, [claim, *evidence])
    if figure.unit or figure.hedge or not is_amount(figure) or not 1 < figure.value <= MOST_COUNTED:
        return None
    text = blanked(claim, list(filter(is_amount, claim.undated_figures)))
    said = set(topic_words(COUNTED.sub(" ", text), claim.language))
    if not said or NEGATION.search(text) or UNCERTAIN.search(text):
        return None
    if not all(any(word in item.terms or word in item.text for item in evidence) for word in said):
        return None
    near = dict.fromkeys(
        item.sentence(index)
        for item in evidence
        for index, terms in enumerate(item.sentence_terms)
        if not claim.terms.isdisjoint(terms)
    )
    words = {sentence: set(topic_words(sentence, claim.language)) for sentence in near}
    saying = [sentence for sentence in near if said <= words[sentence] and not NEGATION.search(sentence)]
    if re.search(r"\0 (?:out )?of (?:the )?$", text[: figure.start]):
        saying = [sentence for sentence in near if said & words[sentence]]
    if len(saying) == 1 and len(lists := LIST.findall(saying[0])) == 1:
        items = BETWEEN_ITEMS.split(lists[0])
        # Only the passage can say what kind of thing its list holds.
        certain = set(topic_words(text, claim.language)) <= words[saying[0]]
        if OPEN_ENDED.search(saying[0]):
            return None
    else:
        items = [name[0] for sentence in saying if (name := re.match(rf"{NAME}|[\u4e00-\u9fff]{{2,4}}", sentence))]
        # The cited passages may not be all that there are.
        certain = False
        if len(items) < 2 or not len(saying) == len(items) == len(set(items)):
            return None
    certain &= not any(map(QUALIFIER.search, saying))
    return Working(f"{' + '.join(items)} = {len(items)}", len(items) == figure.value, certain)


def _years_between(figure: Figure, texts: Sequence[Statement]) -> Working | None:
    """Only where two years are named, since among more some pair is that far apart."""
    years = sorted({year for one in texts for year in years_in(one.text)})
    if len(years) != 2 or years[1] - years[0] != figure.value:
        return None
    return Working(f"{years[1]} − {years[0]} = {figure.text}", holds=True, certain=False)
