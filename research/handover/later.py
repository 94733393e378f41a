"""What all later work on a finished report shares: a podcast, its audio, a revision, a check, reading the rest."""

from typing import Any

from django.utils.translation import gettext as _

from research.config.configuration import load_configuration
from research.models import Job, Query
from research.refusals import WrongState
from research.usage import spending


def uses_model(query: Query) -> bool:
    return load_configuration().model.configured and not query.options.get("no_model")


def allow_spending(query: Query) -> None:
    spending.allow_later_work(query, load_configuration())


def require_report(query: Query) -> None:
    if not query.report_id:
        raise WrongState(_("This query has no report."))


def under_way(query: Query, *kinds: str) -> Job | None:
    return query.jobs.filter(kind__in=kinds, error="").first()


def step_key(job: Job) -> str:
    """A job that is resumed finds its own steps, and one that is asked for again starts afresh."""
    return f"{job.kind}/{job.pk}"


def state_of(query: Query, *kinds: str) -> dict[str, Any] | None:
    """The latest job of these kinds, or None when nothing is left to do."""
    job = query.jobs.filter(kind__in=kinds).last()
    return state_of_job(job) if job else None


def state_of_job(job: Job) -> dict[str, Any]:
    status = "failed" if job.error else "running" if job.lease_until else "queued"
    return {"kind": job.kind, "status": status, "progress": job.progress, "error": job.error or None}
