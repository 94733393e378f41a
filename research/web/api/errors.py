"""The one shape of the API's errors."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from research.db.database import is_disk_full
from research.errors import ResearchError, SettingsError
from research.reading.types import MAX_FILES
from research.refusals import NotFound, OverQuota, Refused, WrongState
from research.web import full_disk
from research.web.access import Withheld

logger = logging.getLogger(__name__)

CODES = {
    400: "malformed",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    416: "out_of_range",
    422: "invalid",
    429: "over_quota",
    500: "server_error",
    503: "not_configured",
    507: "disk_full",
}


class Fault(BaseModel):
    code: str = Field(description=", ".join(f"{code} ({status})" for status, code in CODES.items()))
    message: str = Field(description="The cause and the next step, for people.")
    field: str | None = Field(description="The part of the request to change, if one is to blame.")


class Error(BaseModel):
    error: Fault


class TooLarge(Refused):
    """The request is past a limit on size."""


STATUSES = {NotFound: 404, WrongState: 409, TooLarge: 413, OverQuota: 429}


def too_many_files(most: int = MAX_FILES) -> TooLarge:
    return TooLarge(_("A request takes at most %(limit)d files.") % {"limit": most}, "files")


def error(status: int, message: str, field: str = "") -> JsonResponse:
    fault = {"code": CODES.get(status, "error"), "message": message, "field": field or None}
    return JsonResponse(
        {"error": fault}, status=status, headers={"WWW-Authenticate": "Bearer"} if status == 401 else {}
    )


def explain(request: HttpRequest, failure: Any) -> HttpResponse:
    match failure:
        case Refused():
            return error(STATUSES.get(type(failure), 422), str(failure), failure.field)
        case ResearchError():
            return error(503 if isinstance(failure, SettingsError) else 422, str(failure))
        case ValidationError():
            return invalid(failure.errors)
        case Withheld():
            return error(403, _("This rests on files that are not or no longer shared with you."))
        case Http404():
            return error(404, _("There is no such thing here, or it is not yours. Check the address and the id."))
        case AuthenticationError():
            return error(401, _("Send the header “Authorization: Bearer TOKEN”. Create a token on your account page."))
        case HttpError(status_code=400) if failure.__cause__:
            return error(400, _("The body is not valid JSON: %(cause)s") % {"cause": failure.__cause__})
        case HttpError():
            return error(failure.status_code, str(failure))
        case RequestDataTooBig():
            message = _("The request is larger than the limit of %(limit)s bytes. Attach long text as a file.")
            return error(413, message % {"limit": f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,}"})
        case TooManyFilesSent():
            return explain(request, too_many_files())
        case MultiPartParserError() | SuspiciousOperation():
            return error(400, _("The request cannot be read: %(cause)s") % {"cause": failure})
    logger.error("%s %r failed.", request.method, request.path, exc_info=failure)
    if is_disk_full(failure):
        return error(full_disk.STATUS, str(full_disk.ADVICE))
    return error(500, _("Deertrail met an unexpected error, which its log describes."))


def invalid(problems: Sequence[Mapping[str, Any]]) -> JsonResponse:
    # A misspelt name is also a missing one, and the misspelling is the cause.
    problems = sorted(problems, key=lambda problem: problem["type"] != "extra_forbidden")
    return error(422, " ".join(map(describe, problems[:10])), field_of(problems[0]))


def field_of(problem: Mapping[str, Any]) -> str:
    # A place starts with "query", "path" or "header", or with "body" and the name of the handler's parameter.
    place = problem["loc"]
    return ".".join(map(str, place[2:] if place[0] == "body" else place[1:]))


def describe(problem: Mapping[str, Any]) -> str:
    field = field_of(problem)
    if not field:
        return _("The body must be a JSON object.")
    if problem["type"] == "extra_forbidden":
        return _("There is no field “%(field)s”.") % {"field": field}
    return f"{field}: {problem['msg'].rstrip('.')}."


def with_method_errors(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """django-ninja answers a wrong method in plain text, before any exception handler."""

    @wraps(view)
    def answer(request: HttpRequest, **parameters: Any) -> HttpResponse:
        response = view(request, **parameters)
        if response.status_code != 405:
            return response
        refusal = error(405, _("This address takes only %(methods)s.") % {"methods": response["Allow"]})
        refusal["Allow"] = response["Allow"]
        return refusal

    return answer


@csrf_exempt
def no_route(request: HttpRequest, **parameters: Any) -> HttpResponse:
    return error(404, _("The API has no such route. They are listed at api/v1/docs, and none ends in a slash."))
