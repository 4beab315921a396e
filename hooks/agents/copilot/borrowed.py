"""Copilot CLI also runs the hooks in a project's `.claude` folder, as when it starts in `~`.

So does Copilot's chat in VS Code, and the user's own too if they opt in.
"""

import os

from agent_board.hooks.agents.copilot.names import HOOKS_FILE, config_folder

_CHAT = "/github.copilot-chat/"


def is_sender(payload: dict[str, object]) -> bool:
    """The variable alone could be inherited by a Claude Code that one of its hooks started."""
    in_vs_code = "hookEventName" in payload or _CHAT in str(payload.get("transcript_path")).lower()
    return "timestamp" in payload and (in_vs_code or "COPILOT_PROJECT_DIR" in os.environ)


def has_own_hooks() -> bool:
    return os.path.exists(f"{config_folder()}/{HOOKS_FILE}")
