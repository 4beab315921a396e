"""Deleting the marks, requests, replies and temporary files that nothing needs any more."""

from __future__ import annotations

import os

from agent_board.board import files, requests
from agent_board.board.marks import change_marks
from agent_board.board.rows import marks_without_a_row
from agent_board.board.session_rows import Standing
from agent_board.board.sessions import name_of
from agent_board.board.times import HOUR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.model import Board
    from agent_board.board.paths import Paths
    from agent_board.board.shapes import InboxQuestion
    from agent_board.board.snapshot import Group, Snapshot


def delete_spent_files(
    paths: Paths, snapshot: Snapshot, group: Group, board: Board, inbox: list[InboxQuestion]
) -> None:
    now = board.now
    keys = [row.key for row in board.rows] + [question["id"] for question in inbox]
    if spent := marks_without_a_row(snapshot.marked, keys):
        change_marks(paths, drop=spent)
    still_open = {question["id"] for question in inbox}
    known: set[str] = set()
    for session in snapshot.sessions:
        if session["requests"]:
            standing = Standing(session, group.evidence.get(name_of(session), {}), now)
            known.update(request["id"] for request in session["requests"])
            still_open.update(request["id"] for request in standing.requests)
    requests.forget_requests(paths, known - still_open)
    # Anything else may be newer than the snapshot, so it has to be old to count as left over.
    for name in files.list_folder(paths.requests, ""):
        if requests.id_of(name) not in still_open:
            _delete_if_old(f"{paths.requests}/{name}", now)
    for name in files.list_folder(paths.sessions, files.TEMPORARY_SUFFIX):
        _delete_if_old(f"{paths.sessions}/{name}", now)
    folder, stem = os.path.split(paths.stem)
    for name in files.list_folder(folder, files.TEMPORARY_SUFFIX):
        if name.startswith(stem):
            _delete_if_old(f"{folder}/{name}", now)


def _delete_if_old(path: str, now: float) -> None:
    try:
        if now - os.path.getmtime(path) > HOUR:
            files.remove(path)
    except FileNotFoundError:
        pass
