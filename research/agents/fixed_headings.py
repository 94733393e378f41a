"""Headings that a template or the question fixes. Code places them, so that each appears, in order."""

import re
from typing import NamedTuple

from research.agents.brief import quote_section
from research.agents.heading_request import heading_request
from research.agents.plans import Plan, PlanStep
from research.evidence.editing import claims_in, rewritten
from research.evidence.phrases import phrase
from research.evidence.report import Block, Paragraph, Report, Section, Sentence
from research.evidence.sources import Passage
from research.evidence.words import terms
from research.flow.options import ReportTemplate
from research.flow.run import Run

# Not the colon in "10:30" or in an address.
COLON = re.compile(r"(?<!\d)[:：](?!/)|[:：](?![\d/])")
QUOTES_A_HEADING = 4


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
    known = {fixed.heading.casefold() for fixed in fixed_headings(run)}
    if asked:
        template = run.options.template or ReportTemplate(name="")
        outline = (*template.outline, *(line for line in asked if as_fixed(line).heading.casefold() not in known))
        run.options = run.options.model_copy(update={"template": template.model_copy(update={"outline": outline})})
        if not run.has_model and terms(subject, run.language):
            run.question = subject


def with_steps_for_headings(run: Run, plan: Plan) -> Plan:
    """A planner is told of the headings. Without one, each is searched for beside the subject."""
    if not run.has_model:
        subject = plan.steps[0].queries[:1]
        for fixed in fixed_headings(run)[: run.depth.steps - 1]:
            plan.steps.append(PlanStep(plan.next_id(), fixed.heading, [" ".join([*subject, fixed.heading])]))
    return plan


def nothing_found(heading: str, language: str) -> list[Block]:
    return [Paragraph(sentences=[Sentence(text=phrase(language, "gap_step", title=heading), label=True)])]


def quote_under_headings(run: Run, brief: Report, passages: list[Passage]) -> None:
    """Puts the fixed headings first in a brief. What they do not take of its further evidence follows them."""
    if not (headings := fixed_headings(run)):
        return
    words = {passage: set(terms(f"{passage.title} {passage.text}", run.language)) for passage in passages}
    asked = set(terms(run.question, run.language))
    on_subject = {passage.source for passage in passages if asked & words[passage]}

    def quotes(topic: str) -> list[Block]:
        wanted = set(terms(topic, run.language))
        found = [one for one in passages if wanted & words[one] and (one.source in on_subject or not on_subject)]
        return quote_section(topic, found, run.language, QUOTES_A_HEADING) if found else []

    sections = [
        Section(heading=heading, blocks=quotes(heading) or quotes(covers) or nothing_found(heading, run.language))
        for heading, covers in headings
    ]
    placed = {claim.text for section in sections for claim in claims_in(section.blocks)}
    for section in brief.sections:
        section.blocks = rewritten(section.blocks, lambda quote: [] if quote.text in placed else [quote], run.language)
    brief.key_points = [point for point in brief.key_points if point[0].text not in placed]
    brief.sections = [*sections, *(section for section in brief.sections if claims_in(section.blocks))]
