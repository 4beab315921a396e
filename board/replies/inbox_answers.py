"""The answer to an inbox question: a file that stays until whoever asked takes it."""

import math
import os
import time

from agent_board.board.core.digest import digest
from agent_board.board.core.errors import BoardError
from agent_board.board.store import records
from agent_board.board.store.inbox import dismissed_file, question_file, remove_question
from agent_board.board.store.mailboxes import Mailbox
from agent_board.board.store.requests import request_file
from agent_board.board.system import files
from agent_board.board.system.fifos import Listener
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths

UNDO_SECONDS = 10  # for which a waiting script outlasts a dismissal
_LOCK_SECONDS = 30
_POLL_SECONDS = 1.0


def reply_lock(paths: Paths, row_key: str) -> Lock:
    """Held from the check that a row's card is open until its reply has gone out."""
    return Lock(f"{request_file(paths, digest(row_key), 'reply')}.lock", _LOCK_SECONDS)


def answer_file(paths: Paths, question_id: str) -> str:
    return f"{paths.inbox}/answers/{question_id}.json"


def is_awaited(paths: Paths, question_id: str) -> bool:
    return Mailbox(paths, question_id).has_listener()


def answer_question(paths: Paths, question_id: str, question: str, answer: str) -> None:
    records.write_record(
        "inbox-answer", answer_file(paths, question_id), {"question": question, "answer": answer}
    )
    remove_question(paths, question_id)
    Mailbox(paths, question_id).ring()


def set_dismissed(paths: Paths, question_id: str, dismissed: bool) -> None:
    places = question_file(paths, question_id), dismissed_file(paths, question_id)
    source, target = places if dismissed else places[::-1]
    with reply_lock(paths, question_id):
        if not dismissed and os.path.exists(target):
            raise BoardError("a newer question has taken its place, so it cannot come back")
        if os.path.exists(source):
            files.make_folder(os.path.dirname(target))
            os.replace(source, target)
            os.utime(target)  # Tidying goes by the time of the dismissal.
    Mailbox(paths, question_id).ring()


def await_answer(paths: Paths, question_id: str, seconds: float) -> str | None:
    """None after a dismissal or that long. However the wait ends, the question is withdrawn."""
    deadline, undo_by = time.monotonic() + seconds, math.inf
    asked, dismissed = question_file(paths, question_id), dismissed_file(paths, question_id)
    with Listener(Mailbox(paths, question_id).bell) as listener:
        try:
            # The first place is tried twice, since the file may move between two looks.
            while found := next(filter(os.path.exists, (asked, dismissed, asked)), None):
                if found == dismissed:
                    undo_by = min(undo_by, time.monotonic() + UNDO_SECONDS)
                else:
                    undo_by = math.inf
                if (left := min(deadline, undo_by) - time.monotonic()) <= 0:
                    break
                listener.wait(min(left, _POLL_SECONDS))
        finally:
            with reply_lock(paths, question_id):
                remove_question(paths, question_id)
    record = records.read_record("inbox-answer", answer_file(paths, question_id))
    files.remove(answer_file(paths, question_id))
    return record["answer"] if record else None
