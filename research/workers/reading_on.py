"""The job that reads the rest: the run starts again from its stored steps, and the ladder takes one more turn."""

from collections.abc import Callable

from research.flow.run import Run
from research.messages import msg
from research.models import Job, Query, Status, Step
from research.report.report import Report
from research.report.sections import sections_of
from research.runs.publish import publish, render, take_sources
from research.runs.results import stored_report
from research.workers.researching import chosen_workflow, take_requests
from research.workflows.choosing import run_workflow

# A step for each time that this ended in a report. An attempt that did not is taken up where it stopped.
FINISHED = "rest/"


async def read_rest(run: Run, job: Job) -> Callable[[], object]:
    turn = 1 + sum(key.startswith(FINISHED) for key in run.journal.steps)
    take_requests(run)
    # The podcast stays with the version that it tells of, until its owner asks for another.
    run.options = run.options.model_copy(update={"further_reads": turn, "podcast": False})
    report = await run_workflow(run, await chosen_workflow(run, job))
    await run.steps.abandon()
    version, sources = render(report, msg("Read more of the files")), take_sources(run, report)

    def keep() -> None:
        set_comments_aside(job.query, report)
        publish(job, run, report, version, sources)
        Step.objects.create(query_id=job.query.pk, key=f"{FINISHED}{turn}", result=str(version.version))
        status = Status.PARTIAL if report.shortfalls else Status.DONE
        Query.objects.filter(pk=job.query.pk).update(status=status, notices=run.progress.notices)

    return keep


def set_comments_aside(query: Query, report: Report) -> None:
    """A comment must not end up under another section that happens to take its section's place."""
    before, after = sections_of(stored_report(query)), sections_of(report)
    taken = [name for name, part in before.items() if name in after and part.heading != after[name].heading]
    query.comments.filter(section__in=taken).update(section="earlier")
