"""Explicit reports and questions, from a script or from the MCP tools."""

from __future__ import annotations

import time

import pydantic_core  # Validates as pydantic does, and imports in a third of the time.
from pydantic_core import core_schema

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError, problems_in, reason_of
from agent_board.board.core.sessions import name_of
from agent_board.board.editing.publishing import insist_on_publishing
from agent_board.board.markdown.steps import parse_step
from agent_board.board.system.git import current_folder, current_project
from agent_board.board.system.paths import Paths
from agent_board.hooks.recording.recorder import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.board.core.shapes import Session, Step
    from agent_board.hooks.recording.event import Event, Payload

MAX_STEPS = 200
MAX_CHARACTERS = 2000


def record_report(paths: Paths, agent: str, session_id: str, report: Payload) -> Session:
    try:
        fields = _REPORT.validate_python({k: v for k, v in report.items() if v is not None})
    except pydantic_core.ValidationError as error:
        raise BoardError(f"bad report: {problems_in(error)}") from None
    event: Event = {"kind": "report", "session": session_id, "cwd": current_folder()}
    event.update(fields)
    session = record(paths, agent, event)
    try:
        insist_on_publishing(paths, name_of(session))
    except (BoardError, OSError) as error:
        raise BoardError(
            f"the report is recorded, but not yet written out: {reason_of(error)}"
        ) from None
    return session


def record_question(
    paths: Paths, session: Session, text: str, note: str, options: list[str]
) -> bool:
    """Put a session's question on the board. Returns whether the answer can come as a message."""
    from agent_board.board.store.inbox import checked_question, put_question

    asked = checked_question(text, note, options)
    if session["hooked"]:
        event: Event = {"kind": "ask", "request": "async", "questions": [asked]}
        record(paths, session["agent"], {**event, "session": session["id"]})
    else:
        # Without hooks, nothing would tell the board that the person has replied.
        put_question(paths, asked, session["agent"], current_project(), time.time())
    return session["hooked"]


def _step(line: str) -> Step:
    if step := parse_step(line):
        return step
    raise ValueError('write a step as "- [x] text", with one of x ~ ? ! > - or a space as its mark')


def _title(text: str) -> str:
    if not clean(text):
        raise ValueError("it is empty")
    return text


_TEXT = core_schema.str_schema(max_length=MAX_CHARACTERS, strict=True)
_FIELDS = {
    "title": core_schema.no_info_after_validator_function(_title, _TEXT),
    "state": core_schema.literal_schema(["working", "waiting", "done", "ended"]),
    "project": _TEXT,
    "context": _TEXT,
    "steps": core_schema.list_schema(
        core_schema.no_info_after_validator_function(_step, _TEXT),
        max_length=MAX_STEPS,
        fail_fast=True,
    ),
}
_REPORT = pydantic_core.SchemaValidator(
    core_schema.typed_dict_schema(
        {
            name: core_schema.typed_dict_field(schema, required=name == "title")
            for name, schema in _FIELDS.items()
        },
        extra_behavior="forbid",
    )
)
