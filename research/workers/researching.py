"""The research job: runs a workflow, and stores how it ended."""

import asyncio
from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.utils import timezone

from research.agents.planner.podcast_request import take_podcast_request
from research.agents.watcher.updating import update
from research.config.configuration import configured_workflows
from research.db.database import in_database
from research.flow.run import Paused, Run
from research.handover.podcasts import store_script
from research.library.templates import in_report_language
from research.messages import series
from research.models import Job, Plan, Query, Status
from research.runs.jobs import lock_query
from research.runs.publish import as_stored, publish, render, store_sources, take_sources
from research.runs.telling import Kind, tell_of_run
from research.watches.baseline import watched_for
from research.watches.reruns import keep_outcome
from research.workflows.catalogue import find
from research.workflows.choosing import run_workflow
from research.workflows.loading import Workflow


async def research(run: Run, job: Job) -> Callable[[], object]:
    run.progress.emit("workflow:start", question=run.question)
    take_requests(run)
    try:
        write = partial(run_workflow, run, await chosen_workflow(run, job))
        watched = await in_database(watched_for, job.query) if job.query.watched_by_id else None
        updated = watched and await update(run, watched, write)
        report = updated.report if updated else await write()
    except Paused as pause:
        run.progress.emit("workflow:waiting", **pause.request)
        return partial(keep_waiting, job, pause)
    except Exception:
        # Someone whose run failed needs to see which sources could not be read, and why.
        await in_database(keep_findings, job, run)
        raise
    finally:
        await run.steps.abandon()
    version, sources = render(report), take_sources(run, report)
    status = Status.PARTIAL if report.shortfalls or run.podcast_fell_short else Status.DONE
    run.progress.emit("workflow:end", durationMs=round(run.budget.seconds * 1000), status=status)

    def keep() -> None:
        publish(job, run, report, version, sources)
        if run.script:
            store_script(job, run.script, version.version)
        end = {"status": status, "notices": run.progress.notices, "language": run.language, "finished": timezone.now()}
        Query.objects.filter(pk=job.query.pk).update(**end)
        if updated:
            keep_outcome(job.query, updated)
        else:
            tell_of_run(job.query, Kind.FINISHED, series(report.shortfalls), inline=job.inline)

    return keep


def take_requests(run: Run) -> None:
    take_podcast_request(run)
    run.options = in_report_language(run.options, run.language)


async def chosen_workflow(run: Run, job: Job) -> Workflow | None:
    """A worker opens no file that a query names, even when the portal retries a query from the command line."""
    if not run.options.workflow:
        return None
    return await asyncio.to_thread(find, run.options.workflow, configured_workflows(), files=job.inline)


def keep_waiting(job: Job, pause: Paused) -> None:
    query = job.query
    Plan.objects.update_or_create(query=query, defaults={"review": {"key": pause.key, **pause.request}})
    # What the user makes of the plan is no answer to the bare question.
    Query.objects.filter(pk=query.pk).update(status=Status.WAITING, cache_key="")
    tell_of_run(query, Kind.REVIEW, inline=job.inline)


@transaction.atomic
def keep_findings(job: Job, run: Run) -> None:
    if lock_query(job.query.pk) and Job.objects.filter(pk=job.pk, epoch=job.epoch).exists():
        store_sources(job.query, as_stored(run.sources.values()))
        Query.objects.filter(pk=job.query.pk).update(notices=run.progress.notices)
