"""Copilot CLI also runs the hooks in a project's `.claude` folder, as when it starts in `~`."""

import os

from agent_board.hooks.agents.copilot.names import HOOKS_FILE, config_folder


def is_sender(payload: dict[str, object]) -> bool:
    """The variable alone could be inherited by a Claude Code that one of its hooks started."""
    return "timestamp" in payload and "COPILOT_PROJECT_DIR" in os.environ


def has_own_hooks() -> bool:
    return os.path.exists(f"{config_folder()}/{HOOKS_FILE}")
