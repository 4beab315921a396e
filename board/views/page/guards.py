"""What every request must pass before it reaches a route, and the headers of every response."""

import re
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port, since an SSH tunnel may end on another one. Any other name could be a rebound domain.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_WHERE = "Open this page at 127.0.0.1 or localhost, or at the HTTPS address that page_url names."
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types worker",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guards:
    def __init__(self, app: ASGIApp, page_url: Callable[[], str | None]) -> None:
        self._app = app
        self._page_url = page_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (_refusal(scope, self._page_url) or self._app)(scope, receive, send_guarded)


def _own_origins(headers: Headers, page_url: Callable[[], str | None]) -> list[str]:
    """What `Origin` may be under this `Host`; nothing if the host is not ours."""
    host = headers.get("host", "")
    origins = [f"http://{host}"] if _LOCAL_HOST.fullmatch(host) else []
    came_in_clear = headers.get("x-forwarded-proto") in ("http", "ws")
    if not came_in_clear and page_url() == f"https://{host}":
        origins.append(f"https://{host}")
    return origins


def _refusal(scope: Scope, page_url: Callable[[], str | None]) -> ASGIApp | None:
    headers = Headers(scope=scope)
    origin, own = headers.get("origin"), _own_origins(headers, page_url)
    if scope["type"] == "websocket":
        return None if origin in own else WebSocketClose()
    if not own or origin not in (*own, None):
        return PlainTextResponse(_WHERE, 403)
    if scope["method"] not in ("GET", "HEAD"):  # So no body is ever read.
        return PlainTextResponse("", 405, {"Allow": "GET, HEAD", "Connection": "close"})
    return None
