"""A query's podcast: asking for one, storing it, and how far it has come."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from research.evidence.report import Script
from research.models import Job, Podcast, Query
from research.runs import jobs, later
from research.runs.control import locked
from research.runs.journal import storable
from research.runs.refusals import WrongState


@transaction.atomic
def request_podcast(query: Query, *, inline: bool = False) -> Job:
    """From the version that is shown. An earlier podcast stays until the new script is written."""
    query = locked(query)
    later.require_report(query)
    if not inline:
        if job := later.under_way(query, Job.PODCAST):
            return job
        if later.uses_model(query):
            later.allow_spending(query)
    return jobs.enqueue(query, Job.PODCAST, inline=inline, report=query.report_id)


@transaction.atomic
def request_audio(query: Query, *, inline: bool = False) -> Job:
    """Records the stored script, as after a voice has been installed."""
    query = locked(query)
    if not Podcast.objects.filter(query=query).exists():
        raise WrongState(_("This query has no podcast script. Ask for a podcast first."))
    if not inline and (job := later.under_way(query, Job.AUDIO)):
        return job
    query.jobs.filter(kind=Job.PODCAST).exclude(error="").delete()
    return jobs.enqueue(query, Job.AUDIO, inline=inline)


def store_script(job: Job, script: Script, version: int) -> None:
    fields = {**storable(script.model_dump()), "version": version, "created": timezone.now()}
    Podcast.objects.update_or_create(query=job.query, defaults={**fields, "audio": None, "starts": []})
    jobs.enqueue(job.query, Job.AUDIO, inline=job.inline)


def podcast_of(query: Query) -> dict[str, Any]:
    """`script` is None until there is one, and `job` is None when nothing is waiting, running or has failed."""
    podcast = Podcast.objects.filter(query=query).defer("audio").first()
    shown = query.versions.filter(pk=query.report_id or 0).values_list("version", flat=True).first()
    return {
        "script": podcast and {"title": podcast.title, "lines": podcast.lines},
        "has_audio": bool(podcast and podcast.starts),
        "starts": podcast.starts if podcast else [],
        "outdated": bool(podcast and podcast.version != shown),
        "job": later.state_of(query, Job.PODCAST, Job.AUDIO),
    }
