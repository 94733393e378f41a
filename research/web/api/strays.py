"""Refuses the fields that django-ninja would ignore: a misspelt `search` must not list, and then delete, everything."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from typing import Any

from django.http import HttpRequest
from ninja.errors import ValidationError
from ninja.operation import Operation


def refuse_strays(handler: Any) -> Callable[..., Any]:
    @wraps(handler)
    def checked(request: HttpRequest, **parameters: Any) -> Any:
        if names := list(strays(request, handler._ninja_operation)):
            raise ValidationError([{"type": "extra_forbidden", "loc": ("query", name)} for name in names])
        return handler(request, **parameters)

    return checked


def strays(request: HttpRequest, operation: Operation) -> Iterator[str]:
    parts: dict[str, Any] = {model.__ninja_param_source__: model for model in operation.models}
    known = parts["query"].__ninja_flatten_map__ if "query" in parts else ()
    yield from (name for name in request.GET if name not in known)
    has_body = parts.keys() & {"body", "form", "file"} or "requestBody" in (operation.openapi_extra or ())
    if not has_body and request.content_type != "multipart/form-data":
        with suppress(ValueError, RecursionError):
            if isinstance(body := json.loads(request.body), dict):
                yield from body
