"""The start of the selected session's last message, as Markdown."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from textual.widget import Widget

from agent_board.board.core.errors import BoardError
from agent_board.board.live.actions import LiveBoard
from agent_board.board.views.terminal.drawing.lines import MUTED, Line, wrapped
from agent_board.board.views.terminal.drawing.prose_lines import prose_lines
from agent_board.board.views.terminal.entries import ListEntry

_LONGEST = 2000  # characters: it is laid out as the selection moves
_REST_SECONDS = 0.05  # A key that is held down passes rows faster than this.


class Preview:
    """The listing has a message only as one short paragraph, so the rest is asked for."""

    def __init__(self, owner: Widget, board: LiveBoard, on_load: Callable[[], None]) -> None:
        self._owner = owner
        self._board = board
        self._on_load = on_load
        self._wanted = ("", "", "")
        self._source: str | None = None  # "" if the listing's paragraph is all that there is
        self._laid_out: dict[int, list[Line]] = {}  # by width

    def lines(self, entry: ListEntry, width: int) -> list[Line]:
        """Empty while it is being read, so that it does not change its shape under the eyes."""
        listed = entry.listed
        wanted = listed["session"], listed["reviewId"], listed["message"]
        if entry.section == "working" or "open" not in entry.actions:
            return wrapped(listed["message"], "", width)
        if wanted != self._wanted:
            self._wanted, self._source, self._laid_out = wanted, None, {}
            self._owner.run_worker(self._load(wanted))
        if self._source is None:
            return []
        if not self._source:
            return wrapped(listed["message"], "", width)
        if width not in self._laid_out:
            cut: list[Line] = [[("…", MUTED)]] if len(self._source) > _LONGEST else []
            self._laid_out = {width: [*prose_lines(self._source[:_LONGEST], width), *cut]}
        return self._laid_out[width]

    async def _load(self, wanted: tuple[str, str, str]) -> None:
        await asyncio.sleep(_REST_SECONDS)
        if wanted != self._wanted:
            return
        try:
            turns = (await self._board.session(wanted[0]))["turns"]
        except BoardError:  # The session's own screen says why.
            turns = []
        if wanted == self._wanted:
            self._source = turns[0]["message"] if turns else ""
            self._on_load()
