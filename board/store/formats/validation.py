"""The slow, whole check of a sidecar that something else has changed."""

import os
import re

from pydantic import TypeAdapter, ValidationError

from agent_board.board.core.errors import BoardError, damaged
from agent_board.board.core.sessions import name_of
from agent_board.board.core.shapes import Session
from agent_board.board.markdown.steps import MARKS

_SESSION = TypeAdapter(Session)


def checked_session(record: object, path: str) -> Session:
    try:
        session = _SESSION.validate_python(record, strict=True)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise damaged(path, field) from None
    steps = [step for task in session["tasks"] for step in task["steps"]]
    if not all("at" in step and step["status"] in MARKS for step in steps):
        raise BoardError(f"{path} has a step with no time, or an unknown status")
    if not all(request["questions"] for request in session["requests"]):
        raise BoardError(f"{path} has a request with no question")
    # Only a sync tool's copy, such as `NAME-LAPTOP.json`, has more than the session's name.
    if not re.match(rf"{re.escape(name_of(session))}\W", os.path.basename(path)):
        raise damaged(path, "id")
    return session
