"""Where sources answer differently, the summary says so and cites each, whoever wrote it."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import zip_longest

from research.agents.reporter.brief import quoted
from research.brief.matches import Matches
from research.brief.quotes import Quote
from research.brief.rivals import Answer, answers, rivals
from research.brief.sides import Sides, file_name
from research.evidence.repeats import is_variant, wording
from research.evidence.retrieval.question import understand
from research.evidence.retrieval.ranking import Index
from research.evidence.scoring import is_changing, site_kind
from research.evidence.sources import Passage, Source
from research.report.blocks import claims_in, rewritten
from research.report.phrases import phrase
from research.report.report import Paragraph, Report, Sentence, Subheading

MOST_SIDES = 3
MOST_FILES = 8
# How much of the question a sentence has to cover to be taken for its answer.
ANSWERING = 0.6


def weigh_figures(
    report: Report, question: str, passages: Sequence[Passage], sources: Mapping[str, Source], today: date
) -> None:
    """For what changes, such as a price, the newest first-hand source comes first, and each figure has its date."""
    asked = understand(question, report.language)
    said = [claim for claim in claims_in(report.summary) if claim.verdict != "unsupported"]
    # Most summaries give no figure that was asked for, and then the other passages need not be read.
    offered = list(answers(asked, cited_by(said, passages)))
    first = next((answer for claim in said for answer in offered if gives(claim, answer)), None)
    if not first:
        return
    found = list(answers(asked, passages))
    changing = is_changing(question, today)
    group = rivals(first, found, across_years=changing)

    def standing(answer: Answer) -> tuple[bool, date]:
        source = sources[answer.quote.passage.source]
        return site_kind(source.url, question) == "first-hand", source.content.published or date.min

    sides: list[Answer] = []
    for answer in sorted(group, key=standing, reverse=True) if changing else group:
        if len(sides) < MOST_SIDES and not any(answer.agrees_with(side) for side in sides):
            sides.append(answer)
    if len(sides) < 2:
        return
    shown = [Sentence(text=phrase(report.language, "figures_differ"), label=True)]
    for side in sides:
        shown.append(quoted(side.quote, side.quote.text, report.language))
        if side.quote.passage.in_file:
            shown.append(Sentence(text=f"({file_name(side.quote.passage)})", label=True))
        elif changing:
            shown.append(dateline(sources[side.quote.passage.source], report.language))
    is_complete = all(side.quote.passage.in_file for side in sides) and is_settled(said, sides, changing=False)
    if report.kind == "brief" and is_complete:
        # Each stands under its file's name already.
        report.summary.insert(0, Paragraph(sentences=shown[:1]))
    elif report.kind == "brief":
        drop(report, {answer.quote.text for answer in group})
        report.summary.insert(0, Paragraph(sentences=shown))
    elif not is_settled(said, sides, changing=changing):
        report.summary.append(Paragraph(sentences=shown))


def weigh_files(report: Report, question: str, passages: Sequence[Passage]) -> None:
    """Where a model answers from one file and leaves out another that words it otherwise, each is quoted."""
    files = [passage for passage in passages if passage.in_file]
    said = [claim for claim in claims_in(report.summary) if claim.verdict != "unsupported"]
    cited, asked = cited_by(said, files), understand(question, report.language)
    if report.kind == "brief" or not (cited and asked.terms) or len({passage.source for passage in files}) < 2:
        return
    matches = Matches(asked, Index(files, report.language))

    def share(quote: Quote) -> float:
        return matches.share(matches.covered(quote.text) | matches.implied(quote.passage))

    answer = max((quote for passage in cited for quote in matches.quotes(passage)), key=share, default=None)
    if not answer or share(answer) < ANSWERING:
        return
    # A sentence in quite other words may be one that the model rightly passed over.
    sides = [answer, *(one for one in Sides(answer, matches).counterparts if is_variant(answer.text, one.text))]
    told = {wording(side.text) for side in sides if side.passage.source in {passage.source for passage in cited}}
    if any(wording(side.text) not in told for side in sides):
        report.summary.append(Paragraph(sentences=[Sentence(text=phrase(report.language, "files_differ"), label=True)]))
        for side in sides[:MOST_FILES]:
            sentences = [quoted(part, part.text, report.language) for part in side.with_context()]
            report.summary += [Subheading(text=file_name(side.passage)), Paragraph(sentences=sentences)]
        if rest := [file_name(side.passage) for side in sides[MOST_FILES:]]:
            report.gaps.append(phrase(report.language, "gap_more_files", files=", ".join(rest)))


def cited_by(claims: list[Sentence], passages: Sequence[Passage]) -> list[Passage]:
    places = {(citation.source, citation.start) for claim in claims for citation in claim.citations}
    return [passage for passage in passages if (passage.source, passage.start) in places]


def is_settled(said: list[Sentence], sides: list[Answer], *, changing: bool) -> bool:
    """Whether the model gave every side, or the one that outdates the others."""
    needed = sides[:1] if changing else sides
    return all(any(gives(claim, side) for claim in said) for side in needed)


def gives(claim: Sentence, answer: Answer) -> bool:
    quote = answer.quote
    cites = any(c.source == quote.passage.source and c.start <= quote.start < c.end for c in claim.citations)
    if claim.quoted:
        return cites and quote.text.startswith(claim.text.rstrip("… |"))
    return cites and answer.is_stated_in(claim.text)


def dateline(source: Source, language: str) -> Sentence:
    published = source.content.published
    dated = phrase(language, "published", date=str(published)) if published else phrase(language, "undated")
    return Sentence(text=f"({dated})", label=True)


def drop(report: Report, texts: set[str]) -> None:
    def unless_moved(sentence: Sentence) -> list[Sentence]:
        return [] if sentence.text in texts else [sentence]

    kept = rewritten(report.summary, unless_moved, report.language)
    # A heading goes with the last sentence under it.
    report.summary = [one for one, below in zip_longest(kept, kept[1:]) if claims_in([one, *filter(None, [below])])]
    report.key_points = [point for point in report.key_points if point[0].text not in texts]
    for section in report.sections:
        section.blocks = rewritten(section.blocks, unless_moved, report.language)
    report.sections = [section for section in report.sections if claims_in(section.blocks)]
