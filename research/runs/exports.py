"""A stored query as a file to hand on."""

import json
from dataclasses import dataclass

from django.utils.translation import gettext as _

from research.evidence.report import Report
from research.models import Podcast, Query
from research.publishing import exports
from research.runs.refusals import Refused, WrongState
from research.runs.results import result_of

FORMATS = (*exports.FORMATS, "json", "mp3")


@dataclass(frozen=True)
class Export:
    data: bytes
    content_type: str
    filename: str


def export_query(query: Query, format: str) -> Export:
    format = format.lower()
    name = exports.download_name(query.report.title if query.report else str(query), format)
    if format not in FORMATS:
        raise Refused(
            _("There is no such format. Choose one of: %(formats)s.") % {"formats": ", ".join(FORMATS)}, "format"
        )
    if format == "json":
        return Export(json.dumps(result_of(query), ensure_ascii=False, indent=2).encode(), "application/json", name)
    if format == "mp3":
        if audio := Podcast.objects.filter(query=query).values_list("audio", flat=True).first():
            return Export(bytes(audio), "audio/mpeg", name)
        raise WrongState(_("This query has no podcast audio. Ask for a podcast first."))
    images = {name: bytes(data) for name, data in query.images.values_list("name", "data")}
    return Export(exports.export(stored_report(query), format, images), exports.FORMATS[format].content_type, name)


def stored_report(query: Query) -> Report:
    if query.report is None:
        raise WrongState(_("This query has no report."))
    return Report.model_validate(query.report.data)
