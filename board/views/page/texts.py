"""The board's long texts, with their Markdown and their patches made ready for the page."""

import asyncio
from collections.abc import Mapping
from typing import Any

from pydantic import PositiveInt

from agent_board.board.live.actions import LiveBoard
from agent_board.board.view_types import Part
from agent_board.board.views.page.patches import marked_lines


class Texts:
    """Each is prepared in a thread, so that a large one holds up no other tab."""

    def __init__(self, board: LiveBoard) -> None:
        self._board = board

    async def whole_request(self, card_id: str) -> dict[str, Any]:
        whole = await self._board.whole_request(card_id)
        return {**whole, "parts": await asyncio.to_thread(lambda: list(map(_part, whole["parts"])))}

    async def session(self, name: str, turns: PositiveInt = 1) -> dict[str, Any]:
        detail = await self._board.session(name, turns)
        drawn = ({**turn, "message": _tree(turn["message"])} for turn in detail["turns"])
        return {**detail, "turns": await asyncio.to_thread(list, drawn)}

    async def diff(self, name: str) -> dict[str, Any]:
        changes = await self._board.diff(name)
        drawn = ({**file, "patch": marked_lines(file["patch"])} for file in changes["files"])
        return {**changes, "files": await asyncio.to_thread(list, drawn)}


def _part(part: Part) -> Mapping[str, object]:
    if part["kind"] == "markdown":
        return {**part, "text": _tree(part["text"])}
    return {**part, "text": marked_lines(part["text"])} if part["kind"] == "diff" else part


def _tree(source: str) -> object:
    # A server that only shows the lists never pays for the parser's memory.
    from agent_board.board.views.page.rendering import tree_of

    return tree_of(source)
