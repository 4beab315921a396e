"""One tab's connection: the handshake, the frames pushed to it, and the actions that it calls.

Browsers allow six HTTP connections to a server among all tabs, but hundreds of WebSockets.
"""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError, validate_call
from pydantic_core import to_json
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from agent_board.board.core.errors import BoardError
from agent_board.board.document import MAX_DAYS
from agent_board.board.live.actions import LiveBoard
from agent_board.board.replies.deliveries import Outcome, Reply
from agent_board.board.views.page.access import HANDSHAKE_SECONDS, Access
from agent_board.board.views.page.frames import View, days_of, frame_of, next_unread
from agent_board.board.views.page.texts import Texts

_HEARTBEAT_SECONDS = 15  # Silence tells a tab that its tunnel has died.
_POLICY_VIOLATION = 1008


class _Challenge(BaseModel):
    challenge: str


class _Proof(BaseModel):
    proof: str


class _Call(BaseModel):
    id: int
    action: str
    arguments: dict[str, Any] = {}


class Tab:
    def __init__(self, socket: WebSocket, board: LiveBoard, access: Access) -> None:
        self._socket = socket
        self._board = board
        self._access = access
        self._view: View | None = None
        self._sent: dict[str, Any] = {}

    async def serve(self) -> None:
        await self._socket.accept()
        with suppress(WebSocketDisconnect):
            with suppress(ValidationError, TimeoutError):
                if await self._shake_hands():
                    await self._converse()
            await self._socket.close(_POLICY_VIOLATION)

    async def _shake_hands(self) -> bool:
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            theirs = _Challenge.model_validate_json(await self._receive()).challenge
            ours = secrets.token_hex()
            await self._send({"proof": self._access.proof("server", theirs), "challenge": ours})
            claim = _Proof.model_validate_json(await self._receive()).proof
        return self._access.is_proof(claim, "tab", ours)

    async def _converse(self) -> None:
        try:
            async with asyncio.TaskGroup() as jobs:
                jobs.create_task(self._follow_board())
                jobs.create_task(self._beat())
                while True:
                    call = _Call.model_validate_json(await self._receive())
                    jobs.create_task(self._answer(call))
        except* (WebSocketDisconnect, ValidationError) as ended:
            raise ended.exceptions[0] from None

    async def _follow_board(self) -> None:
        async for _ in self._board.changes():
            await self._push()

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            await self._send({})

    async def _push(self) -> None:
        if self._view is not None:
            frame = frame_of(self._board.state, self._view, self._board.words)
            frame["onlyProject"] = self._board.project
            if frame != self._sent:
                self._sent = frame
                await self._send({"frame": frame})

    async def _answer(self, call: _Call) -> None:
        try:
            action = self._action(call.action)
            answer = {"result": await validate_call(action)(**call.arguments)}
        except BoardError as error:
            answer = {"error": str(error)}
        except ValidationError as error:
            problem = error.errors()[0]
            answer = {"error": f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"}
        await self._send({"id": call.id, **answer})

    def _action(self, name: str) -> Callable[..., Awaitable[object]]:
        board, texts = self._board, Texts(self._board)
        actions: tuple[Callable[..., Awaitable[object]], ...] = (
            *(self.look, self.reply, self.history),
            *(texts.whole_request, texts.session, texts.diff, self.next_unread),
            *(board.controls, self.send, self.say_yes, board.take_back, board.stop, board.resume),
            *(board.outcome, board.answered_by),
            *(board.dismiss, board.restore, board.mark_read),
            *(board.add, board.tick, board.archive, board.resume_command, board.jump),
        )
        for action in actions:
            if action.__name__ == name:
                return action
        raise BoardError("no such action")

    async def look(self, view: View) -> None:
        self._view = view
        await self._push()

    async def reply(
        self,
        card_id: str,
        choices: tuple[int, ...],
        text: str,
        token: str,
        reply_id: str = "",
        scope: str = "",
    ) -> Outcome:
        reply = Reply(choices, text, "page", reply_id or secrets.token_hex(8), scope=scope)
        return await self._board.reply(card_id, reply, token)

    async def say_yes(self, card_id: str, reply_id: str = "") -> Outcome:
        return await self._board.say_yes(card_id, via="page", reply_id=reply_id)

    async def send(self, name: str, text: str, mode: str, message_id: str) -> Outcome:
        return await self._board.send(name, text, mode, "page", message_id)

    async def next_unread(self) -> str:
        return next_unread(self._board.state, self._view or View())

    async def history(self, days: Annotated[int, Field(ge=1, le=MAX_DAYS)]) -> list[dict[str, Any]]:
        return days_of(await self._board.history(days), self._view or View(), days, time.time())

    async def _receive(self) -> str:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        return message.get("text") or ""

    async def _send(self, message: object) -> None:
        if self._socket.application_state is WebSocketState.DISCONNECTED:  # Another job found out.
            raise WebSocketDisconnect
        await self._socket.send_text(to_json(message).decode())
