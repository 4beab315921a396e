"""The slow, whole check of a sealed record that something else has changed."""

import os
import re
from functools import cache
from typing import Any, NotRequired

from pydantic import NonNegativeInt, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from agent_board.board.core.errors import BoardError, damaged
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Receipt, Sequel, Session, TaskChange
from agent_board.board.markdown.steps import MARKS


class _Request(TypedDict):
    cwd: str
    detail: dict[str, Any]


class _Options(TypedDict):
    offered: dict[str, list[str]]
    described: NotRequired[dict[str, list[str]]]


class _DialogAnswers(TypedDict):
    answers: dict[str, tuple[list[NonNegativeInt], str]]


class _Changes(TypedDict):
    changes: list[TaskChange]


class _Sequel(Sequel):
    old: str
    new: str


_SHAPES = {
    "session": Session,
    "request": _Request,
    "options": _Options,
    "dialog-answers": _DialogAnswers,
    "receipt": Receipt,
    "changes": _Changes,
    "sequel": _Sequel,
}


def checked(kind: str, record: object, path: str) -> dict[str, Any]:
    try:
        # The other shapes have tuples, and a strict check would refuse JSON's lists for those.
        valid = _adapter(kind).validate_python(record, strict=kind == "session")
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise damaged(path, field) from None
    if kind == "session":
        _check_session(valid, path)
    return dict(valid)


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(_SHAPES[kind])


def _check_session(session: Session, path: str) -> None:
    steps = [step for task in session["tasks"] for step in task["steps"]]
    if not all("at" in step and step["status"] in MARKS for step in steps):
        raise BoardError(f"{path} has a step with no time, or an unknown status")
    if not all(request["questions"] for request in session["requests"]):
        raise BoardError(f"{path} has a request with no question")
    # Only a sync tool's copy, such as `NAME-LAPTOP.json`, has more than the session's name.
    if not re.match(rf"{re.escape(name_of(session))}\W", os.path.basename(path)):
        raise damaged(path, "id")
