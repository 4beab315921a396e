"""`--stdio`: this machine's board, for another machine's, on standard input and output."""

import argparse
import asyncio
import sys
from contextlib import suppress

from pydantic import ValidationError

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.protocol import Action, Service
from agent_board.board.live.state import LiveState
from agent_board.board.live.wire import HEARTBEAT_SECONDS, MAX_CALL_BYTES
from agent_board.board.system.paths import Paths
from agent_board.board.system.pipes import LongLineError, Pipes
from agent_board.board.view_types import ListedRow
from agent_board.cli.live_board import own_board
from agent_board.cli.wording import words_for
from agent_board.hooks.agents.shared.registry import inside_agent


class _MachineService(Service):
    """With what the other machine's commands need."""

    def _packed(self, frame: LiveState, before: LiveState | None) -> object:
        if not before:
            return frame
        shelves = frame["shelves"].items()
        packed = {name: _with_indexes(rows, before["shelves"][name]) for name, rows in shelves}
        return {**frame, "shelves": packed}

    def _actions(self) -> list[Action]:
        board = self._board
        return [
            *(board.find, board.edited, board.outbox, board.instruction_outcome, board.dismissed),
            *super()._actions(),
        ]


def _with_indexes(rows: list[ListedRow], before: list[ListedRow]) -> list[ListedRow | int]:
    places = {row["key"]: index for index, row in enumerate(before)}
    found = ((row, places.get(row["key"])) for row in rows)
    return [index if index is not None and before[index] == row else row for row, index in found]


def run(args: argparse.Namespace, paths: Paths) -> int:
    words = words_for(paths, args.lang, "live", "replies")
    if inside_agent():
        raise BoardError(words["insideAgent"])
    try:
        asyncio.run(_serve(own_board(paths, words)))
    except (LongLineError, ValidationError):
        raise BoardError("--stdio takes only calls from another machine's agent-board") from None
    return 0


async def _serve(board: LiveBoard) -> None:
    pipes = Pipes(sys.stdin, sys.stdout, MAX_CALL_BYTES)

    async def receive() -> str:
        """A silent line is given up, so that a call held up in the network is never run late."""
        while (line := await pipes.receive(2 * HEARTBEAT_SECONDS)) == "{}":
            pass
        return line

    async with board:
        with suppress(EOFError, TimeoutError):
            await _MachineService(board, receive, pipes.send).run()
