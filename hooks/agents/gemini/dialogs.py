"""The calls with which Gemini CLI asks a question or shows a plan."""

from __future__ import annotations

import os

from agent_board.board.system.files import read_bytes
from agent_board.hooks.agents.shared import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.recording.event import Event, Payload


def dialog_of(tool: str, given: Payload, plans_folder: str) -> Event | None:
    if tool == "ask_user":
        items = [
            {**item, "options": ["Yes", "No"]} if item.get("type") == "yesno" else item
            for item in given["questions"]
        ]
        return payloads.dialog(tool, given, "question", payloads.questions(items))
    if tool != "exit_plan_mode":
        return None
    plan = _plan_text(plans_folder, given.get("plan_filename", ""))
    return payloads.dialog(
        tool, {"plan": plan}, "plan", [{"text": "", "note": plan, "options": []}]
    )


def _plan_text(folder: str, name: str) -> str:
    path = f"{folder}/{os.path.basename(name)}"
    return read_bytes(path).decode(errors="replace") if folder and name else ""
