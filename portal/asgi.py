import warnings
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

from portal.forwarding import Scope, as_sent

pages = get_asgi_application()

from research.web import sockets  # noqa: E402  It needs the models, which the line above loads.

router = ProtocolTypeRouter({"http": pages, "websocket": sockets.application})

# WhiteNoise answers with plain file iterators. Its files are small, so buffering them is right.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")


async def application(
    scope: Scope, receive: Callable[[], Awaitable[Mapping[str, Any]]], send: Callable[[Any], Awaitable[None]]
) -> None:
    await router(as_sent(scope), receive, send)
