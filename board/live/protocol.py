"""The board's side of the one protocol for the listing and the actions. See `wire`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import ValidationError, validate_call
from pydantic_core import to_json

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.wire import HEARTBEAT_SECONDS, VERSION, Call
from agent_board.board.replies.deliveries import Outcome, Reply, Via

Action = Callable[..., Awaitable[object]]


class Service:
    """The board's side of one line."""

    def __init__(
        self,
        board: LiveBoard,
        receive: Callable[[], Awaitable[str]],
        send: Callable[[str], Awaitable[None]],
    ) -> None:
        self._board = board
        self._receive = receive
        self._send_text = send
        self._sent: object = None
        self._pushed_state: object = None
        self._validating: dict[str, Action] = {}

    async def run(self) -> None:
        """Ends with what `receive` or `send` raises, or ValidationError for what is no call."""
        await self._send({"protocol": VERSION})
        try:
            async with asyncio.TaskGroup() as jobs:
                jobs.create_task(self._follow_board())
                jobs.create_task(self._beat())
                while True:
                    call = Call.model_validate_json(await self._receive())
                    jobs.create_task(self._answer(call))
        except ExceptionGroup as ended:
            raise ended.exceptions[0] from None
        finally:
            self._validating.clear()  # They refer to `self`, which holds a whole state.

    async def reply(
        self,
        card_id: str,
        choices: tuple[int, ...],
        text: str,
        token: str,
        reply_id: str = "",
        scope: str = "",
        via: Via = "page",
    ) -> Outcome:
        reply = Reply(choices, text, via, reply_id, scope)
        return await self._board.reply(card_id, reply, token)

    async def say_yes(self, card_id: str, reply_id: str = "", via: Via = "page") -> Outcome:
        return await self._board.say_yes(card_id, via, reply_id)

    async def send(
        self, name: str, text: str, mode: str, message_id: str, via: Via = "page"
    ) -> Outcome:
        return await self._board.send(name, text, mode, via, message_id)

    def _frame(self) -> object:
        """None while there is nothing to show yet."""
        return self._board.state

    def _packed(self, frame: Any, before: Any) -> object:
        return frame

    def _actions(self) -> list[Action]:
        """Each goes by its name. Of two with one name, the first counts."""
        board = self._board
        return [
            *(board.whole_request, self.reply, self.say_yes, board.outcome, board.answered_by),
            *(board.session, board.diff, board.controls, self.send, board.take_back, board.stop),
            *(board.search, board.usage, board.refine, board.withdraw),
            *(board.resume, board.resume_command, board.jump),
            *(board.dismiss, board.restore, board.mark_read, board.add, board.tick, board.archive),
            *(board.untick, board.task_fields, board.edit, board.remove, board.restore_task),
            board.undo,
        ]

    async def _follow_board(self) -> None:
        async for _ in self._board.changes():
            await self._push()

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            await self._send({})

    async def _push(self) -> None:
        self._pushed_state = self._board.state
        if (frame := self._frame()) != self._sent:
            before, self._sent = self._sent, frame
            await self._send({"frame": self._packed(frame, before)})

    async def _answer(self, call: Call) -> None:
        try:
            result = await self._action(call.action)(**call.arguments)
            answer = {"result": result._asdict() if isinstance(result, Outcome) else result}
        except BoardError as error:
            answer = {"error": self._board.words.reason(error)}
        except ValidationError as error:
            problem = error.errors()[0]
            refusal = f"{'.'.join(map(str, problem['loc']))} is not valid ({problem['msg']})"
            answer = {"error": self._board.words.reason(refusal)}
        if self._board.state is not self._pushed_state:  # What it did shows before it is reported.
            await self._push()
        await self._send({"id": call.id, **answer})

    def _action(self, name: str) -> Action:
        """It checks its arguments. Building that check is slow, so each is built once."""
        if name not in self._validating:
            if not (named := [each for each in self._actions() if each.__name__ == name]):
                raise BoardError("no such action")
            self._validating[name] = validate_call(named[0])
        return self._validating[name]

    async def _send(self, message: object) -> None:
        await self._send_text(to_json(message).decode())
