"""A stored query as a file to hand on."""

import json
from dataclasses import dataclass

from django.utils.translation import gettext as _

from research.citing.excerpts import with_excerpts
from research.models import Query
from research.publishing import exports
from research.refusals import Refused, WrongState
from research.runs.audience import Audience, podcast_for
from research.runs.results import result_of, stored_report

FORMATS = (*exports.FORMATS, "json", "mp3")


@dataclass(frozen=True)
class Export:
    data: bytes
    content_type: str
    filename: str


def export_query(query: Query, format: str, audience: Audience = Audience.OWNER) -> Export:
    format = format.lower()
    name = exports.download_name(query.report.title if query.report else str(query), format)
    if format not in FORMATS:
        raise Refused(
            _("There is no such format. Choose one of: %(formats)s.") % {"formats": ", ".join(FORMATS)}, "format"
        )
    if format == "json":
        result = result_of(query, audience=audience)
        return Export(json.dumps(result, ensure_ascii=False, indent=2).encode(), "application/json", name)
    if format == "mp3":
        if (podcast := podcast_for(audience, query)) and podcast.audio:
            return Export(bytes(podcast.audio), "audio/mpeg", name)
        raise WrongState(_("This query has no podcast audio. Ask for a podcast first."))
    images = {name: bytes(data) for name, data in query.images.values_list("name", "data")}
    # A document is made to be handed on, whoever exports it.
    report = with_excerpts(stored_report(query))
    if report.update and audience != Audience.OWNER:
        report.update = report.update.without_files()
    return Export(exports.export(report, format, images), exports.FORMATS[format], name)
