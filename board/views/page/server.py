"""The page's routes, and the server that runs them."""

import asyncio
import hashlib
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from agent_board.board.language import Words
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.wire import MAX_CALL_BYTES
from agent_board.board.system.signals import before_ctrl_z
from agent_board.board.views.page.access import Access
from agent_board.board.views.page.guards import Guards
from agent_board.board.views.page.tab import Tab

_RECHECK_SECONDS = 2
_STATIC = Path(__file__).with_name("static")


async def serve_page(
    board: LiveBoard,
    access: Access,
    listener: socket.socket,
    ready: Callable[[], None],
    is_outdated: Callable[[], bool] | None = None,
) -> None:
    """Until a signal ends it, or `is_outdated` says so."""
    config = uvicorn.Config(
        _application(board, access),
        ws="websockets-sansio",
        ws_max_size=MAX_CALL_BYTES,
        ws_per_message_deflate=False,
        lifespan="off",
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)

    async def end_when_outdated() -> None:
        while is_outdated and not server.should_exit:
            await asyncio.sleep(_RECHECK_SECONDS)
            server.should_exit |= is_outdated()

    before_ctrl_z(asyncio.get_running_loop(), board.alerts.hand_over)
    async with board:
        ready()
        ending = asyncio.create_task(end_when_outdated())
        try:
            await server.serve([listener])
        finally:
            ending.cancel()


def _application(board: LiveBoard, access: Access) -> ASGIApp:
    release = _release(board.words)

    async def words(_: Request) -> JSONResponse:
        return JSONResponse({"lang": board.words.lang, "words": board.words})

    async def live(connection: WebSocket) -> None:
        await Tab(connection, board, access, release).serve()

    async def nothing_else(connection: WebSocket) -> None:
        await connection.close()

    # An editable install is a tree of links.
    static = StaticFiles(directory=_STATIC, html=True, follow_symlink=True)
    routes = [
        WebSocketRoute("/live", live),
        WebSocketRoute("/{path:path}", nothing_else),
        Route("/words.json", words),
        Mount("/", static),
    ]
    return Guards(Starlette(routes=routes), access.page_url)


def _release(words: Words) -> str:
    """Differs when an open tab, which on a phone may be weeks old, needs loading again."""
    found = hashlib.sha256(repr(words).encode())
    for path in sorted(filter(Path.is_file, _STATIC.rglob("*"))):
        found.update(path.read_bytes())
    return found.hexdigest()
