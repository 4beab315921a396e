"""Cursor also runs Claude Code's hooks, and gives them its own payloads."""

import os

from agent_board.board.system.files import read_bytes


def is_sender(payload: dict[str, object]) -> bool:
    """Not by its variables, which a Claude Code in Cursor's terminal may inherit."""
    return "cursor_version" in payload


def has_own_hooks() -> bool:
    hooks = read_bytes(os.path.expanduser("~/.cursor/hooks.json"))
    return b"--agent-status --agent cursor" in hooks
