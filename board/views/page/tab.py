"""One tab's connection: the handshake, and then the protocol over its WebSocket.

Browsers allow six HTTP connections to a server among all tabs, but hundreds of WebSockets.
"""

import asyncio
import json
import secrets
from contextlib import suppress

from pydantic import BaseModel, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from agent_board.board.live.actions import LiveBoard
from agent_board.board.views.page.access import HANDSHAKE_SECONDS, Access
from agent_board.board.views.page.service import PageService

_POLICY_VIOLATION = 1008


class _Challenge(BaseModel):
    challenge: str


class _Proof(BaseModel):
    proof: str


class Tab:
    def __init__(self, socket: WebSocket, board: LiveBoard, access: Access) -> None:
        self._socket = socket
        self._board = board
        self._access = access

    async def serve(self) -> None:
        await self._socket.accept()
        with suppress(WebSocketDisconnect):
            with suppress(ValidationError, TimeoutError):
                if await self._shake_hands():
                    await PageService(self._board, self._receive, self._send).run()
            await self._socket.close(_POLICY_VIOLATION)

    async def _shake_hands(self) -> bool:
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            theirs = _Challenge.model_validate_json(await self._receive()).challenge
            ours = secrets.token_hex()
            proof = self._access.proof("server", theirs)
            await self._send(json.dumps({"proof": proof, "challenge": ours}))
            claim = _Proof.model_validate_json(await self._receive()).proof
        return self._access.is_proof(claim, "tab", ours)

    async def _receive(self) -> str:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        return message.get("text") or ""

    async def _send(self, message: str) -> None:
        if self._socket.application_state is WebSocketState.DISCONNECTED:  # Another job found out.
            raise WebSocketDisconnect
        await self._socket.send_text(message)
