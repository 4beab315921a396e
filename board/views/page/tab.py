"""One tab's connection: the handshake, and then the protocol over its WebSocket.

Browsers allow six HTTP connections to a server among all tabs, but hundreds of WebSockets.
"""

import asyncio
import json
import secrets
from contextlib import suppress

from pydantic import BaseModel, Field, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.views.page.access import HANDSHAKE_SECONDS, Access, Key
from agent_board.board.views.page.service import PageService

_POLICY_VIOLATION = 1008
_RECHECK_SECONDS = 1


class _Greeting(BaseModel):
    challenge: str
    device: str = ""
    code: str = Field("", max_length=100)  # to pair with, in place of a device's id
    name: str = Field("", max_length=100)


class _Proof(BaseModel):
    proof: str


class _RevokedError(Exception):
    pass


class Tab:
    """On this machine it proves the board's key; through the proxy, only a device's will do."""

    def __init__(self, socket: WebSocket, board: LiveBoard, access: Access, release: str) -> None:
        self._socket = socket
        self._board = board
        self._access = access
        self._release = release
        self._origin = socket.headers["origin"]  # The guards have checked it.
        self._device_id: str | None = None

    async def serve(self) -> None:
        await self._socket.accept()
        with suppress(WebSocketDisconnect):
            with suppress(ValidationError, TimeoutError, _RevokedError):
                if await self._shake_hands():
                    await self._converse()
            await self._socket.close(_POLICY_VIOLATION)

    async def _shake_hands(self) -> bool:
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            greeting = _Greeting.model_validate_json(await self._receive())
            if not self._origin.startswith("https:"):
                return await self._exchange_proofs(self._access.key, greeting.challenge)
            if greeting.code:
                await self._send(json.dumps(await asyncio.to_thread(self._pair, greeting)))
                return False  # It dials again, with its key.
            if not (device := self._access.paired(greeting.device)):
                await self._send("{}")
                return False
            self._device_id = device.id
            if not await self._exchange_proofs(self._access.key_of(device), greeting.challenge):
                return False
        with suppress(BoardError, OSError):  # A full disk is no reason to lock it out.
            await asyncio.to_thread(self._access.devices.note_connection, device.id)
        return True

    async def _exchange_proofs(self, key: Key, theirs: str) -> bool:
        ours = secrets.token_hex()
        answer = {"proof": key.proof("server", theirs), "challenge": ours, "release": self._release}
        await self._send(json.dumps(answer))
        return key.is_proof(_Proof.model_validate_json(await self._receive()).proof, "tab", ours)

    def _pair(self, greeting: _Greeting) -> dict[str, str]:
        """A stranger may be asking, so a refusal gives no reason."""
        with suppress(BoardError, OSError):
            if device := self._access.devices.pair(greeting.code, greeting.name, self._origin):
                return {"device": device.id, "key": self._access.key_of(device).text}
        return {}

    async def _converse(self) -> None:
        service = asyncio.create_task(PageService(self._board, self._receive, self._send).run())
        try:
            while self._device_id and not service.done():
                self._refuse_if_revoked()
                await asyncio.wait([service], timeout=_RECHECK_SECONDS)
            await service
        finally:
            service.cancel()
            await asyncio.gather(service, return_exceptions=True)

    def _refuse_if_revoked(self) -> None:
        """Asked of every message too, so that none passes once `devices --revoke` has returned."""
        if self._device_id and not self._access.paired(self._device_id):
            raise _RevokedError

    async def _receive(self) -> str:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        self._refuse_if_revoked()
        return message.get("text") or ""

    async def _send(self, message: str) -> None:
        if self._socket.application_state is WebSocketState.DISCONNECTED:  # Another job found out.
            raise WebSocketDisconnect
        self._refuse_if_revoked()
        await self._socket.send_text(message)
