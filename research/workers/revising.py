"""The jobs that revise a section, and judge sentences that a user changed."""

import asyncio
from collections.abc import Callable
from functools import partial

from research.agents.critic.judge import check_sentences
from research.agents.reporter.reviser import revise
from research.citing.rewording import by_rules
from research.db.database import in_database
from research.errors import ResearchError
from research.evidence.sources import PRIVATE_KINDS
from research.flow.run import Run
from research.handover.editing import save_version
from research.handover.later import step_key
from research.llm.types import UnusableReply
from research.messages import msg, series
from research.models import Job, Query
from research.report.phrases import phrase
from research.report.report import Report, Sentence
from research.report.sections import sections_of, set_section
from research.runs.publish import render
from research.runs.results import stored_report
from research.runs.stored_sources import cited_sources


async def revise_section(run: Run, job: Job) -> Callable[[], object]:
    section = job.arguments["section"]
    await load_sources(run, job)
    before = sections_of(await in_database(stored_report, job.query))[section]
    run.progress.log(msg("Revising “%(heading)s”", heading=before.heading))
    try:
        blocks = await revise(run, step_key(job), before, job.arguments["instruction"])
    except UnusableReply as problem:
        raise ResearchError(
            msg("The model could not revise the section, so it was left as it was. %(cause)s", cause=problem)
        ) from problem

    def keep() -> None:
        query = Query.objects.get(pk=job.query.pk)
        report = stored_report(query)
        set_section(report, section, blocks)
        report.note_own_words()
        save_version(query, report, run.sources, series([job.arguments["note"], *run.progress.notices]))

    return keep


async def check_changes(run: Run, job: Job) -> Callable[[], object]:
    """Takes in earlier changes too, whose own job this one may have replaced."""
    await load_sources(run, job)
    version = await in_database(lambda: job.query.versions.get(pk=job.arguments["report"]))
    waiting = [s for s in Report.model_validate(version.data).claims() if s.edited and awaits_judge(run, s)]
    judged = {sentence.model_dump_json(): sentence for sentence in waiting}
    run.progress.log(msg("Checking the changed text"))
    await check_sentences(run, step_key(job), waiting)
    for sentence in waiting:
        # The judge's reason may quote the very words of a file that the edit took out, and everyone sees a reason.
        if sentence.verdict == "unsupported" and any(
            run.sources[c.source].kind in PRIVATE_KINDS for c in sentence.citations
        ):
            sentence.reason = phrase(run.language, "reason_contradicted")
    if run.progress.shortfalls:
        raise ResearchError(
            msg("The change is saved, but only the rules checked it. %(cause)s", cause=series(run.progress.notices))
        )
    return partial(store_verdicts, job.query, judged)


async def load_sources(run: Run, job: Job) -> None:
    run.sources.update(await in_database(cited_sources, job.query))
    await asyncio.to_thread(lambda: [run.sources.passages_of(source) for source in run.sources.values()])


def awaits_judge(run: Run, sentence: Sentence) -> bool:
    finding = by_rules(sentence, sentence.citations, run.sources, run.language, run.question)
    return not finding.final and (sentence.verdict, sentence.reason) == (finding.verdict, finding.reason)


def store_verdicts(query: Query, judged: dict[str, Sentence]) -> None:
    """A verdict changes no text, so it goes into every version that has the sentence, and makes no new one."""
    for version in query.versions.filter(version__gt=1).defer("markdown", "html"):
        report = Report.model_validate(version.data)
        found = [(s, judged[key]) for s in report.claims() if s.edited and (key := s.model_dump_json()) in judged]
        for sentence, checked in found:
            sentence.verdict, sentence.reason = checked.verdict, checked.reason
        if found:
            new = render(report)
            query.versions.filter(pk=version.pk).update(data=new.data, markdown=new.markdown, html=new.html)
