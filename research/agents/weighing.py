"""Where sources answer with different figures, the summary says so and cites each, whoever wrote it."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import zip_longest

from research.agents.brief import quoted
from research.evidence.editing import claims_in, rewritten
from research.evidence.phrases import phrase
from research.evidence.question import understand
from research.evidence.report import Paragraph, Report, Sentence
from research.evidence.rivals import Answer, answers, rivals
from research.evidence.scoring import is_changing, site_kind
from research.evidence.sources import Passage, Source

MOST_SIDES = 3


def weigh_figures(
    report: Report, question: str, passages: Sequence[Passage], sources: Mapping[str, Source], today: date
) -> None:
    """For what changes, such as a price, the newest first-hand source comes first, and each figure has its date."""
    found = list(answers(understand(question, report.language), passages))
    said = [claim for claim in claims_in(report.summary) if claim.verdict != "unsupported"]
    first = next((answer for claim in said for answer in found if gives(claim, answer)), None)
    if not first:
        return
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
        if changing:
            shown.append(dateline(sources[side.quote.passage.source], report.language))
    if report.kind == "brief":
        drop(report, {answer.quote.text for answer in group})
        report.summary.insert(0, Paragraph(sentences=shown))
    elif not is_settled(said, sides, changing=changing):
        report.summary.append(Paragraph(sentences=shown))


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
