"""Finding the open sessions that have edited one file."""

from __future__ import annotations

import os

from agent_board.board.core.sessions import name_of
from agent_board.board.system.git import worktree_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import EditedFiles, Session
    from agent_board.board.model.board import Board
    from agent_board.board.model.rows import Row
    from agent_board.board.sessions.transcripts import Transcripts


class Overlaps:
    """It remembers each session's files, so a live view reads only what a transcript has gained."""

    def __init__(self, transcripts: Transcripts) -> None:
        self._transcripts = transcripts
        self._known: dict[str, EditedFiles] = {}

    def note(self, board: Board) -> None:
        """Sets `overlap` on the rows. Only sessions that share a worktree are read."""
        sharing: dict[str, list[tuple[Row, Session]]] = {}
        for row in board.rows:
            if row.is_open and (session := row.session) and session["cwd"]:
                sharing.setdefault(worktree_of(session["cwd"]), []).append((row, session))
        known, self._known = self._known, {}
        editors: dict[str, list[Row]] = {}
        for row, session in (each for rows in sharing.values() if len(rows) > 1 for each in rows):
            files = self._transcripts.edited_files(session, known.get(name := name_of(session)))
            self._known[name] = files
            for path in files["paths"]:
                editors.setdefault(path, []).append(row)
        for path, rows in editors.items():
            for row in rows if len(rows) > 1 else ():
                other = rows[1] if row is rows[0] else rows[0]
                row.overlap = (*row.overlap, (os.path.basename(path), other.title))
