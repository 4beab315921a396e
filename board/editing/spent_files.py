"""Deleting the marks, requests, replies and temporary files that nothing needs any more."""

from __future__ import annotations

import os

from agent_board.board.core.sessions import name_of
from agent_board.board.core.times import DAY, HOUR
from agent_board.board.model.rows import marks_without_a_row
from agent_board.board.model.session_rows import SessionStatus
from agent_board.board.store import requests
from agent_board.board.store.inbox import dismissed_folder, read_inbox
from agent_board.board.store.mailboxes import addressee
from agent_board.board.store.marks import change_marks
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.model.board import Board
    from agent_board.board.snapshot import Group, Snapshot
    from agent_board.board.system.paths import Paths

_UNDO_TIME = 7 * DAY  # for a dismissed card that only a file of its own can bring back
_LOST = ("undelivered", "instruction")


def delete_spent_files(paths: Paths, snapshot: Snapshot, group: Group, board: Board) -> None:
    now, inbox = board.now, snapshot.inbox
    keys = [row.key for row in board.rows] + [card.row.key for card in board.dismissed]
    if spent := marks_without_a_row(snapshot.marked, keys + [each["id"] for each in inbox]):
        change_marks(paths, drop=spent)
    for name in files.list_folder(dismissed_folder(paths), ""):
        _delete_if_old(f"{dismissed_folder(paths)}/{name}", now, _UNDO_TIME)
    questions = inbox + read_inbox(paths, dismissed=True)[0]
    still_open = {question["id"] for question in questions}
    still_open.update(card.id for card in board.cards)
    still_open.update(card.id for card in board.dismissed if card.source not in _LOST)
    known: set[str] = set()
    running: set[str] = set()
    for session in snapshot.sessions:
        evidence = group.evidence.get(name_of(session), {})
        if not session["endedAt"] and evidence.get("alive") is not False:
            running.add(name_of(session))
        if session["requests"]:
            known.update(request["id"] for request in session["requests"])
            still_open.update(each["id"] for each in SessionStatus(session, evidence, now).requests)
    requests.forget_requests(paths, known - still_open)
    still_open.update(key for key, each in snapshot.replies.items() if each["session"] in running)
    # Anything else may be newer than the snapshot, so it has to be old to count as left over.
    for name in files.list_folder(paths.requests, ""):
        subject = requests.id_of(name).removeprefix("to-")
        if subject not in still_open and addressee(name) not in running:
            age = _UNDO_TIME if subject in snapshot.replies else HOUR
            _delete_if_old(f"{paths.requests}/{name}", now, age)
    for name in files.list_folder(paths.sessions, files.TEMPORARY_SUFFIX):
        _delete_if_old(f"{paths.sessions}/{name}", now)
    folder, stem = os.path.split(paths.stem)
    for name in files.list_folder(folder, files.TEMPORARY_SUFFIX):
        if name.startswith(stem):
            _delete_if_old(f"{folder}/{name}", now)


def _delete_if_old(path: str, now: float, age: float = HOUR) -> None:
    try:
        if now - os.path.getmtime(path) > age:
            files.remove(path)
    except FileNotFoundError:
        pass
