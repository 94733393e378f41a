"""Stores a finished report with all that it leads to."""

from collections.abc import Iterable

from django.db.models import Max

from research import models
from research.evidence.sources import Source
from research.flow.run import Run
from research.publishing.formats.html import render_html
from research.publishing.formats.markdown import render_markdown
from research.report.report import Report
from research.runs import loans


def render(report: Report, note: str = "") -> models.Report:
    """An unsaved version. Rendering is slow enough to keep out of a transaction."""
    return models.Report(
        title=report.title,
        data=report.model_dump(mode="json", round_trip=True),
        markdown=render_markdown(report),
        html=render_html(report),
        note=note,
    )


def publish(job: models.Job, run: Run, report: Report, version: models.Report) -> None:
    query = job.query
    store_sources(query, run.sources.values(), cited=set(report.numbers()))
    loans.note_uncited(query, report)
    add_version(query, version)
    images = (models.Image(query=query, name=name, data=data) for name, data in run.services.images.items())
    models.Image.objects.bulk_create(images, ignore_conflicts=True)


def add_version(query: models.Query, version: models.Report) -> None:
    """Makes it the one that is shown. The caller has locked the query's row."""
    version.query = query
    version.version = (query.versions.aggregate(last=Max("version"))["last"] or 0) + 1
    version.save()
    models.Query.objects.filter(pk=query.pk).update(report=version)


def store_sources(query: models.Query, sources: Iterable[Source], cited: set[str]) -> None:
    models.Source.objects.filter(query=query).delete()
    models.Source.objects.bulk_create(
        models.Source(
            query=query,
            key=source.key,
            kind=source.kind,
            url=source.url or "",
            title=source.title,
            status=source.status,
            reason=source.reason or "",
            seen=source.seen,
            score=source.score,
            score_reasons=source.score_reasons,
            published=source.content.published,
            retrieved=source.retrieved,
            content=source.content.model_dump(mode="json", round_trip=True) if source.key in cited else None,
        )
        for source in sources
    )
