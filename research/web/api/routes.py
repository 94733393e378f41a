"""The API. To add routes, write a module with a `router` and name it in `ROUTERS`.

Its handlers are plain functions that take an `auth.Request`. Whatever they raise, `errors.explain` answers.
The methods of one path must be in one router.
"""

from typing import Any

from django.http import Http404
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.schema import REF_TEMPLATE, OpenAPISchema
from ninja.operation import Operation

from research.web.api import (
    chat,
    colleagues,
    collections,
    downloads,
    editing,
    events,
    factchecks,
    files,
    grids,
    inbox,
    podcasts,
    queries,
    reading,
    templates,
    watches,
    workflows,
)
from research.web.api.auth import Login, Token
from research.web.api.errors import Error, explain
from research.web.api.strays import refuse_strays

ROUTERS = [
    queries.router,
    factchecks.router,
    events.router,
    downloads.router,
    files.router,
    collections.router,
    workflows.router,
    podcasts.router,
    editing.router,
    chat.router,
    grids.router,
    reading.router,
    templates.router,
    colleagues.router,
    inbox.router,
    watches.router,
]


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        document = super().get_openapi_schema(**options)
        shape = Error.model_json_schema(ref_template=REF_TEMPLATE)
        document["components"]["schemas"] |= shape.pop("$defs") | {"Error": shape}
        content = {"application/json": {"schema": {"$ref": REF_TEMPLATE.format(model="Error")}}}
        for operations in document["paths"].values():
            for operation in operations.values():
                operation["responses"]["default"] = {"description": "An error", "content": content}
        return document


api = Api(
    title="Deertrail API",
    version="1",
    description="Ask questions, follow their runs and fetch their reports.",
    urls_namespace="api",
    auth=[Token(), Login()],
    docs_url=None,
)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, explain)
api.add_decorator(refuse_strays)
for router in ROUTERS:
    api.add_router("", router)
