"""A user's own words in place of a sentence, checked by the rules."""

from collections.abc import Mapping

from research.checks.counts import Files
from research.checks.rules import SHORTLIST, Finding, best_passages, check_claim
from research.citing.citations import cite, says_nothing
from research.evidence.passages import cut
from research.evidence.retrieval.ranking import rank
from research.evidence.sources import Source
from research.report.inline import plain
from research.report.report import Citation, Grid, Report, Sentence
from research.report.sections import sections_of
from research.text.sentences import spans

MOST_OFFERED = 3


def reworded(report: Report, old: Sentence, text: str, sources: Mapping[str, Source], question: str) -> list[Sentence]:
    """Each new sentence keeps the old one's passages. Which others speak of the same thing, only the user can say."""
    cell = cell_context(report, old)
    if cell and says_nothing(text):
        return [Sentence(text=text, label=True, edited=True)]
    if old.label:
        old = Sentence(text=old.text, context=cell or "")
    parts = [text] if old.context or cell is not None else [text[a:b] for a, b in spans(text, report.language)]
    # Asterisks that were a source's own characters do not turn into markup.
    literal = old.quoted and plain(old.text) != old.text
    new = [old.model_copy(update={"text": part, "edited": True, "quoted": literal}) for part in parts]
    if not report.has_sources:
        return new
    return [checked(sentence, sentence.citations, sources, report.language, question) for sentence in new]


def checked(
    sentence: Sentence, citations: list[Citation], sources: Mapping[str, Source], language: str, question: str
) -> Sentence:
    finding = by_rules(sentence, citations, sources, language, question)
    verdict = {"verdict": finding.verdict, "reason": finding.reason}
    return sentence.model_copy(update={"citations": citations, "edited": True, **verdict})


def cell_context(report: Report, sentence: Sentence) -> str | None:
    """What a table's cell is about: empty for the name of a row, and None outside tables."""
    tables = (block for part in sections_of(report).values() for block in part.blocks if isinstance(block, Grid))
    for table in tables:
        for row in table.rows:
            for column, cell in enumerate(row):
                if cell is sentence:
                    name = plain(row[0].text) if row[0].label else ""
                    return ", ".join(filter(None, [name, *table.head[column : column + 1]])) if column else ""
    return None


def can_be_changed(report: Report, sentence: Sentence) -> bool:
    """A cell that says "not found" can be filled in. Other labels could then assert what nothing checks."""
    return not sentence.label or bool(cell_context(report, sentence))


def by_rules(
    sentence: Sentence, citations: list[Citation], sources: Mapping[str, Source], language: str, question: str
) -> Finding:
    evidence = [with_title(sources[citation.source], citation) for citation in citations]
    analysis, files = sentence.kind == "analysis", Files.of(sources, citations)
    return check_claim(claim_of(sentence), evidence, language, analysis=analysis, given=question, files=files)


def with_title(source: Source, citation: Citation) -> str:
    dated = f" ({source.content.published})" if source.content.published else ""
    return citation.quote if source.kind == "calculation" else f"{source.title}{dated}\n{citation.quote}"


def other_citations(report: Report, sentence: Sentence, sources: Mapping[str, Source], question: str) -> list[Citation]:
    """Passages in which the rules find no fault with an unsupported sentence, the likeliest first."""
    if sentence.verdict != "unsupported":
        return []
    claim, language = claim_of(sentence), report.language
    passages = [passage for source in sources.values() for passage in cut(source, language)]
    likely = [cite(p) for _, p in rank(claim, passages, language)[:SHORTLIST] if best_passages(claim, [p], language)]
    return [
        citation
        for citation in likely
        if not any(
            (own.source, own.start, own.end) == (citation.source, citation.start, citation.end)
            for own in sentence.citations
        )
        and by_rules(sentence, [citation], sources, language, question).verdict != "unsupported"
    ][:MOST_OFFERED]


def claim_of(sentence: Sentence) -> str:
    return f"{sentence.context}: {sentence.text}" if sentence.context else sentence.text
