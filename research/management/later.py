"""Later work on a report, carried out by the command that asked for it."""

from collections.abc import Callable
from threading import Event, Thread

from django.db import connection

from research.config.configuration import Configuration
from research.models import Job, Podcast, Query
from research.report.phrases import phrase

POLL_SECONDS = 1


def finish_jobs(query: Query, tell: Callable[[str], None], configuration: Configuration | None = None) -> None:
    """One may queue another, as a script does its recording."""
    while job := query.jobs.filter(inline=True, error="").exclude(kind=Job.RESEARCH).first():
        from research.workers.inline import run_inline

        done = Event()
        watcher = Thread(target=show_progress, args=(job, done, tell))
        watcher.start()
        try:
            run_inline(job, configuration)
        except KeyboardInterrupt:
            Job.objects.filter(pk=job.pk).delete()
            raise
        finally:
            done.set()
            watcher.join()
    query.refresh_from_db()


def show_progress(job: Job, done: Event, tell: Callable[[str], None]) -> None:
    told = ""
    while not done.wait(POLL_SECONDS):
        progress = Job.objects.filter(pk=job.pk).values_list("progress", flat=True).first()
        if progress and progress != told:
            tell(told := progress)
    connection.close()


def script_as_markdown(query: Query) -> str:
    """Empty when there is no podcast."""
    podcast = Podcast.objects.filter(query=query).defer("audio").first()
    if podcast is None:
        return ""
    hosts = {f"Host {number}": phrase(query.language, "host", number=number) for number in (1, 2)}
    lines = [f"**{hosts.get(line['speaker'], line['speaker'])}:** {line['content']}" for line in podcast.lines]
    return "\n\n".join([f"# {podcast.title}", *lines]).replace("<", "\\<") + "\n"
