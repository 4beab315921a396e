"""Finding the open sessions that have edited one file."""

from __future__ import annotations

import os

from agent_board.board.core.sessions import name_of
from agent_board.board.system.git import worktree_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session
    from agent_board.board.model.board import Board
    from agent_board.board.model.rows import Row
    from agent_board.board.sessions.transcripts import Transcripts

RECENT = 8 * 1024 * 1024  # bytes at a transcript's end; few transcripts are longer
_LONGEST_ROW = 1024 * 1024


class Overlaps:
    """It remembers each session's files, so a live view reads only what a transcript has gained."""

    def __init__(self, transcripts: Transcripts) -> None:
        self._transcripts = transcripts
        self._known: dict[str, tuple[object, int, set[str]]] = {}

    def note(self, board: Board, only: Row | None = None) -> None:
        """Sets `overlap` on the rows. Only sessions that share a worktree are read."""
        sharing: dict[str, list[tuple[Row, Session]]] = {}
        for row in board.rows:
            if row.is_open and (session := row.session) and session["cwd"]:
                sharing.setdefault(worktree_of(session["cwd"]), []).append((row, session))
        known, self._known = self._known, {}
        for rows in sharing.values():
            if len(rows) < 2 or (only and all(row is not only for row, _ in rows)):
                continue
            editors: dict[str, list[Row]] = {}
            for row, session in rows:
                for path in sorted(self._files(session, known)):
                    editors.setdefault(path, []).append(row)
            for path, alike in editors.items():
                for row in alike if len(alike) > 1 else ():
                    other = alike[alike[0] is row]
                    row.overlap = (*row.overlap, (os.path.basename(path), other.title))

    def _files(self, session: Session, known: dict[str, tuple[object, int, set[str]]]) -> set[str]:
        name, size = name_of(session), _size_of(session["transcript"])
        seen, read, paths = known.get(name, (None, size - RECENT, set()))
        if seen != (stamp := (size, session["updated"])):
            edits = self._transcripts.edits_of(session, abs(size - read) + _LONGEST_ROW)
            paths = paths | {edit["path"] for edit in edits}
        self._known[name] = stamp, size, paths
        return paths


def recent_files(session: Session, transcripts: Transcripts) -> tuple[list[str], bool]:
    """The files that it edited lately, and whether those are all."""
    paths = {edit["path"] for edit in transcripts.edits_of(session, RECENT)}
    return sorted(paths), _size_of(session["transcript"]) <= RECENT


def _size_of(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
