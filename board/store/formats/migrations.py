"""Reading what earlier releases stored. Nothing is rewritten until it next changes."""

from __future__ import annotations

from agent_board.board.markdown.blocks import body_of
from agent_board.board.markdown.own_lines import description
from agent_board.board.markdown.syntax import exact_fingerprints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from agent_board.board.core.shapes import Session

    Record = dict[str, Any]


def _receipt_with_its_reply(receipt: Record) -> Record:
    """Version 1 kept nothing of the reply, nor of who sent it."""
    sender = {"sender": None, "pid": 0, "reply": "", "via": ""}
    return {**sender, "card": None, "choices": [], "chosen": [], "text": "", **receipt}


# By kind and version: the step to the next version.
_STEPS: dict[tuple[str, int], Callable[[Record], Record]] = {
    ("receipt", 1): _receipt_with_its_reply,
}


def upgraded(kind: str, record: Record, versions: range) -> Record:
    for version in range(max(1, versions.start), versions.stop):
        record = _STEPS[kind, version](record)
    return record


def completed_marker(marker: dict[str, str], session: Session) -> dict[str, str]:
    """A block's marker from release 0.1 says too little, so the sidecar supplies the rest."""
    for task in session["tasks"]:
        if str(task["number"]) == marker["task"]:
            title, own = body_of(task)
            known = description(title, own)
            in_step = marker.get("own", "") == exact_fingerprints(own)
            return marker | (known if in_step else {"title": known["title"]})
    return marker
