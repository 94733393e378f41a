"""Checking someone else's report. The answer is a query like any other."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext as _
from ninja import Router, Status
from pydantic import Field

from research.library.documents import Upload
from research.refusals import Refused
from research.runs.factchecks import checking, is_address
from research.runs.submit import submit
from research.web.api.auth import Request
from research.web.api.inputs import Input
from research.web.api.outputs import Result
from research.web.api.queries import accepted
from research.web.api.submitting import Key, body_in, request_body
from research.web.forms import as_upload

router = Router(tags=["Queries"])


class Checked(Input):
    text: str = Field("", description="The report, as Markdown or plain text.")
    url: str = Field("", description="Or its address.")
    no_model: bool = Field(False, description="Check by the rules alone.")


BODY = request_body(Checked, report={"type": "string", "format": "binary"})


@router.post("/factchecks", response={202: Result}, summary="Check a report", openapi_extra=BODY)
def factcheck(request: Request, response: HttpResponse, key: Key = "") -> Status[Any]:
    """Send one of `text`, `url` or, in a form, the file `report`. A form may attach its sources as `files`."""
    asked = body_in(request, Checked, QueryDict.dict)
    reports: list[Upload | str] = [
        *filter(None, [asked.text, asked.url]),
        *map(as_upload, request.FILES.getlist("report")),
    ]
    if len(reports) != 1 or set(request.FILES) - {"report", "files"}:
        raise Refused(_("Send one of “text”, “url” or the file “report”, and any sources as “files”."), "text")
    if asked.url and not is_address(asked.url):
        raise Refused(_("The address must begin with http:// or https://."), "url")
    sources = list(map(as_upload, request.FILES.getlist("files")))
    submission = checking(request.user, reports[0], sources, no_model=asked.no_model)
    return accepted(submit(replace(submission, idempotency_key=key)), response)
