"""Cursor also runs Claude Code's hooks, and gives them its own payloads."""

from __future__ import annotations

import os

from agent_board.board.system.files import read_bytes
from agent_board.hooks.agents.cursor import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload


def is_sender(payload: Payload) -> bool:
    """Not by its variables, which a Claude Code in Cursor's terminal may inherit."""
    return "cursor_version" in payload


def translate(payload: Payload, call: Call) -> Event | None:
    own_hooks = read_bytes(os.path.expanduser("~/.cursor/hooks.json"))
    if "--await-reply" in call.args or b"--agent-status --agent cursor" in own_hooks:
        return None
    return events.translate(payload, call)


def context_output(payload: Payload, text: str) -> str:
    """Without its own setup it has none of the tools that the context speaks of."""
    return ""
