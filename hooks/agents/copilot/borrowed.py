"""Copilot CLI also runs the hooks in a project's `.claude` folder, as when it starts in `~`."""

from __future__ import annotations

import os

from agent_board.hooks.agents.copilot import events
from agent_board.hooks.agents.copilot.names import HOOKS_FILE, config_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_board.hooks.agents.shared.call import Call
    from agent_board.hooks.recording.event import Event, Payload


def is_sender(payload: Payload) -> bool:
    """The variable alone could be inherited by a Claude Code that one of its hooks started."""
    return "timestamp" in payload and "COPILOT_PROJECT_DIR" in os.environ


def translate(payload: Payload, call: Call) -> Event | None:
    if "--await-reply" in call.args or os.path.exists(f"{config_folder()}/{HOOKS_FILE}"):
        return None
    return events.translate(payload, call)


def context_output(payload: Payload, text: str) -> str:
    """Without its own setup it has none of the tools that the context speaks of."""
    return ""
