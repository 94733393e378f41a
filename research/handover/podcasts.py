"""A query's podcast: asking for one, storing it, and how far it has come."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from research.db.storable import storable
from research.handover import later
from research.messages import msg
from research.models import Job, Podcast, Query
from research.refusals import WrongState
from research.report.report import Script
from research.runs import jobs
from research.runs.audience import Audience, podcast_for
from research.runs.control import locked


@transaction.atomic
def request_podcast(query: Query, *, inline: bool = False) -> Job:
    """From the version that is shown. An earlier podcast stays until the new one is whole."""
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
    """Records the newest script, as after a voice has been installed."""
    query = locked(query)
    if not Podcast.objects.filter(query=query).exists():
        raise WrongState(_("This query has no podcast script. Ask for a podcast first."))
    if not inline and (job := later.under_way(query, Job.AUDIO)):
        return job
    query.jobs.filter(kind=Job.PODCAST).exclude(error="").delete()
    return jobs.enqueue(query, Job.AUDIO, inline=inline, **unrecorded(query))


@transaction.atomic
def cancel_podcast(query: Query) -> None:
    """Stops the work, or dismisses its failure. A new script was paid for, so it stays until it is dismissed."""
    query = locked(query)
    query.jobs.filter(kind=Job.PODCAST).delete()
    recording = query.jobs.filter(kind=Job.AUDIO)
    stopped = {"error": msg("The recording was cancelled."), "epoch": F("epoch") + 1, "lease_until": None}
    if not (unrecorded(query) and recording.filter(error="").update(**stopped, worker="")):
        recording.delete()


def store_script(job: Job, script: Script, version: int) -> None:
    """While there is a podcast to listen to, its successor's script waits in the job that records it."""
    fields = {**storable(script.model_dump()), "version": version}
    if Podcast.objects.filter(query=job.query, audio__isnull=False).exists():
        jobs.enqueue(job.query, Job.AUDIO, inline=job.inline, **fields)
    else:
        Podcast.objects.update_or_create(query=job.query, defaults={**fields, "created": timezone.now()})
        jobs.enqueue(job.query, Job.AUDIO, inline=job.inline)


def unrecorded(query: Query) -> dict[str, Any]:
    """The `title`, `lines` and `version` of a script that waits to replace the podcast, or nothing."""
    return query.jobs.filter(kind=Job.AUDIO).values_list("arguments", flat=True).first() or {}


def podcast_of(query: Query, audience: Audience = Audience.OWNER) -> dict[str, Any]:
    """`script` is None until there is one, and `job` is None when nothing is waiting, running or has failed."""
    podcast = podcast_for(audience, query)
    shown = query.versions.filter(pk=query.report_id or 0).values_list("version", flat=True).first()
    return {
        "script": podcast and {"title": podcast.title, "lines": podcast.lines},
        "has_audio": bool(podcast and podcast.starts),
        "starts": podcast.starts if podcast else [],
        "outdated": bool(podcast and podcast.version != shown),
        "job": later.state_of(query, Job.PODCAST, Job.AUDIO),
    }
