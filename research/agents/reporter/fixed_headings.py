"""Headings that a template or the question fixes. Code places them, so that each appears, in order."""

import re
from itertools import islice
from typing import NamedTuple

from research.agents.common.plans import Plan, PlanStep
from research.agents.reporter.brief import quote_section, quoted
from research.agents.reporter.heading_request import heading_request
from research.brief.quotes import quotes
from research.evidence.sources import Passage
from research.flow.options import ReportTemplate
from research.flow.run import Run
from research.messages import msg
from research.report.blocks import claims_in, rewritten
from research.report.phrases import phrase
from research.report.report import Block, Paragraph, Report, Section, Sentence
from research.text.words import terms

# Not the colon in "10:30" or in an address.
COLON = re.compile(r"(?<!\d)[:：](?!/)|[:：](?![\d/])")
QUOTES_A_HEADING = 4
MOST_ASKED = 30


class Fixed(NamedTuple):
    heading: str
    covers: str


def fixed_headings(run: Run) -> list[Fixed]:
    return [as_fixed(line) for line in run.options.template.outline] if run.options.template else []


def as_fixed(line: str) -> Fixed:
    heading, *covers = COLON.split(line, maxsplit=1)
    return Fixed(heading.strip() or line, "".join(covers).strip())


def take_heading_request(run: Run) -> None:
    """The question's headings follow the template's. Without a model, the request's own words would be searched for."""
    subject, asked = heading_request(run.question)
    if len(asked) > MOST_ASKED:
        run.notice(msg("Only the first %(limit)s headings in the question were used.", limit=MOST_ASKED))
        del asked[MOST_ASKED:]
    known = {fixed.heading.casefold() for fixed in fixed_headings(run)}
    if asked:
        template = run.options.template or ReportTemplate(name="")
        outline = (*template.outline, *(line for line in asked if as_fixed(line).heading.casefold() not in known))
        run.options = run.options.model_copy(update={"template": template.model_copy(update={"outline": outline})})
        if not run.has_model and terms(subject, run.language):
            run.question = subject


def with_steps_for_headings(run: Run, plan: Plan) -> Plan:
    """A planner is told of the headings. Without one, each is searched for beside the subject."""
    headings = fixed_headings(run)
    if headings and run.options.no_search:
        # Each step is then written as a section.
        plan.steps = [PlanStep(str(number), fixed.heading, []) for number, fixed in enumerate(headings, 1)]
    elif not run.has_model:
        subject = plan.steps[0].queries[:1]
        for fixed in headings[: run.depth.steps - 1]:
            plan.steps.append(PlanStep(plan.next_id(), fixed.heading, [" ".join([*subject, fixed.heading])]))
    return plan


def nothing_found(heading: str, language: str) -> list[Block]:
    return [Paragraph(sentences=[Sentence(text=phrase(language, "gap_step", title=heading), label=True)])]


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


def quote_under_headings(run: Run, brief: Report, passages: list[Passage]) -> None:
    """Puts the fixed headings first in a brief. What they do not take of its further evidence follows them."""
    if not (headings := fixed_headings(run)):
        return
    words = {passage: set(terms(f"{passage.title} {passage.text}", run.language)) for passage in passages}
    asked = set(terms(run.question, run.language))
    on_subject = {passage.source for passage in passages if asked & words[passage]}

    def about(topic: str) -> list[Block]:
        wanted = set(terms(topic, run.language))
        found = [one for one in passages if wanted & words[one] and (one.source in on_subject or not on_subject)]
        if not found:
            return []
        return quote_section(topic, found, run.language, QUOTES_A_HEADING) or mentions(wanted, found, run.language)

    sections = [
        Section(heading=heading, blocks=about(heading) or about(covers) or nothing_found(heading, run.language))
        for heading, covers in headings
    ]
    placed = {claim.text for section in sections for claim in claims_in(section.blocks)}
    for section in brief.sections:
        section.blocks = rewritten(section.blocks, lambda quote: [] if quote.text in placed else [quote], run.language)
    brief.key_points = [point for point in brief.key_points if point[0].text not in placed]
    brief.sections = [*sections, *(section for section in brief.sections if claims_in(section.blocks))]
