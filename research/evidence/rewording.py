"""A user's own words in place of a sentence, checked by the rules."""

import re
from collections.abc import Mapping

from research.evidence.citations import cite
from research.evidence.passages import cut
from research.evidence.ranking import rank
from research.evidence.report import Citation, Report, Sentence
from research.evidence.rules import SHORTLIST, Finding, best_passages, check_claim
from research.evidence.sentences import spans
from research.evidence.sources import Source

# Copied along with a sentence, or typed, these would pass for citations.
REFERENCE_NUMBERS = re.compile(r" ?(?<![A-Za-z_])\[\d{1,3}(?:, ?\d{1,3})*\]")


def reworded(report: Report, old: Sentence, text: str, sources: Mapping[str, Source], question: str) -> list[Sentence]:
    """Each new sentence keeps the old one's passages, unless it fails on those and passes on others of the report's."""
    text = REFERENCE_NUMBERS.sub("", text).strip()
    parts = [text] if old.context else [text[start:end] for start, end in spans(text, report.language)]
    new = [old.model_copy(update={"text": part, "edited": True, "quoted": False}) for part in parts]
    if report.kind in ("unsourced", "imported"):
        return new
    for sentence in new:
        finding = by_rules(sentence, sentence.citations, sources, report.language, question)
        if finding.verdict == "unsupported" and (others := other_citations(report, sentence, sources)):
            second = by_rules(sentence, others, sources, report.language, question)
            if second.verdict != "unsupported":
                finding, sentence.citations = second, others
        sentence.verdict, sentence.reason = finding.verdict, finding.reason
    return new


def by_rules(
    sentence: Sentence, citations: list[Citation], sources: Mapping[str, Source], language: str, question: str
) -> Finding:
    evidence = [with_title(sources[citation.source], citation) for citation in citations]
    return check_claim(claim_of(sentence), evidence, language, analysis=sentence.kind == "analysis", given=question)


def with_title(source: Source, citation: Citation) -> str:
    dated = f" ({source.content.published})" if source.content.published else ""
    return citation.quote if source.kind == "calculation" else f"{source.title}{dated}\n{citation.quote}"


def other_citations(report: Report, sentence: Sentence, sources: Mapping[str, Source]) -> list[Citation]:
    passages = [passage for key in report.numbers() for passage in cut(sources[key], report.language)]
    likely = [passage for _, passage in rank(claim_of(sentence), passages, report.language)[:SHORTLIST]]
    return list(map(cite, best_passages(claim_of(sentence), likely, report.language)))


def claim_of(sentence: Sentence) -> str:
    return f"{sentence.context}: {sentence.text}" if sentence.context else sentence.text
