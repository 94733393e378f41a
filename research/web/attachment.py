"""An export as a download, for pages and the API alike."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from research.handover.exports import Export


def attachment(export: Export) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=export.filename)
    return HttpResponse(export.data, content_type=export.content_type, headers={"Content-Disposition": disposition})
