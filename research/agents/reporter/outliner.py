"""The outline that the sections are written from, side by side: what each covers, and with which passages."""

import re
from typing import Annotated

from pydantic import BaseModel

from research.agents.common.dossier import Dossier, interleave
from research.agents.common.drafts import Draft, Part, show_outline
from research.agents.common.plans import MOST_CRITERIA, MOST_ITEMS, Lenient, heading, headings
from research.agents.common.prompting import Shelf, prompt
from research.agents.planner.fixed_headings import as_fixed, fixed_headings
from research.agents.reporter.portions import needs_one_writer, tell_of_surplus, with_documents
from research.agents.researcher.coverage import reading_of
from research.agents.researcher.reader import best_passages
from research.evidence.retrieval.ranking import choose, rank
from research.evidence.sources import Passage
from research.flow.calls import Request
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg
from research.report.phrases import base_language, phrase
from research.text.languages import detect

NARROW_WORDS = 220
MOST_SUMMARY_WORDS = 260
MOST_SHOWN = 160
# A section is not asked for more words than its evidence can carry.
WORDS_A_PASSAGE = 90


class ProposedSection(BaseModel):
    heading: str
    covers: Annotated[str, Lenient] = ""
    passages: Annotated[list[str], Lenient] = []


class Outline(BaseModel):
    title: Annotated[str, Lenient] = ""
    sections: list[ProposedSection]
    items: Annotated[list[str], Lenient] = []
    criteria: Annotated[list[str], Lenient] = []


