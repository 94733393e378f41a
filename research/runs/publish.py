"""Stores a finished report with all that it leads to."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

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

# Those of a `models.Source`.
Fields = dict[str, Any]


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


def take_sources(run: Run, report: Report) -> list[Fields]:
    """The run is left without them. Storing a large file takes several copies, for which its whole text makes room."""
    cited = set(report.numbers())
    taken = as_stored(run.sources.values(), cited, spare=worth_keeping(run.sources.values(), cited))
    run.sources.clear()
    return taken


def publish(job: models.Job, run: Run, report: Report, version: models.Report, sources: list[Fields]) -> None:
    query = job.query
    store_sources(query, sources)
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


def as_stored(sources: Collection[Source], cited: Collection[str] = (), spare: Collection[str] = ()) -> list[Fields]:
    """The text of `spare` ones is kept for a while."""
    until, with_text = timezone.localdate() + UNCITED_KEPT, {*cited, *spare}
    return [
        {
            "key": source.key,
            "kind": source.kind,
            "url": source.url or "",
            "title": source.title,
            "status": source.status,
            "reason": source.reason or "",
            "seen": source.seen,
            "score": source.score,
            "score_reasons": source.score_reasons,
            "published": source.content.published,
            "retrieved": source.retrieved,
            "content": source.content.model_dump(mode="json", round_trip=True) if source.key in with_text else None,
            "kept_until": until if source.key in spare else None,
        }
        for source in sources
    ]


def store_sources(query: models.Query, sources: list[Fields]) -> None:
    """Those that an earlier version cites stay as they are."""
    query.sources.exclude(content__isnull=False, kept_until=None).delete()
    models.Source.objects.bulk_create(
        (models.Source(query=query, **fields) for fields in sources),
        # Of several rows in one statement, SQLite makes one more copy, and a file may be large.
        batch_size=1 if any(fields["kind"] == "file" and fields["content"] for fields in sources) else None,
        update_conflicts=True,
        unique_fields=["query", "key"],
        update_fields=["seen"],
    )
