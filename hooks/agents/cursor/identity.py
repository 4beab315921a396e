SESSION_VARIABLE = "CURSOR_CONVERSATION_ID"  # Undocumented, but reported by its users.
MARKER_VARIABLES = ("CURSOR_AGENT",)
RESUME_COMMAND = ("cursor-agent", "--resume")
SKILL_PREFIX = ""


def session_of_mcp_call(meta: dict[str, object]) -> str | None:
    """One server has many conversations, and calls name none. A hook announces each call."""
    return None
