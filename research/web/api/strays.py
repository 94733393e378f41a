"""Refuses the fields that django-ninja would ignore: a misspelt `search` must not list, and then delete, everything."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, wraps
from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI
from ninja.errors import ValidationError


def refuse_strays(api: NinjaAPI, handler: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(handler)
    def checked(request: HttpRequest, **parameters: Any) -> Any:
        if names := list(strays(request, operations(api)[handler.__name__])):
            raise ValidationError([{"type": "extra_forbidden", "loc": ("query", name)} for name in names])
        return handler(request, **parameters)

    return checked


@cache
def operations(api: NinjaAPI) -> dict[str, dict[str, Any]]:
    paths = api.get_openapi_schema()["paths"].values()
    return {operation["operationId"]: operation for methods in paths for operation in methods.values()}


def strays(request: HttpRequest, operation: dict[str, Any]) -> Iterator[str]:
    known = {parameter["name"] for parameter in operation["parameters"] if parameter["in"] == "query"}
    yield from (name for name in request.GET if name not in known)
    if "requestBody" not in operation and request.content_type != "multipart/form-data":
        with suppress(ValueError, RecursionError):
            if isinstance(body := json.loads(request.body), dict):
                yield from body
