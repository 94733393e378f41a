"""`/mcp`: streamable HTTP without sessions. It is a view, so hosts, sub-paths and limits are as on any other route."""

import asyncio
from collections.abc import Mapping
from typing import Any

from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError, HttpError

from research.web.api.auth import Token
from research.web.api.errors import explain
from research.web.origins import is_ours, portal_url


@csrf_exempt
def endpoint(request: HttpRequest) -> HttpResponse:
    try:
        user, body = caller_of(request), request.body
    except (HttpError, RequestDataTooBig) as refusal:
        return explain(request, refusal)
    # Here, in the request's own thread, the SDK's import holds up nobody else.
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

    from research.web.mcp.server import server_for

    # Daphne has no lifespan in which one manager could run, and without sessions none has to outlast its request.
    manager = StreamableHTTPSessionManager(server_for(user, portal_url(request)), json_response=True, stateless=True)
    return async_to_sync(respond)(manager, request, body)


def caller_of(request: HttpRequest) -> User:
    """A login does not count, and neither does another site's script."""
    if (origin := request.headers.get("Origin")) and not is_ours(origin, request.get_host()):
        raise HttpError(403, _("Pages of other sites cannot call this address."))
    user = Token()(request)
    if not isinstance(user, User):
        raise AuthenticationError
    return user


async def respond(manager: Any, request: HttpRequest, body: bytes) -> HttpResponse:
    headers = [(name.lower().encode(), value.encode("latin-1")) for name, value in request.headers.items()]
    scope = {"type": "http", "method": request.method, "path": request.path, "query_string": b"", "headers": headers}
    incoming, response = asyncio.Queue[dict[str, Any]](), HttpResponse()
    incoming.put_nowait({"type": "http.request", "body": body})

    async def send(message: Mapping[str, Any]) -> None:
        response.status_code = message.get("status", response.status_code)
        for name, value in message.get("headers", ()):
            response[name.decode()] = value.decode()
        response.write(message.get("body", b""))

    async with manager.run():
        await manager.handle_request(scope, incoming.get, send)
    return response
