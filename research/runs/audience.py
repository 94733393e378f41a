"""How much of a query someone sees, once `web.access` has let them in.

Only the owner sees what the shown version no longer says. An editor may research further in the files that it cites,
and so reads them whole. A reader, like a visitor to the permalink, gets only excerpts of them.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any

from django.db.models import QuerySet

from research.citing.differences import differences
from research.citing.excerpts import with_excerpts
from research.evidence.sources import PRIVATE_KINDS
from research.messages import msg
from research.models import Document, Member, Podcast, Query, Source
from research.reading.types import Content
from research.report.report import Report


class Audience(StrEnum):
    OWNER = "owner"
    EDITOR = "editor"
    READER = "reader"


def audience_of(user_id: int | None, query: Query) -> Audience:
    if user_id == query.owner_id:
        return Audience.OWNER
    edits = query.members.filter(user_id=user_id or 0, role=Member.Role.EDITOR).exists()
    return Audience.EDITOR if edits else Audience.READER


def report_for(audience: Audience, query: Query) -> Report:
    report = Report.model_validate(query.report.data) if query.report else Report(title="")
    if report.update and audience != Audience.OWNER:
        report.update = report.update.without_files()
    return with_excerpts(report) if audience == Audience.READER else report


def is_excerpts(audience: Audience, source: Source) -> bool:
    return audience == Audience.READER and source.kind in PRIVATE_KINDS


def content_for(audience: Audience, query: Query, source: Source) -> Content | None:
    ((_, content),) = contents_for(audience, query, [source])
    return content


def contents_for(
    audience: Audience, query: Query, sources: Iterable[Source]
) -> Iterator[tuple[Source, Content | None]]:
    report = None if audience == Audience.OWNER else report_for(audience, query)
    for source in sources:
        if source.content is None or (report and source.key not in report.numbers()):
            yield source, None
        elif report and is_excerpts(audience, source):
            note = msg("Of this file, readers see only the words that the report rests on.")
            cited = [(c.start, c.quote) for s in report.sentences() for c in s.citations if c.source == source.key]
            quotes = dict.fromkeys(quote for _, quote in sorted(cited))
            yield source, Content(title=source.title, text="\n".join(quotes), warnings=[note])
        else:
            yield source, Content.model_validate(source.content)


def originals_for(audience: Audience, query: Query) -> QuerySet[Document]:
    """The files whose pages may be shown, of those that `content_for` gives. A page shows more than an excerpt."""
    files = query.documents.exclude(in_library=False, retired__isnull=False)
    return files.none() if audience == Audience.READER else files


def podcast_for(audience: Audience, query: Query) -> Podcast | None:
    """Its audio is loaded on first use. Others lose it while the report has taken back something that it may tell."""
    podcast = Podcast.objects.filter(query=query).defer("audio").first()
    if podcast is None or audience == Audience.OWNER:
        return podcast
    told = query.versions.filter(version=podcast.version).exclude(pk=query.report_id or 0).first()
    changes = differences(Report.model_validate(told.data), report_for(Audience.OWNER, query)) if told else ()
    return None if any(change.removed for change in changes) else podcast


def events_for(user_id: int | None, query: Query, events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Once there is a report, it replaces its drafts for all but the owner. Every event keeps its number."""
    if user_id == query.owner_id or not query.report_id or not events:
        return events
    report = report_for(Audience.OWNER, query)
    shown = {(entry.code, entry.output) for entry in report.calculations}
    headings = {section.heading for section in report.sections if section.blocks}

    def withheld(event: dict[str, Any]) -> dict[str, Any]:
        match event["type"]:
            case "draft":
                return {"offset": 0, "text": ""}
            case "grid:row":
                return {"cells": []}
            case "reading":
                return {"missing": ""}
            case "outline":
                return {"title": report.title, "sections": [s for s in event["sections"] if s["heading"] in headings]}
            case "calculation" if (event["code"], event["output"]) not in shown:
                return {"title": "", "code": "", "output": ""}
        return {}

    return [event | withheld(event) for event in events]
