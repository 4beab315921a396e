"""What all actions share: they run off the event loop, on the right machine, and fail in words."""

import asyncio
import inspect
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from functools import wraps
from typing import Any, TypeVar, cast

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.document import DocumentWriter
from agent_board.board.live.updates import UpdatingBoard
from agent_board.board.model.rows import Row

T = TypeVar("T")
A = TypeVar("A", bound=Callable[..., Awaitable[object]])


class GoneError(BoardError):
    """What the person acted on is not on a fresh reading."""


def on_its_machine(action: A) -> A:
    """Its first argument is an id from the listing. If that is another machine's, it runs there."""
    signature = inspect.signature(action)

    @wraps(action)
    async def route(*args: Any, **keywords: Any) -> object:
        bound = signature.bind(*args, **keywords)
        bound.apply_defaults()
        board, name, *_ = bound.args
        for remote in board._services.remotes:
            if remote.owns(name):
                del bound.arguments["self"]
                return await remote.act(action.__name__, **bound.arguments)
        return await action(*args, **keywords)

    return cast(A, route)


class ActingBoard(UpdatingBoard):
    async def _in_thread(
        self, work: Callable[[], T], *, keep_lines: bool = False, thread: Executor | None = None
    ) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, work)
        except (BoardError, OSError) as error:
            reason = self.words.reason(error)
            lines = reason.splitlines() if keep_lines else [reason]
            raise BoardError("\n".join(map(shown, lines))) from None

    async def _act(self, action: Callable[[], T], thread: Executor | None = None) -> T:
        """By the time that it returns, `state` shows what it did, or why it could not."""
        self._rest()  # Its own reading follows.
        try:
            return await self._in_thread(action, thread=thread)
        finally:
            await self.refresh()

    def _row(self, key: str, writer: DocumentWriter) -> Row:
        for row in (*writer.board.rows, *(card.row for card in writer.board.cards)):
            if row.key == key:
                return row
        raise GoneError(self.words["rowGone"])


def shown(text: str) -> str:
    return clean(text, os.path.expanduser("~"))
