"""Sessions' tokens and cost for a live view, which must not wait for the index."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from agent_board.board.core.errors import BoardError
from agent_board.board.core.sessions import name_of
from agent_board.board.system.files import modified_at

if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_board.board.core.shapes import Session
    from agent_board.board.index.view_types import Figures

_PATIENCE = 0.05  # seconds, in which an index that is current has answered
_REST = 4.0  # between countings of a session that keeps changing
_LONGEST_REST = 30.0  # A subagent's transcript grows unseen.


class _Count:
    def __init__(self) -> None:
        self.figures: Figures | None = None
        self.version: object = None
        self.ended_at = 0.0
        self.thread: threading.Thread | None = None


class LiveTotals:
    """`count` takes a session's name, and may take as long as it needs. Any thread may call."""

    def __init__(self, count: Callable[[str], Figures | None]) -> None:
        self._count = count
        self._counts: dict[str, _Count] = {}
        self._starting = threading.Lock()

    def total_of(self, session: Session) -> Figures | None:
        """The last whole count. The views ask again every two seconds."""
        name, version = name_of(session), (modified_at(session["transcript"]), session["updated"])
        with self._starting:
            known = self._counts.setdefault(name, _Count())
            rest = _LONGEST_REST if version == known.version else _REST
            is_due = known.version is None or time.monotonic() - known.ended_at > rest
            if known.thread or not is_due:
                return known.figures
            known.version = version
            thread = known.thread = threading.Thread(
                target=self._recount, args=(name, known), daemon=True
            )
            thread.start()
        thread.join(_PATIENCE)
        return known.figures

    def _recount(self, name: str, known: _Count) -> None:
        try:
            with suppress(BoardError, OSError):  # Search and usage say what is wrong.
                known.figures = self._count(name)
        finally:
            known.ended_at, known.thread = time.monotonic(), None
