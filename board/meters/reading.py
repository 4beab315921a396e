"""Reading the meters of a whole board, again and again."""

from __future__ import annotations

import os

from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import DAY
from agent_board.board.meters.accounts import accounts_folder, read_accounts
from agent_board.board.system.files import modified_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from agent_board.board.core.shapes import Account, Gauge, Session
    from agent_board.board.model.board import Board
    from agent_board.board.system.paths import Paths

    class Gauges(Protocol):
        def gauge_of(self, session: Session) -> Gauge: ...

        def account_folder(self, session: Session) -> str:
            """Its config folder, if its transcript may hold usage windows."""


_NEARLY_FULL = 80  # percent. The agents compact by themselves not far above it.
_LONGEST_WINDOW = 31 * DAY
_READ_OF_AN_ACCOUNT = 5  # sessions, since the newest may have failed before any reading


def percent_full(gauge: Gauge) -> int | None:
    """None unless both the context and the size of its window are known."""
    context, window = gauge.get("context"), gauge.get("window")
    return 100 * context // window if context is not None and window else None


def warning_for(gauge: Gauge) -> int:
    """The percentage if the context is nearly full, and otherwise 0."""
    percent = percent_full(gauge) or 0
    return percent if percent >= _NEARLY_FULL else 0


class Meters:
    """It remembers each session's gauge, and reads a transcript again only when that changes."""

    def __init__(self, paths: Paths, gauges: Gauges) -> None:
        self._paths, self._gauges = paths, gauges
        self._known: dict[str, tuple[object, Gauge]] = {}
        self._earlier: dict[str, tuple[object, Gauge]] = {}
        self._watched: dict[str, float] = {}  # when each file last changed

    def note(self, board: Board) -> None:
        """Sets `nearly_full` on the rows of open sessions."""
        self._earlier, self._known, self._watched = self._known, {}, {}
        for row in board.rows:
            if row.is_open and row.session:
                row.nearly_full = warning_for(self._gauge(row.session))

    def accounts(self, board: Board) -> list[Account]:
        """The latest reading of each account. Call it after `note`."""
        folder = accounts_folder(self._paths)
        self._watched[folder] = modified_at(folder)
        readings = read_accounts(self._paths)
        counts: dict[str, int] = {}
        for row in board.sessions().values():
            if not (session := row.session) or board.now - session["updated"] > _LONGEST_WINDOW:
                continue
            if folder := self._gauges.account_folder(session):
                counts[folder] = counts.get(folder, 0) + 1
                if row.is_open or counts[folder] <= _READ_OF_AN_ACCOUNT:
                    readings += self._gauge(session).get("accounts", ())
        latest = {
            (each["agent"], os.path.realpath(each["folder"]), each["name"]): each
            for each in sorted(readings, key=lambda each: each["at"])
            if "\0" not in each["folder"]
        }
        return [latest[key] for key in sorted(latest)]

    def is_outdated(self) -> bool:
        return any(modified_at(path) != at for path, at in self._watched.items())

    def _gauge(self, session: Session) -> Gauge:
        name, path = name_of(session), session["transcript"]
        written = modified_at(path)  # 0 for one in a database, which only a hook shows to change
        version = written, session["updated"], session.get("window")
        known = self._known.get(name) or self._earlier.get(name)
        if not known or known[0] != version:
            known = version, self._gauges.gauge_of(session)
        self._known[name], self._watched[path] = known, written
        return known[1]
