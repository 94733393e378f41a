"""Cuts the passages of users' files down to the words that a report's sentences rest on.

A passage is some 700 characters, so it holds much that the report never says, or that its owner deleted.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from research.citing.rewording import claim_of
from research.evidence.sources import PRIVATE_KINDS
from research.report.inline import plain
from research.report.report import Citation, Report, Sentence
from research.text.sentences import spans
from research.text.words import UNSPACED, terms

GAP = "…"
CLAUSE = re.compile(r"\S.*?(?:[,;](?=\s)|[，；、（）]|(?=\s[|(–—])|\)|$)")
WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
# Beside or between the words that a sentence has, this many others are taken for the source's own way to say it.
BESIDE, BETWEEN = 2, 5

Span = tuple[int, int]


def with_excerpts(report: Report) -> Report:
    """A copy in which each citation of a file quotes only its excerpt."""
    files = {entry.source for entry in report.references if entry.kind in PRIVATE_KINDS}
    if not files:
        return report
    report = report.model_copy(deep=True)

    def narrowed(citations: list[Citation], claim: str, strict: bool = False) -> list[Citation]:
        return [excerpt(one, claim, report.language, strict) if one.source in files else one for one in citations]

    # A sentence may stand in two places, and must be cut only once.
    for sentence in {id(sentence): sentence for sentence in report.sentences()}.values():
        # An edit may have been made to take out the very words in which the source differs.
        strict = sentence.edited or sentence.verdict == "unsupported"
        if sentence.status and not strict:
            sentence.citations = deciding(sentence, report.language, or_whole=False)
        else:
            sentence.citations = narrowed(sentence.citations, claim_of(sentence), strict)
    for calculation in report.calculations:
        calculation.citations = narrowed(calculation.citations, " ".join(calculation.inputs))
    return report


def deciding(cell: Sentence, language: str, *, or_whole: bool = True) -> list[Citation]:
    """A grid's answer is terse, so it keeps whole sentences. `or_whole` keeps a passage in which none stands out."""
    if cell.quoted:
        return [citation for citation in cell.citations if " ".join(citation.quote.split()) in cell.text]
    kept = []
    for citation in cell.citations:
        text, sentences = citation.quote, spans(citation.quote, language)
        chosen = needed(text, sentences, cell.text, language) or needed(text, sentences, cell.context, language)
        chosen = chosen or sentences * (len(sentences) == 1)
        if chosen:
            quote = f" {GAP} ".join(text[start:end] for start, end in chosen)
            start, end = citation.start + chosen[0][0], citation.start + chosen[-1][1]
            kept.append(citation.model_copy(update={"quote": quote, "start": start, "end": end}))
        else:
            kept.append(citation if or_whole else citation.model_copy(update={"quote": GAP, "end": citation.start}))
    return kept


def excerpt(citation: Citation, claim: str, language: str, strict: bool = False) -> Citation:
    """Verbatim, but for a `GAP` wherever words of a sentence are left out. `strict` allows no paraphrase."""
    text = citation.quote
    sentences = spans(text, language)
    chosen = needed(text, sentences, claim, language)
    parts = [part for sentence in chosen for part in parts_of(text, sentence, claim, language, strict)]
    if not parts:
        return citation.model_copy(update={"quote": GAP, "end": citation.start})
    quote = ""
    for (_, before), (start, end) in zip([chosen[0][:1] * 2, *parts], parts, strict=False):
        quote += (f" {GAP} " if has_words(text[before:start]) else text[before:start]) + text[start:end]
    rest = text[parts[-1][1] : chosen[-1][1]]
    quote += f" {GAP}" if has_words(rest) else rest
    start, end = citation.start + parts[0][0], citation.start + parts[-1][1]
    return citation.model_copy(update={"quote": quote.strip(), "start": start, "end": end})


def needed(text: str, pieces: list[Span], claim: str, language: str, least: int = 2) -> list[Span]:
    """The piece that has most of the claim, then others, as long as each adds a figure or `least` words."""
    wanted = set(terms(plain(claim), language))
    held = {piece: set(terms(text[slice(*piece)], language)) for piece in pieces}
    chosen: list[Span] = []
    least = max(1, min(least, weight(wanted)))
    while held:
        best = max(held, key=lambda piece: (weight(held[piece] & wanted), -len(held[piece])))
        if weight(held[best] & wanted) < least:
            break
        wanted -= held.pop(best)
        chosen.append(best)
    return sorted(chosen)


def parts_of(text: str, sentence: Span, claim: str, language: str, strict: bool) -> Iterator[Span]:
    if " ".join(text[slice(*sentence)].split()) in claim:
        yield sentence
        return
    clauses = [match.span() for match in CLAUSE.finditer(text, *sentence)]
    wanted = set(terms(plain(claim), language))
    chosen = needed(text, clauses, claim, language, least=1)
    for clause in clauses:
        if clause in chosen or wanted.issuperset(terms(text[slice(*clause)], language)):
            yield from without_asides(text, clause, wanted, language, strict)


def without_asides(text: str, clause: Span, wanted: set[str], language: str, strict: bool) -> Iterator[Span]:
    """Leaves out each run of words that has a figure, or more than a few words, that the claim lacks."""

    def is_wanted(word: re.Match[str]) -> bool:
        # Unspaced scripts are compared by pairs of characters.
        around = text[max(word.start() - 1, 0) : word.end() + 1] if len(word[0]) == 1 and word[0].isalpha() else word[0]
        return not wanted.isdisjoint(terms(around, language))

    for is_kept, group in groupby(WORD.finditer(text, *clause), is_wanted):
        words = list(group)
        start, end = words[0].start(), words[-1].end()
        others = terms(text[start:end], language)
        most = 0 if strict else BETWEEN if clause[0] < start and end < clause[1] else BESIDE
        if is_kept or (len(others) <= most and not any(map(is_figure, others))):
            yield start, end


def weight(found: set[str]) -> int:
    return len(found) + sum(map(is_figure, found))


def is_figure(term: str) -> bool:
    return term[0].isdigit()


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
