"""Finished queries put straight into the database, for pages that only show them."""

from collections import defaultdict

from django.utils import timezone

from research.flow.options import Options
from research.models import Image, Query, Source, Status
from research.reading.types import Content
from research.runs.publish import add_version, render
from tests.doubles.reports import sample_images, sample_report

UNCITED = "Only the stored page has this paragraph."


def store_query(owner, question="Should the Leeds office get a heat pump?", **fields):
    return Query.objects.create(owner=owner, question=question, **{"options": Options(web=True).model_dump(), **fields})


def store_report(owner, report=None, **fields):
    """With a stored page for each reference, one that was read but not cited, and one that was unreachable."""
    report = report or sample_report()
    query = store_query(owner, **{"status": Status.DONE, "finished": timezone.now(), "seconds": 42, **fields})
    add_version(query, render(report))
    texts = page_texts(report)
    cited = [
        Source(
            key=entry.source,
            kind=entry.kind,
            url=entry.url or "",
            title=entry.title,
            retrieved=entry.retrieved,
            score=0.82 if entry.url else None,
            score_reasons=["has all of the question's key words", "undated"],
            content=Content(title=entry.title, text=texts[entry.source]).model_dump(mode="json"),
        )
        for entry in report.references
    ]
    read = Source(key="read", url="https://example.net/boilers", title="Boiler upkeep", score=0.3)
    failed = Source(key="failed", url="https://example.net/grants", title="Grant rules", reason="It answered 403.")
    for source in (*cited, read, failed):
        source.query, source.status = query, "failed" if source.reason else "read"
    Source.objects.bulk_create([*cited, read, failed])
    Image.objects.bulk_create(Image(query=query, name=name, data=data) for name, data in sample_images().items())
    query.refresh_from_db()
    return query


def page_texts(report):
    """Each source's text, with every quote at its own offset."""
    texts = defaultdict(str)
    citations = [citation for sentence in report.sentences() for citation in sentence.citations]
    for citation in sorted(citations, key=lambda citation: citation.start):
        texts[citation.source] = texts[citation.source].ljust(citation.start)[: citation.start] + citation.quote
    return defaultdict(str, {key: f"{text}\n{UNCITED}" for key, text in texts.items()})
