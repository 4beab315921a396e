"""The daemon's WebSocket. websocket-client imports in under half the time that websockets takes."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

from websocket import WebSocket, WebSocketException, WebSocketTimeoutException, create_connection

_SHORTEST_WAIT = 0.001  # With 0, the socket would not block, and would fail in another way.
_CLOSE_SECONDS = 0.2


class Connection:
    """Like a `Conversation`, it raises TimeoutError after a silence, and OSError for any fault."""

    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket
        self._send_seconds = websocket.gettimeout()

    def send(self, text: str) -> None:
        with _as_os_errors():
            self._websocket.settimeout(self._send_seconds)
            self._websocket.send(text)

    def recv(self, seconds: float) -> str | bytes:
        with _as_os_errors():
            self._websocket.settimeout(max(seconds, _SHORTEST_WAIT))
            if not (message := self._websocket.recv()):
                raise ConnectionError("it has ended")
            return message


@contextmanager
def connected(path: str, seconds: float) -> Iterator[Connection]:
    with socket.socket(socket.AF_UNIX) as unix:
        unix.settimeout(seconds)
        unix.connect(path)
        with _as_os_errors():
            websocket = create_connection(
                "ws://localhost/",
                seconds,
                socket=unix,
                suppress_origin=True,
                redirect_limit=0,
                skip_utf8_validation=True,  # Decoding checks it too, and far more quickly.
            )
        try:
            yield Connection(websocket)
        finally:
            websocket.settimeout(_CLOSE_SECONDS)
            websocket.close(timeout=_CLOSE_SECONDS)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except WebSocketTimeoutException:
        raise TimeoutError("timed out") from None
    except WebSocketException as error:
        raise ConnectionError(str(error)) from None
