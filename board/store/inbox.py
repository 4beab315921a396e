"""Questions that belong to no task: one JSON file each, from `ask` or from any script."""

from __future__ import annotations

import os

from agent_board.board.core.cleaning import clean, clean_options
from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import parse_time, utc_text
from agent_board.board.store import records
from agent_board.board.store.requests import forget_requests, store_options
from agent_board.board.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_board.board.core.shapes import InboxQuestion, Question
    from agent_board.board.system.paths import Paths

_MAX_OPTIONS = 20
_MAX_CHARACTERS = 2000
_TEXT_FIELDS = ("text", "note", "agent", "project", "askedAt")


def checked_question(text: str, note: str, options: list[str]) -> Question:
    """A question that is within the limits, and has something to show."""
    if len(options) > _MAX_OPTIONS:
        raise BoardError(f"a question can have {_MAX_OPTIONS} options at most")
    if any(len(part) > _MAX_CHARACTERS for part in (text, note, *options)):
        raise BoardError(
            f"a question, note or option can have {_MAX_CHARACTERS} characters at most"
        )
    if not all(map(clean, (text, *options))):
        raise BoardError("a question or option cannot be empty")
    return {"text": text, "note": note, "options": options}


def put_question(paths: Paths, question: Question, agent: str, project: str, now: float) -> str:
    """Store it with its secrets masked. Returns the question's id."""

    def masked(text: str) -> str:
        return clean(text, limit=_MAX_CHARACTERS)

    question_id, text = os.urandom(8).hex(), masked(question["text"])
    options = clean_options(question["options"], masked)
    if options != question["options"]:
        store_options(paths, question_id, {text: question["options"]})
    record = {
        "text": text,
        "note": masked(question["note"]),
        "options": options,
        "agent": clean(agent),
        "project": clean(project),
        "askedAt": utc_text(now),
    }
    records.write_record("inbox-question", question_file(paths, question_id), record)
    return question_id


def question_file(paths: Paths, question_id: str) -> str:
    return f"{paths.inbox}/{question_id}.json"


def dismissed_folder(paths: Paths) -> str:
    """Where a dismissed question waits, in case the person wants it back."""
    return f"{paths.inbox}/dismissed"


def dismissed_file(paths: Paths, question_id: str) -> str:
    return f"{dismissed_folder(paths)}/{question_id}.json"


def remove_question(paths: Paths, question_id: str) -> None:
    files.remove(question_file(paths, question_id))
    files.remove(dismissed_file(paths, question_id))
    forget_requests(paths, [question_id])


def read_inbox(paths: Paths, *, dismissed: bool = False) -> tuple[list[InboxQuestion], list[str]]:
    """The questions, and the names of the files that cannot be read."""
    found, unreadable = records.read_records(
        dismissed_folder(paths) if dismissed else paths.inbox,
        lambda path: records.read_record("inbox-question", path),
    )
    questions = []
    for name, record in found.items():
        if question := _question(name.removesuffix(".json"), record):
            questions.append(question)
        else:
            unreadable.append(name)
    return questions, unreadable


def _question(question_id: str, record: dict[str, Any]) -> InboxQuestion | None:
    text, note, agent, project, asked_at = texts = [record.get(name) or "" for name in _TEXT_FIELDS]
    options = record.get("options") or []
    if not text or not isinstance(options, list) or len(options) > _MAX_OPTIONS:
        return None
    if not all(isinstance(value, str) for value in texts + options):
        return None
    return {
        "id": question_id,
        "text": text,
        "note": note,
        "options": options,
        "agent": agent,
        "project": project,
        "at": parse_time(asked_at),
    }