async def make_outline(run: Run, dossier: Dossier) -> Draft:
    plan, template = dossier.plan, run.options.template
    fixed = bool(template and template.outline)
    words = (template and template.words) or (NARROW_WORDS if plan.narrow and not fixed else run.depth.words)
    summary = Part("summary", phrase(run.language, "summary"), [], min(MOST_SUMMARY_WORDS, max(80, words // 4)))
    draft = Draft(plan.title, [], summary, reading=reading_of(run.sources, dossier))
    proposed = []
    if not (fixed or plan.narrow) and needs_one_writer(run, dossier):
        covers = "; ".join(step.title for step in plan.steps)
        passages = [*dossier.calculated(run.sources), *dossier.passages()]
        proposed = [Part("1", phrase(run.language, "details"), passages, 0, covers, has_subheadings=True)]
    elif fixed or not (plan.narrow or run.options.depth == "quick"):
        proposed = await ask_for_outline(run, dossier, draft, words)
    draft.parts = await under_fixed_headings(run, dossier, proposed) if fixed else proposed or from_plan(run, dossier)
    share_words(draft.parts, words - summary.words, len(dossier.whole))
    draft.parts = await with_documents(run, dossier, draft.parts)
    tell_of_surplus(run, dossier, draft)
    if len(plan.items) > 1 and plan.criteria:
        draft.parts.insert(0, Part("table", phrase(run.language, "comparison"), [], 0, is_table=True))
    show_outline(run.progress, draft)
    return draft


def share_words(parts: list[Part], words: int, shared: int) -> None:
    """Evenly, but what a section's evidence cannot carry goes to those with more."""
    for done, part in enumerate(sorted(parts, key=lambda part: len(part.passages))):
        carried = WORDS_A_PASSAGE * max(len(part.passages), shared // len(parts))
        part.words = max(60, min(words // (len(parts) - done), carried)) // 10 * 10
        words -= part.words


async def ask_for_outline(run: Run, dossier: Dossier, draft: Draft, words: int) -> list[Part]:
    def vet(outline: Outline) -> None:
        if not any(heading(section.heading) for section in outline.sections):
            raise UnusableReply(msg("The outline needs at least one section with a heading."))

    plan, template = dossier.plan, run.options.template
    most = len(template.outline) if template and template.outline else run.depth.steps
    shelf = Shelf(run, [*dossier.calculated(run.sources), *dossier.whole, *dossier.passages()[:MOST_SHOWN]])
    compared = plan.items or (["things still to be found"] if plan.criteria else [])
    asked = prompt(run, "outline", shelf, most=most, words=words, compared=compared, plan=plan, reading=draft.reading)
    longest = {"sections": most, "passages": len(shelf.by_id), "items": MOST_ITEMS, "criteria": MOST_CRITERIA}
    try:
        outline = await run.calls.decide(
            Request("outline", "reporter", asked, 400 + 160 * most, longest=longest), Outline, vet
        )
    except UnusableReply as problem:
        run.progress.fall_back("short_outline", msg("outline the report"), problem)
        return []
    draft.title = heading(outline.title) or draft.title
    # A small model fills every list with passage ids.
    outline.items = [item for item in outline.items if item not in shelf.by_id]
    outline.criteria = [criterion for criterion in outline.criteria if criterion not in shelf.by_id]
    if plan.criteria or outline.criteria:
        # The outline may rename and add, but a row or column that it dropped would hide what was not found.
        plan.items = max(headings(outline.items, MOST_ITEMS), plan.items, key=len)
        plan.criteria = max(headings(outline.criteria, MOST_CRITERIA), plan.criteria, key=len)
    sections = list(
        {heading(section.heading): section for section in outline.sections if heading(section.heading)}.items()
    )
    parts = []
    # Among fixed headings, one that the model added must not push out the last.
    for number, (title, section) in enumerate(sections if fixed_headings(run) else sections[:most], 1):
        passages = shelf.pick(section.passages) or matching(run, dossier, f"{title} {section.covers}")
        parts.append(Part(str(number), title, passages, 0, heading(section.covers)))
    return parts


async def under_fixed_headings(run: Run, dossier: Dossier, proposed: list[Part]) -> list[Part]:
    """The model chooses the passages and may translate a template. It cannot drop, add or move a heading."""
    wanted = fixed_headings(run)
    by_name = {bare(part.heading): part for part in proposed}
    in_step = len(proposed) == len(wanted) and by_name.keys().isdisjoint(bare(fixed.heading) for fixed in wanted)
    outline = " ".join(map(" ".join, wanted))
    translated = in_step and base_language(run.language) not in ("en", detect(outline))
    parts = []
    for place, (title, covers) in enumerate(wanted):
        own = proposed[place] if translated else by_name.get(bare(title))
        if own and translated and title.casefold() not in run.question.casefold():
            title = own.heading
        passages = own.passages if own else await evidence_for(run, dossier, f"{title} {covers}")
        parts.append(Part(str(place + 1), title, passages, 0, covers or (own.covers if own else ""), fixed=True))
    return parts


def bare(title: str) -> str:
    """Without a number, punctuation or what it covers."""
    return "".join(filter(str.isalnum, re.sub(r"^\d{1,2}[.)] ", "", as_fixed(title).heading))).casefold()


async def evidence_for(run: Run, dossier: Dossier, topic: str) -> list[Passage]:
    """The writer decides whether there is anything to say: a recommendation's evidence never has that word in it."""
    most = run.depth.passages
    by_words = await best_passages(run, [topic], dossier.sources(), most // 2)
    return list(dict.fromkeys([*by_words, *dossier.calculated(run.sources), *dossier.passages()]))[:most]


def from_plan(run: Run, dossier: Dossier) -> list[Part]:
    """One section a step. A passage that several steps kept goes to the one that ranked it highest."""
    calculated = dossier.calculated(run.sources)
    if dossier.plan.narrow:
        passages = [*calculated, *dossier.passages()[: run.depth.passages + 2]]
        return [Part("1", phrase(run.language, "details"), passages, 0, "the evidence for the answer, step by step")]
    parts = [Part(finding.step.id, finding.step.title, [], 0) for finding in dossier.findings]
    taken: set[Passage] = set()
    offers = [
        [(part, passage) for passage in finding.passages] for part, finding in zip(parts, dossier.findings, strict=True)
    ]
    for part, passage in interleave(offers):
        if passage not in taken:
            part.passages.append(passage)
            taken.add(passage)
    if calculated:
        max(parts, key=lambda part: sum(score for score, _ in rank(part.heading, calculated, run.language))).passages[
            :0
        ] = calculated
    return [part for part in parts if part.passages]


def matching(run: Run, dossier: Dossier, topic: str) -> list[Passage]:
    return choose([topic], [*dossier.calculated(run.sources), *dossier.passages()], run.language, run.depth.passages)
