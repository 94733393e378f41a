"""Answers from the model's own knowledge. They cite nothing, and every output labels them so."""

from research.agents.common.drafts import Draft, Part, show_outline
from research.agents.common.plans import Plan, PlanStep, set_status, show_plan
from research.agents.common.prompting import Shelf, length, prompt
from research.agents.common.prose import write_prose
from research.agents.planner.fixed_headings import fixed_headings
from research.citing.citations import parse_blocks
from research.errors import ResearchError
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg, series
from research.reading.text import clean
from research.report.phrases import phrase
from research.report.report import Report

SUMMARY_WORDS = 120
MOST_WORDS_A_STEP = 350


async def answer_unsourced(run: Run, plan: Plan) -> Report:
    draft = Draft(plan.title, [], Part("summary", phrase(run.language, "summary"), [], SUMMARY_WORDS))
    if plan.reply:
        draft.summary.blocks = parse_blocks(clean(plan.reply), {}, run.language)
    else:
        words = min(MOST_WORDS_A_STEP, run.depth.words // (len(plan.steps) + 1))
        draft.parts = [Part(step.id, step.title, [], words, fixed=bool(fixed_headings(run))) for step in plan.steps]
        show_plan(run.progress, plan)
        show_outline(run.progress, draft)
        steps = zip([draft.summary, *draft.parts], [None, *plan.steps], strict=True)
        results(await parallel(recall(run, draft, part, step) for part, step in steps))
    report = draft.as_report(run, [])
    if not report.claims():
        raise ResearchError(series([msg("The model gave no usable answer."), *run.progress.notices]))
    for sentence in report.claims():
        sentence.verdict, sentence.reason = "unchecked", phrase(run.language, "reason_unsourced")
    report.kind = "unsourced"
    return report


async def recall(run: Run, draft: Draft, part: Part, step: PlanStep | None) -> None:
    others = [other.heading for other in draft.parts if other is not part]
    asked = prompt(run, "recall", heading=step and step.title, others=others, length=length(run, part.words))
    if step:
        set_status(run.progress, step, "running")
    try:
        part.blocks = (await write_prose(run, f"recall/{part.id}", part, Shelf(run, []), asked)).blocks
    except UnusableReply as problem:
        run.progress.fall_back(
            "short_step", msg("answer “%(heading)s”", heading=part.heading), problem, title=part.heading
        )
    if step:
        set_status(run.progress, step, "done" if part.blocks else "failed")
