"""The WebSocket /ws/queries/ID/?after=SEQUENCE: one JSON event a message. portal/asgi.py routes to `application`."""

import asyncio
import json
import logging
import re
from contextlib import aclosing
from typing import Any
from uuid import UUID

from channels.auth import get_user
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.sessions import SessionMiddlewareStack
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, QueryDict
from django.utils import translation

from portal.accounts.tokens import user_for
from research.templatetags.wording import worded
from research.web.access import Visitor, readable_query
from research.web.live_events import Gone, follow
from research.web.origins import is_ours

logger = logging.getLogger(__name__)

# Only the end of the path, since a proxy may or may not have taken the sub-path off.
ADDRESS = re.compile(r"/ws/queries/([^/]+)/?$")
RUN_ENDED, GONE, FAULT = 1000, 4404, 4500


class EventSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    # The poller listens to Redis for all sockets. One that did so itself would fail whenever Redis does.
    channel_layer_alias = None
    sending: asyncio.Task[None] | None = None

    async def __call__(self, *connection: Any) -> None:
        try:
            await super().__call__(*connection)
        finally:
            if self.sending:
                self.sending.cancel()

    async def connect(self) -> None:
        address = ADDRESS.search(self.scope["path"])
        parameters = QueryDict(self.scope["query_string"])
        after = parameters.get("after") or "0"
        # The portal's pages name their language. Programs get English, whatever their headers say.
        self.language = language if (language := parameters.get("language")) in dict(settings.LANGUAGES) else "en"
        try:
            if not address or not re.fullmatch(r"[0-9]{1,10}", after):
                raise Http404
            user = await self.visitor()
            query = await database_sync_to_async(readable_query)(user, address[1])
        except Http404:
            await self.close()
            return
        await self.accept()
        assert user.pk is not None
        self.sending = asyncio.create_task(self.send_events(user.pk, query.pk, int(after)))

    async def visitor(self) -> Visitor:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        origin = headers.get("origin")
        if origin is not None and not is_ours(origin, headers.get("host", "")):
            return AnonymousUser()
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return await database_sync_to_async(user_for)(token.strip()) or AnonymousUser()
        return await get_user(self.scope) if origin else AnonymousUser()

    async def send_events(self, user_id: int, query_id: UUID, after: int) -> None:
        # A quiet socket needs no keep-alive of ours: daphne pings it.
        try:
            async with aclosing(follow(user_id, query_id, after)) as batches:
                async for events in batches:
                    with translation.override(self.language):
                        shown = worded(events)
                    for event in shown:
                        await self.send(json.dumps(event, ensure_ascii=False))
        except Gone:
            await self.close(GONE)
        except Exception:
            logger.exception("The events of query %s could not be sent.", query_id)
            await self.close(FAULT)
        else:
            await self.close(RUN_ENDED)


application = SessionMiddlewareStack(EventSocket.as_asgi())
