"""Without a model, the quotes that stand under each fixed heading."""

from itertools import islice

from research.agents.common.drafts import nothing_found
from research.agents.planner.fixed_headings import fixed_headings
from research.agents.reporter.brief import quote_section, quoted
from research.brief.quotes import quotes
from research.evidence.sources import Passage
from research.flow.task import Task
from research.report.blocks import claims_in, rewritten
from research.report.report import Block, Paragraph, Report, Section
from research.text.words import terms

QUOTES_A_HEADING = 4


def mentions(wanted: set[str], passages: list[Passage], language: str) -> list[Block]:
    """A heading is no question, so a sentence that has most of its words will do where none answers it."""
    found = (
        quote
        for passage in passages
        for quote in quotes(passage, language)
        if 2 * len(wanted.intersection(terms(quote.text, language))) > len(wanted)
    )
    return [
        Paragraph(sentences=[quoted(one, one.text, language) for one in quote.with_context()])
        for quote in islice(found, QUOTES_A_HEADING // 2)
    ]


def quote_under_headings(task: Task, brief: Report, passages: list[Passage]) -> None:
    """Puts the fixed headings first in a brief. What they do not take of its further evidence follows them."""
    if not (headings := fixed_headings(task)):
        return
    words = {passage: set(terms(f"{passage.title} {passage.text}", task.language)) for passage in passages}
    asked = set(terms(task.question, task.language))
    on_subject = {passage.source for passage in passages if asked & words[passage]}

    def about(topic: str) -> list[Block]:
        wanted = set(terms(topic, task.language))
        found = [one for one in passages if wanted & words[one] and (one.source in on_subject or not on_subject)]
        if not found:
            return []
        return quote_section(topic, found, task.language, QUOTES_A_HEADING) or mentions(wanted, found, task.language)

    sections = [
        Section(heading=heading, blocks=about(heading) or about(covers) or nothing_found(heading, task.language))
        for heading, covers in headings
    ]
    placed = {claim.text for section in sections for claim in claims_in(section.blocks)}
    for section in brief.sections:
        section.blocks = rewritten(section.blocks, lambda quote: [] if quote.text in placed else [quote], task.language)
    brief.key_points = [point for point in brief.key_points if point[0].text not in placed]
    brief.sections = [*sections, *(section for section in brief.sections if claims_in(section.blocks))]
