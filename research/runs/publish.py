"""Stores a finished report with all that it leads to."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from research import models
from research.evidence.sources import Source
from research.flow.run import Run
from research.publishing.formats.html import article, stored_image
from research.publishing.formats.markdown import Writer
from research.publishing.layout import lay_out
from research.report.grids import grid_of
from research.report.report import Report
from research.runs import loans

# Pages that were read but not cited are kept for follow-ups: this long, and the best of them up to this much text.
UNCITED_KEPT, UNCITED_CHARACTERS = timedelta(days=30), 2_000_000


def render(report: Report, note: str = "") -> models.Report:
    """An unsaved version. Rendering is slow enough to keep out of a transaction."""
    document = lay_out(report)
    return models.Report(
        title=report.title,
        data=report.model_dump(mode="json", round_trip=True),
        markdown=Writer(None).write(document),
        html=article(document, stored_image),
        note=note,
    )


def publish(job: models.Job, run: Run, report: Report, version: models.Report) -> None:
    query = job.query
    cited = set(report.numbers())
    # Storing a large file's text takes several copies of it, and its passages are no longer needed.
    run.sources.passages.clear()
    run.sources.units.clear()
    store_sources(query, run.sources.values(), cited, spare=worth_keeping(run.sources.values(), cited))
    loans.note_cited(query, report)
    add_version(query, version)
    if grid := grid_of(report):
        # The planner may have chosen them, and a rerun must ask the same.
        columns = [column.model_dump(mode="json") for column in grid.columns]
        models.Query.objects.filter(pk=query.pk).update(options=query.options | {"columns": columns})
    images = (models.Image(query=query, name=name, data=data) for name, data in run.services.images.items())
    models.Image.objects.bulk_create(images, ignore_conflicts=True)


def add_version(query: models.Query, version: models.Report) -> None:
    """Makes it the one that is shown. The caller has locked the query's row."""
    version.query = query
    version.version = (query.versions.aggregate(last=Max("version"))["last"] or 0) + 1
    version.save()
    models.Query.objects.filter(pk=query.pk).update(report=version)


def worth_keeping(sources: Collection[Source], cited: set[str]) -> set[str]:
    """Only pages: a user's own files are kept as they are, and a borrowed one must not outlast its loan."""
    pages = [one for one in sources if one.kind == "page" and one.status == "read" and one.key not in cited]
    kept, room = set(), UNCITED_CHARACTERS
    for page in sorted(pages, key=lambda page: -(page.score or 0)):
        if len(page.content.text) <= room:
            kept.add(page.key)
            room -= len(page.content.text)
    return kept


def store_sources(
    query: models.Query, sources: Collection[Source], cited: set[str], spare: Collection[str] = ()
) -> None:
    """The text of `spare` ones is kept for a while. Those that an earlier version cites stay as they are."""
    query.sources.exclude(content__isnull=False, kept_until=None).delete()
    until, with_text = timezone.localdate() + UNCITED_KEPT, {*cited, *spare}
    rows = (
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
            content=source.content.model_dump(mode="json", round_trip=True) if source.key in with_text else None,
            kept_until=until if source.key in spare else None,
        )
        for source in sources
    )
    models.Source.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["query", "key"], update_fields=["seen"]
    )
