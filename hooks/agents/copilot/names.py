"""What Copilot CLI calls things, and where it keeps them."""

import os

DIALOG_TOOLS = ("ask_user", "exit_plan_mode")
HOOKS_FILE = "hooks/agent-board.json"


def config_folder() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")


def session_folder(session_id: str) -> str:
    return f"{config_folder()}/session-state/{session_id}"
